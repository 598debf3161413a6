rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 0
  files:
  - duration:
      nanoseconds: 0
    message_count: 9
    path: messages-1.mcap
    starting_time:
      nanoseconds_since_epoch: 1700000000123456789
  message_count: 9
  relative_file_paths:
  - messages-1.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1700000000123456789
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 1
    topic_metadata:
      name: /ball/candidates
      offered_qos_profiles: ''
      serialization_format: cdr
      type: basketball_vision/msg/BallCandidates
      type_description_hash: 
        RIHS01_878d5d23864b9c985528dc3d6a8ea3381e10e0df5ccadde7fb6ebfa5ab669dff
  - message_count: 1
    topic_metadata:
      name: /ball/track
      offered_qos_profiles: ''
      serialization_format: cdr
      type: basketball_vision/msg/BallTrack
      type_description_hash: 
        RIHS01_e21e9b71b123e27ec924686d5b9fd4e146e6ca706d8f16d38302bb91cf98c4d7
  - message_count: 1
    topic_metadata:
      name: /hoops
      offered_qos_profiles: ''
      serialization_format: cdr
      type: basketball_vision/msg/Hoops
      type_description_hash: 
        RIHS01_051f38ff9275e1d6cb9240b72be24e84dfc80c1e851b1f5d36c076007fe56fc1
  - message_count: 1
    topic_metadata:
      name: /shots
      offered_qos_profiles: ''
      serialization_format: cdr
      type: basketball_vision/msg/Shot
      type_description_hash: 
        RIHS01_00a8c914950e38f49ad4e2a1b94eca376ec95d2de3c5a10fed547b420272f761
  - message_count: 1
    topic_metadata:
      name: /score
      offered_qos_profiles: ''
      serialization_format: cdr
      type: basketball_vision/msg/Score
      type_description_hash: 
        RIHS01_1ebe55a8605e0055da441dc5f8fc514dd213cdbd127885afa7f6566307ec6a42
  - message_count: 1
    topic_metadata:
      name: /players
      offered_qos_profiles: ''
      serialization_format: cdr
      type: basketball_vision/msg/Players
      type_description_hash: 
        RIHS01_fda6cf4405e534ac46874d133e9cac974d35a8574310e5b76e81473476d374aa
  - message_count: 1
    topic_metadata:
      name: /framing
      offered_qos_profiles: ''
      serialization_format: cdr
      type: basketball_vision/msg/Framing
      type_description_hash: 
        RIHS01_036283562e199318ee5312d81bfb9c0663681014229d28cbe385957fc3d735d0
  - message_count: 1
    topic_metadata:
      name: /playback
      offered_qos_profiles: ''
      serialization_format: cdr
      type: basketball_vision/msg/Playback
      type_description_hash: 
        RIHS01_77dfc02c0a4229f84d04a5789eb2bde2bf4cf24d48c4819362219c58756b0915
  - message_count: 1
    topic_metadata:
      name: /progress
      offered_qos_profiles: ''
      serialization_format: cdr
      type: basketball_vision/msg/Progress
      type_description_hash: 
        RIHS01_87272a92727d23fffc351a19a50b4d34ff168aceec7b288bb18f32dce5eec062
  version: 8
