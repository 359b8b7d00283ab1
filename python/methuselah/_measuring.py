"""Exact figures of patterns."""

import functools
import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _input
from ._input import PatternLike
from ._progress import control

_ALWAYS_KNOWN = {"initial_cells", "width", "height", "x", "y"}
_USUAL_MAX_GENERATIONS = 500_000
_LARGEST_BOARD = 2**32


@dataclass(frozen=True)
class Measurement:
    """A pattern's life. In a notebook it shows as a picture.

    The figures from `lifespan` to `ships` are None unless the pattern settles or dies.
    """

    outcome: str
    """One of "settled", "died", "growing" and "undecided"."""
    lifespan: int | None
    """Generations until nothing new happens."""
    period: int | None
    """Of the final state. 1 means static or empty."""
    final_cells: int | None
    peak_cells: int | None
    peak_generation: int | None
    total_cells: int | None
    """The populations of generations 0 to `lifespan`, summed: the classic fitness."""
    ships: int | None
    """Spaceships that escape. None on a bounded grid."""
    initial_cells: int
    rle: str
    """The starting cells, whose bounding box has the `width` and `height`, and its top-left cell at `x` and `y`."""
    width: int
    height: int
    x: int
    y: int
    rule: str
    universe: str
    limit: str | None
    """The limit at which an undecided pattern was given up."""
    relative_of: str | None
    """A well-known pattern that ends in the same way, or in a search one of `known`."""
    fingerprint: str | None
    """The same for its predecessors, its successors and its images."""
    best_known: dict[str, Any] | None = field(compare=False)
    """The `lifespan`, `name` and `source` of the best published pattern of its kind that is no larger."""

    def to_rle(self) -> str:
        """The start as a whole RLE file, with its rule, universe and place. Golly opens it."""
        kind, _, size = self.universe.partition(":")
        grid = {"walls": ":P", "torus": ":T"}.get(kind, "") + size.replace("x", ",")
        header = f"x = {self.width}, y = {self.height}, rule = {self.rule}{grid}"
        return f"#CXRLE Pos={self.x},{self.y}\n{header}\n{self.rle}\n"

    def to_array(self) -> NDArray[np.uint8]:
        """The start as rows of 0 and 1: the whole of a bounded grid, or on the plane the bounding box."""
        cells, x, y = [], 0, 0
        for digits, tag in re.findall(r"(\d*)([bo$])", self.rle):
            run = int(digits or 1)
            cells += [(self.x + column, self.y + y) for column in range(x, x + run)] if tag == "o" else []
            x, y = (0, y + run) if tag == "$" else (x + run, y)
        return self._board(cells)

    def _board(self, cells: list[tuple[int, int]]) -> NDArray[np.uint8]:
        places = np.array(cells, np.int64).reshape(-1, 2)
        sides = np.array([int(side) for side in re.findall(r"\d+", self.universe)])
        if sides.size:
            places += sides // 2
        elif cells:
            places -= places.min(axis=0)
        width, height = map(int, sides if sides.size else places.max(axis=0, initial=-1) + 1)
        if width * height > _LARGEST_BOARD:
            raise ValueError(f"the cells are spread over {width} by {height}, which is too much for an array")
        board = np.zeros((height, width), np.uint8)
        board[places[:, 1], places[:, 0]] = 1
        return board

    def at(self, generation: int) -> NDArray[np.uint8]:
        """The board in any generation, as `to_array` gives it. On the plane, the box holds every escaping ship."""
        return self._board(_core.cells_at(self.to_rle(), _input.count("generation", generation) or 0))

    @functools.cached_property
    def populations(self) -> NDArray[np.int64]:
        """The live cells in each generation from 0 to `lifespan`. Empty if there is no lifespan."""
        return np.array([] if self.lifespan is None else _core.populations(self.to_rle(), self.lifespan), np.int64)

    @functools.cached_property
    def census(self) -> list[dict[str, Any]]:
        """The `apgcode`, `name` and `count` of each kind of object that is left, commonest first."""
        text = "[]" if self.lifespan is None else _core.census(self.to_rle(), self._max_generations())
        return list(json.loads(text))

    @functools.cached_property
    def mcps(self) -> int | None:
        """The fewest touching cells that hold every starting one. None past 14 pieces, or a box of 10,000 cells."""
        return _core.mcps(self.to_rle())

    def _max_generations(self) -> int:
        return max(2 * (self.lifespan or 0), _USUAL_MAX_GENERATIONS)

    def _repr_svg_(self) -> str:
        return _core.stills(self.to_rle(), (None, None, self.lifespan and self._max_generations()))


def measure(
    pattern: PatternLike, universe: str | None = None, rule: str | None = None, *, max_generations: int | None = None
) -> Measurement:
    """Runs a pattern to its end, and gives its exact figures.

    Args:
        pattern: RLE, the path of a pattern file or a run folder, a 2-D array of 0 and 1, or an earlier result.
            On a grid, an array is centred with its margins.
        universe: "plane", "walls:WxH" or "torus:WxH". By default the file's own, or the plane.
        rule: Such as "B36/S23". By default the file's own, or Life.
        max_generations: A pattern that has not settled by then is undecided. By default 500,000.
    """
    fields, warnings = _core.measure(_input.given(pattern), _input.conditions(rule, universe, max_generations))
    _input.warn(warnings)
    return Measurement(**json.loads(fields))


def _all_given(patterns: Iterable[PatternLike]) -> list[_input.Given]:
    if isinstance(patterns, np.ndarray) and patterns.dtype.kind not in "OU" and patterns.size:
        if patterns.ndim != 3:
            raise ValueError(f"many patterns are a 3-D array, and this has the shape {patterns.shape}")
        return [(board.tobytes(), patterns.shape[2]) for board in _input.cells(patterns, 3)]
    if isinstance(patterns, str | os.PathLike) or not isinstance(patterns, Iterable):
        raise ValueError("give a list of patterns or a 3-D array, or use measure for one pattern")
    all_given = []
    for place, pattern in enumerate(patterns):
        try:
            all_given.append(_input.given(pattern))
        except ValueError as error:
            raise ValueError(f"pattern {place}: {error}") from None
    return all_given


def _column(name: str, values: bytes | list[str | None]) -> NDArray[Any]:
    if isinstance(values, list) and name == "best_known":
        records = {text: json.loads(text or "null") for text in set(values)}
        return np.array([records[text] for text in values], dtype=object)
    if isinstance(values, list):
        return np.array(values, dtype=object)
    return np.frombuffer(values).astype(np.int64 if name in _ALWAYS_KNOWN else np.float64)


def measure_many(
    patterns: Iterable[PatternLike],
    universe: str | None = None,
    rule: str | None = None,
    *,
    max_generations: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> dict[str, NDArray[Any]]:
    """Measures a list of patterns, or a 3-D array of them, on all cores or on so many `threads`.

    Returns an array for each field of `Measurement`, in the patterns' order. A figure that may be unknown is an array
    of floats, with NaN where it is. `quiet` hides the progress of a long call. The other arguments are those of `measure`.
    """
    conditions = _input.conditions(rule, universe, max_generations)
    with control(threads, quiet) as how:
        columns, warnings = _core.measure_many(_all_given(patterns), conditions, how)
    _input.warn(warnings)
    return {name: _column(name, values) for name, values in columns.items()}
