"""The searches for components. They see datasets and coders only through the protocols."""
