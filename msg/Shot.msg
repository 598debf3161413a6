# A ball's arrival at a hoop, sent once, when its outcome is decided. A rattle is one shot.

uint8 UNKNOWN=0  # never sent; keeps an unfilled message from reading as an outcome
uint8 MADE=1
uint8 MISSED=2

std_msgs/Header header  # of the last image before the decision

Game game
uint32 id                      # from 0 in each game, in the order of deciding
int32 hoop                     # Hoop.id
uint8 outcome
float32 confidence             # 0 to 1: the probability of this outcome
builtin_interfaces/Time stamp  # of the image in which the ball was at the rim
