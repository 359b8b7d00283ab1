"""Exact lifespans in Conway's Game of Life, and a search for patterns that live long.

>>> import methuselah
>>> methuselah.measure([[0, 1, 1], [1, 1, 0], [0, 1, 0]]).lifespan
1103

Work runs without the GIL, Ctrl-C stops it, and bad input raises ValueError with the cause.
"""

from . import _core
from ._measuring import Measurement, measure, measure_many
from ._searching import Find, Run, search

__version__: str = _core.VERSION
__all__ = ["Find", "Measurement", "Run", "measure", "measure_many", "search"]
