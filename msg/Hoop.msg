# One hoop.

int32 id       # from 0; kept for as long as the hoop is recognised
Box box        # around rim and net
float32 score  # 0 to 1; 1 for a box given as a parameter
