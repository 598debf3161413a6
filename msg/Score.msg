# The running score. Sent when it changes, and latched.

std_msgs/Header header  # of the last processed image; zero before the first

Game game
HoopScore[] hoops  # each hoop that is in view or has a count, by id
