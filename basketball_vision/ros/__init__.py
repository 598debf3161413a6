"""Nodes and message conversion: the only code that imports rclpy."""
