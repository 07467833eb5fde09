"""Datasets, and reading files and frames into them."""

from mdlframe.data.groups import read_groups
from mdlframe.data.labels import read_labels
from mdlframe.data.reading import Reading, ReadOptions, Source
from mdlframe.data.sources import read
from mdlframe.data.transactions import Transactions

__all__ = ["ReadOptions", "Reading", "Source", "Transactions", "read", "read_groups", "read_labels"]
