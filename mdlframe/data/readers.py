"""The readers that come with the engine."""
