"""Running the trained networks."""
