"""The krimp plugin."""
