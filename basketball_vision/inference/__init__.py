"""Running the trained networks."""

import os

# Unless this is set when it is imported, ONNX Runtime reports to its maker over the network.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
