# An upright rectangle in an image.
# Pixels count from the outer corner of the top-left pixel: x to the right, y down.

float32 x0  # left, px
float32 y0  # top, px
float32 x1  # right, px
float32 y1  # bottom, px
