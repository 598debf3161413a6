# The hoops in view. One message for each processed image; the last is latched.

std_msgs/Header header  # the image's
uint32 image_width      # px
uint32 image_height     # px

Hoop[] hoops
