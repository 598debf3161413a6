"""Hoops: detection and the cache."""
