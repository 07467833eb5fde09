"""Conformance suites for plugins. Subclass one as `TestSomething`, and run pytest on it."""

from mdlframe.testing.compressors import CompressorSuite
from mdlframe.testing.miners import MinerSuite
from mdlframe.testing.readers import ReaderSuite

__all__ = ["CompressorSuite", "MinerSuite", "ReaderSuite"]
