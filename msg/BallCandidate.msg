# A place that may be the ball.
# Pixels count from the outer corner of the top-left pixel: x to the right, y down.

float32 x         # centre, px
float32 y         # centre, px
float32 diameter  # px
float32 score     # 0 to 1
