"""Scout from Python. docs/integrator/python.md shows how to use it."""

from ._scout import ScanResult, Scout

__all__ = ["ScanResult", "Scout"]
