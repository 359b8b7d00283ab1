"""Exact figures of patterns."""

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

_ALWAYS_KNOWN = {"initial_cells", "width", "height", "x", "y"}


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
        sides = [int(side) for side in re.findall(r"\d+", self.universe)]
        width, height = sides or (self.width, self.height)
        left, y = (self.x + width // 2, self.y + height // 2) if sides else (0, 0)
        array, x = np.zeros((height, width), np.uint8), left
        for digits, tag in re.findall(r"(\d*)([bo$])", self.rle):
            run = int(digits or 1)
            array[y, x : x + run] = tag == "o"
            x, y = (left, y + run) if tag == "$" else (x + run, y)
        return array

    def _repr_svg_(self) -> str:
        return _core.stills(self.to_rle(), (None, None, self.lifespan and max(self.lifespan, 500_000)))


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
) -> dict[str, NDArray[Any]]:
    """Measures a list of patterns, or a 3-D array of them, on all cores or on so many `threads`.

    Returns an array for each field of `Measurement`, in the patterns' order. A figure that may be unknown is an array
    of floats, with NaN where it is. The other arguments are those of `measure`.
    """
    conditions = _input.conditions(rule, universe, max_generations)
    columns, warnings = _core.measure_many(_all_given(patterns), conditions, _input.count("threads", threads))
    _input.warn(warnings)
    return {name: _column(name, values) for name, values in columns.items()}
