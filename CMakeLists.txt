cmake_minimum_required(VERSION 3.16)
project(basketball_vision)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces}
  DEPENDENCIES builtin_interfaces geometry_msgs std_msgs)

# ament_python_install_package would collide with the package that holds the messages.
ament_get_python_install_dir(python_dir)
install(DIRECTORY ${PROJECT_NAME}/ DESTINATION "${python_dir}/${PROJECT_NAME}"
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

# All of a shared-memory segment is resident, so nodes that send no video get one of 9 MB.
# That holds a 4K heatmap.
foreach(profile fastdds fastdds-localhost)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS config/${profile}.xml)
  file(READ config/${profile}.xml text)
  string(REPLACE ">67108864<" ">9437184<" text "${text}")
  file(WRITE "${PROJECT_BINARY_DIR}/small/${profile}.xml" "${text}")
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/small" DESTINATION share/${PROJECT_NAME}/config)

function(install_executable template name module destination)
  configure_file(resource/${template}.py.in executables/${name} @ONLY)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/executables/${name}" DESTINATION ${destination})
endfunction()

foreach(node ball_node camera_process detections_node director_node highlight_node overlay_node
    player_node scoring_node video_node)
  install_executable(node ${node} ros.${node} lib/${PROJECT_NAME})
endforeach()
install_executable(executable basketball-vision cli.main bin)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
