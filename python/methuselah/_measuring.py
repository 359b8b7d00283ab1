"""Exact figures of patterns."""

import functools
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _boards, _core, _input
from ._input import PathLike, PatternLike
from ._messages import InPythonTerms
from ._options import options
from ._progress import control

_WHOLE_NUMBER_COLUMNS = {"initial_cells", "width", "height", "x", "y"}
_JSON_COLUMNS = {"best_known", "best_known_by_cells"}
_USUAL_MAX_GENERATIONS = 500_000
_GOLLY_GRIDS = {"plane": "", "walls": ":P", "torus": ":T"}


@dataclass(frozen=True)
class Measurement:
    """What happens to one pattern when it is run. A notebook shows it as a picture.

    The fields from `lifespan` to `ships` are None unless the pattern settles or dies.
    """

    outcome: str
    """One of "settled", "died", "growing" and "undecided"."""
    lifespan: int | None
    """The number of generations until the pattern settles: from then on, it only stands still, repeats or flies away."""
    period: int | None
    """The number of generations after which the settled pattern repeats. It is 1 if that is static or empty."""
    final_cells: int | None
    """The number of live cells when the pattern settles."""
    peak_cells: int | None
    """The largest number of live cells in any generation from 0 to `lifespan`."""
    peak_generation: int | None
    """The first generation that has `peak_cells` live cells."""
    total_cells: int | None
    """The live cells of generations 0 to `lifespan`, added up. A search maximises this by default."""
    ships: int | None
    """The number of spaceships, such as gliders, that fly away for ever. It is None with walls or on a torus."""
    initial_cells: int
    """The number of live cells in generation 0."""
    rle: str
    """The starting cells as RLE text. Their bounding box is `width` by `height`, with its top left at `x`, `y`."""
    width: int
    height: int
    x: int
    y: int
    rule: str
    universe: str
    limit: str | None
    """The name of the limit, such as "generations", that an undecided pattern reached before it settled."""
    relative_of: str | None
    """The name of a famous pattern that ends in the same way, or of one that was given to `search` as `known`."""
    fingerprint: str | None
    """A code for how the pattern ends. The pattern's later generations and mirror images have the same code."""
    best_known: dict[str, Any] | None = field(compare=False, repr=False)
    """The `lifespan`, `name` and `source` of the longest-lived published pattern that we know to fit its box."""
    best_known_by_cells: dict[str, Any] | None = field(default=None, compare=False, repr=False, kw_only=True)
    """Like `best_known`, but among the published patterns that start with no more cells, in a box of any size."""

    def to_rle(self) -> str:
        """Returns the starting cells as the text of an RLE file for Golly, with their rule, universe and position."""
        kind, _, size = self.universe.partition(":")
        grid = _GOLLY_GRIDS[kind] + size.replace("x", ",")
        header = f"x = {self.width}, y = {self.height}, rule = {self.rule}{grid}"
        return f"#CXRLE Pos={self.x},{self.y}\n{header}\n{self.rle}\n"

    def to_array(self) -> NDArray[np.uint8]:
        """Returns the starting cells as rows of 0 and 1: the whole grid, or on the plane their bounding box."""
        return self._board(_boards.places_in(self.rle, self.x, self.y))

    def at(self, generation: int) -> NDArray[np.uint8]:
        """Returns the cells of any generation, as `to_array` does. On the plane, the array includes every spaceship."""
        return self._board(_core.places_at(self.to_rle(), self._first_like(generation)))

    def cells_at(self, generation: int) -> int:
        """Returns the number of live cells in any generation, before or after the pattern has settled."""
        return _core.population_at(self.to_rle(), self._first_like(generation))

    @functools.cached_property
    def populations(self) -> NDArray[np.int64]:
        """The number of live cells in each generation from 0 to `lifespan`. It is empty if there is no lifespan."""
        if self.lifespan is None:
            return np.zeros(0, np.int64)
        return np.array(_core.populations(self.to_rle(), self.lifespan), np.int64)

    @functools.cached_property
    def census(self) -> list[dict[str, Any]]:
        """The `apgcode`, `name` and `count` of each kind of object that is left, commonest first."""
        if self.lifespan is None:
            return []
        return list(json.loads(_core.census(self.to_rle(), self._max_generations())))

    @functools.cached_property
    def mcps(self) -> int | None:
        """The size of the smallest connected shape that covers the starting cells (minimum covering polyplet size).

        It is None if the pattern has more than 14 separate pieces, or a box of more than 10,000 cells.
        """
        return _core.mcps(self.to_rle())

    def render(
        self,
        path: PathLike,
        at: int | str | Iterable[int | str] | None = None,
        *,
        generations: int | None = None,
        frames: int | None = None,
        width: int | None = None,
    ) -> Path:
        """Draws the pattern's life in a file, as `methuselah render` does, and returns the file's path.

        Args:
            path: The file to write. A name that ends in .gif gives an animation, and .png or .svg gives still pictures.
            at: The moments to draw side by side as still pictures. Each is "start", "peak", "end" or a generation
                number. The default is "start".
            generations: The last generation of an animation. By default the animation shows the whole life.
            frames: The largest number of frames in an animation, by default 300. A life with more generations starts
                slowly and then speeds up.
            width: The width of the picture in pixels. The default is 640 for a GIF, or 420 for each still picture.
        """
        if isinstance(at, Iterable) and not isinstance(at, str):
            at = ",".join(map(str, at))
        chosen = options({"at": at, "generations": generations, "frames": frames, "width": width})
        with InPythonTerms(path, at, out="path") as messages:
            answer = _core.render(self.to_rle(), Path(path), chosen, self._max_generations())
        messages.warn(answer["warnings"])
        return Path(path)

    def _board(self, places: list[_boards.Place]) -> NDArray[np.uint8]:
        _, _, size = self.universe.partition(":")
        if not size:
            return _boards.bounding_box(places)
        width, height = map(int, size.split("x"))
        return _boards.centred(places, width, height)

    def _first_like(self, generation: int) -> int:
        """The first generation that is known to have the same cells, so that no cycle is run twice."""
        generation = _input.count("generation", generation)
        if self.lifespan is None or self.period is None or self.ships or generation <= self.lifespan:
            return generation
        return self.lifespan + (generation - self.lifespan) % self.period

    def _max_generations(self) -> int:
        """A limit within which it is seen to settle again, even if it was measured with a higher one than usual."""
        return max(2 * (self.lifespan or 0), _USUAL_MAX_GENERATIONS)

    def _repr_svg_(self) -> str:
        return _core.overview(self.to_rle(), self.lifespan is not None, self._max_generations())


