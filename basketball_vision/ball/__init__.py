"""The ball: heatmap, top-k, verification and tracking."""
