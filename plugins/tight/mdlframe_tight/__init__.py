"""The tight plugin."""
