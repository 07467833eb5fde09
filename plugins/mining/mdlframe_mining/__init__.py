"""The mining plugin."""
