# The people in one image. Reserved: no node sends it yet.

std_msgs/Header header  # the image's
uint32 image_width      # px
uint32 image_height     # px

Player[] players
