"""Shots: motion at the hoop, outcomes and the score."""
