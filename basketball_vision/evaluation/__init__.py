"""Accuracy figures on labelled data."""
