"""Measure patterns in Conway's Game of Life, and search for small ones that take very long to settle.

`measure` runs one pattern, `search` looks for good patterns, and `compare` tests which value of an option works best.

>>> import methuselah
>>> methuselah.measure([[0, 1, 1], [1, 1, 0], [0, 1, 0]]).lifespan
1103

Ctrl-C stops any call, and other Python threads keep running during one. Bad input raises a ValueError with the cause.
"""

from . import _core
from ._comparing import Comparison, compare
from ._measuring import Measurement, measure, measure_many
from ._runs import Chromosome, Find, Run, SearchError, load
from ._searching import search

__version__: str = _core.VERSION
__all__ = [
    "Chromosome",
    "Comparison",
    "Find",
    "Measurement",
    "Run",
    "SearchError",
    "compare",
    "load",
    "measure",
    "measure_many",
    "search",
]
