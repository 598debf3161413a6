<?xml version="1.0" encoding="UTF-8"?>
<!-- fastdds.xml for a ROS that is kept to one machine. ROS then adds its own UDP transport,
     and one named here would reach the network. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_shared_memory</transport_id>
      <type>SHM</type>
      <maxMessageSize>8388608</maxMessageSize>
      <segment_size>67108864</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="basketball_vision" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <!-- Without multicast, a new node is often found only by this; the default is 3 s. -->
          <leaseAnnouncement><sec>0</sec><nanosec>300000000</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
      <userTransports>
        <transport_id>large_shared_memory</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
</profiles>
