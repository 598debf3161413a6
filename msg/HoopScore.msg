# The running count at one hoop. It counts baskets, not points.

int32 hoop       # Hoop.id
uint32 made
uint32 attempts  # made and missed
