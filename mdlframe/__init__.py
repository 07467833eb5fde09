"""Find the components of a database by compressing it."""
