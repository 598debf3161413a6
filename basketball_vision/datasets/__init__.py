"""Labelled data as other tools and our own write it: one reader for each format."""
