# One person on the court. NaN means unknown.

int32 id          # from 0; kept for as long as the person is tracked
Box box
float32 score     # 0 to 1
bool detected     # true if detected in this image, false if predicted
float32 vx        # px/s, of the feet, to the right
float32 vy        # px/s, of the feet, downwards
float32 distance  # moved since first seen, in the person's own heights
