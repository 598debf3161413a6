"""Shots with known outcomes, for the demo, for tests and for training."""
