"""Video files, streams, bags and image messages."""
