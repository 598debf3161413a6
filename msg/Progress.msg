# How far a node has come with the images. Sent after each one, and latched.
# In a lossless replay, video_node waits for every node that publishes this.

std_msgs/Header header  # of the last image handled; zero before the first

string node      # the sender's name, without its namespace
uint64 received  # images handled so far, unusable ones included
uint64 rejected  # of those, the unusable ones
bool finished    # playback has finished, and all its results have been sent
