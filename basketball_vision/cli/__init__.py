"""The basketball-vision command."""
