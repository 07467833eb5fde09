"""What the searches found: its measures and explanations, and how it is kept and applied."""
