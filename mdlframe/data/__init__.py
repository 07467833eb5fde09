"""Datasets, and reading files and frames into them."""
