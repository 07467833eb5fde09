"""Results as people read them: in a terminal, on a page or in a notebook."""
