# What video_node is doing. Sent before the first image and after the last, and latched.

std_msgs/Header header  # of the last image sent; zero before the first

bool lossless  # each image waits until every node has handled the one before
bool finished  # no more images will come
uint64 frames  # images sent so far