def measure(
    pattern: PatternLike, universe: str | None = None, rule: str | None = None, *, max_generations: int | None = None
) -> Measurement:
    """Runs a pattern until it settles, and returns its exact lifespan and cell counts.

    For example, `measure("bo$3bo$2o2b3o!").lifespan` is 5206.

    Args:
        pattern: RLE text, the path of a pattern file or a run folder, a 2-D array of 0 and 1, or an earlier result.
            On a grid, the whole array is centred, including any dead rows and columns at its edges.
        universe: Where the pattern runs: the endless "plane", a grid with dead edges ("walls:WxH"), or a grid that
            wraps around ("torus:WxH"). The default is what the pattern file says, or the plane.
        rule: The rule, such as "B36/S23" or "HighLife". The default is what the pattern file says, or Conway's Life.
        max_generations: The generation at which to give up, by default 500,000. The outcome is then "undecided".
    """
    given = _input.given(pattern)
    conditions = _input.Conditions(rule, universe, max_generations)
    with InPythonTerms(given, rule, universe) as messages:
        answer = _core.measure(given, conditions)
    messages.warn(answer["warnings"])
    return Measurement(**json.loads(answer["result"]))


def _all_given(patterns: Iterable[PatternLike]) -> list[_input.Given]:
    # An array of texts or of objects is a list of patterns, and not one of cells.
    if isinstance(patterns, np.ndarray) and patterns.dtype.kind not in "OU" and patterns.size:
        if patterns.ndim != 3:
            raise ValueError(f"an array of many patterns must be 3-D, but this has the shape {patterns.shape}")
        return [_input.Cells(board.tobytes(), width=patterns.shape[2]) for board in _input.alive(patterns, 3)]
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
    if isinstance(values, bytes):
        return np.frombuffer(values).astype(np.int64 if name in _WHOLE_NUMBER_COLUMNS else np.float64)
    if name in _JSON_COLUMNS:
        # Most rows share a few values, so each is parsed only once.
        parsed = {text: json.loads(text or "null") for text in set(values)}
        return np.array([parsed[text] for text in values], dtype=object)
    return np.array(values, dtype=object)


def measure_many(
    patterns: Iterable[PatternLike],
    universe: str | None = None,
    rule: str | None = None,
    *,
    max_generations: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> dict[str, NDArray[Any]]:
    """Measures a list of patterns, or a 3-D array of them, in parallel.

    It returns a dict with an array for each field of `Measurement`, in the order of the patterns. A number that can be
    missing, such as `lifespan`, comes as an array of floats, with NaN for each missing value.

    Args:
        threads: The number of threads to use. By default there is one for each core.
        quiet: Whether to hide the line that shows the progress of a long call.

    The other arguments are the same as for `measure`.
    """
    all_given = _all_given(patterns)
    conditions = _input.Conditions(rule, universe, max_generations)
    with InPythonTerms(all_given, rule, universe) as messages, control(threads, quiet) as how:
        answer = _core.measure_many(all_given, conditions, how)
    messages.warn(answer["warnings"])
    return {name: _column(name, values) for name, values in answer["result"].items()}
