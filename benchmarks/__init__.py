"""Benchmarks. A section is a module here whose `run()` returns a `harness.Section`."""
