# The running score. Sent when it changes, and latched.

std_msgs/Header header  # of the last processed image; zero before the first

uint32 game        # from 0; each reset adds one
HoopScore[] hoops  # every hoop seen or corrected in this game, by id
