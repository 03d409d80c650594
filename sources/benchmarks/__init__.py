"""This package reads the questions of CRIT, CRYSTAL and SPIQA, which have no graph and no program."""

from hopweave.sources.benchmarks.registry import read_benchmark

__all__ = ["read_benchmark"]
