"""Searches for long-lived patterns."""

import csv
import json
import os
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _input
from ._input import PatternLike
from ._measuring import Measurement

_COUNTS = {"generation", "evaluations", "complete"}


@dataclass(frozen=True)
class Find(Measurement):
    """A pattern that a search has found."""

    score: float


@dataclass(frozen=True, eq=False)
class Run:
    """What a search has found. In a notebook it shows as a picture and a chart."""

    best: Find | None
    """None if no candidate could rank."""
    score: float | None
    top: list[Find] = field(repr=False)
    """The best finds, best first, and one for each history."""
    history: dict[str, NDArray[Any]] = field(repr=False)
    """The columns of history.csv, with a row for each search generation, and NaN for an empty field."""
    evaluations: int
    generations: int
    seconds: float
    last_gain_seconds: float | None
    """The `seconds` when the best last rose."""
    seed: int
    path: Path | None
    """The run folder, if `out` was given."""
    _chart: str = field(repr=False)

    def _repr_html_(self) -> str:
        if self.best is None:
            return f"<p>None of {self.evaluations:,} candidates could rank.</p>"
        summary = f"Best score {self.score:,}, after {self.evaluations:,} candidates, with seed {self.seed}."
        return f"<p>{summary}</p><div>{self.best._repr_svg_()}</div><div>{self._chart}</div>"


def _as_options(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if name in ("descendants_only", "only_new", "log_population"):
        if isinstance(value, str) or value not in (0, 1):
            raise ValueError(f"{name} must be True or False")
        return [flag] if value else []
    if name == "box" and isinstance(value, tuple | list):
        return [f"{flag}={'x'.join(map(str, value))}"]
    if name in ("without", "known") and isinstance(value, tuple | list):
        return [f"{flag}={one}" for one in value]
    return [f"{flag}={int(value) if isinstance(value, float) and value.is_integer() else value}"]


def _starting_patterns(patterns: object) -> list[str | Path]:
    def start(pattern: Any) -> str | Path:
        given = _input.given(pattern)
        if not isinstance(given, tuple):
            return given
        cells, width = given[0].translate(bytes.maketrans(b"\0\1", b"bo")).decode(), max(given[1], 1)
        return "$".join(cells[row : row + width] for row in range(0, len(cells), width)) + "!"

    if patterns is None:
        return []
    if isinstance(patterns, np.ndarray) and patterns.ndim == 3:
        return [start(board) for board in patterns]
    # A list of flat lists is one array.
    if isinstance(patterns, list | tuple) and not (patterns and np.asarray(patterns[0], dtype=object).ndim == 1):
        return [start(pattern) for pattern in patterns]
    return [start(patterns)]


def _read_history(text: str) -> dict[str, NDArray[Any]]:
    names, *rows = csv.reader(text.splitlines())
    table = np.array([[float(value or "nan") for value in row] for row in rows]).reshape(-1, len(names))
    return {name: table[:, place].astype(int if name in _COUNTS else float) for place, name in enumerate(names)}


def search(
    *,
    strategy: str | None = None,
    objective: str | None = None,
    fitness: str | None = None,
    box: int | tuple[int, int] | str | None = None,
    max_cells: int | None = None,
    symmetry: str | None = None,
    universe: str | None = None,
    rule: str | None = None,
    from_: PatternLike | Sequence[PatternLike] | None = None,
    descendants_only: bool = False,
    known: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None = None,
    only_new: bool = False,
    density: float | None = None,
    population: int | None = None,
    mutation: float | None = None,
    crossover: float | None = None,
    selection: str | None = None,
    tournament_size: int | None = None,
    truncation: float | None = None,
    elite: int | None = None,
    log_population: bool = False,
    without: str | Sequence[str] | None = None,
    patience: int | None = None,
    max_generations: int | None = None,
    time: float | str | None = None,
    evaluations: int | None = None,
    generations: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: str | os.PathLike[str] | None = None,
    stop: threading.Event | None = None,
) -> Run:
    """Searches for patterns with a high score, as `methuselah search` does, and with the same results.

    Each keyword is the option of that name, and has its default: evolve, a 16 by 16 box on the plane, total cells, all
    cores, and 30 seconds.

    Args:
        strategy: "evolve", "classic" (the textbook genetic algorithm) or "random".
        objective: "total-cells", "lifespan", "peak-cells", "final-cells" or "diehard".
        fitness: A formula to maximise instead, over the fields of `Measurement`, such as "lifespan / initial_cells".
        box: The side that a start must fit, or its width and height.
        from_: One pattern to start from, as for `measure`, or a list of them.
        known: The paths of your own pattern files, folders and runs. With `only_new`, their relatives do not rank.
        time: Seconds, or a text such as "20m". The first of `time`, `evaluations` and `generations` ends the search.
        seed: With a count for a budget, the same seed gives the same run.
        out: A folder to keep the run in, with its report, even after Ctrl-C. Without it, nothing is kept on disk.
        stop: Setting it ends the search, which returns what it has. Ctrl-C reaches only a search in the main thread.
    """
    given = {name: value for name, value in locals().items() if value is not None and value is not False}
    if callable(fitness):
        raise ValueError("fitness is a formula in a string; for a function of your own, build on measure_many")
    if log_population and out is None:
        raise ValueError("log_population writes population.csv in the run folder, so it needs out")
    own = ("from_", "threads", "out", "stop")
    options = [option for name, value in given.items() if name not in own for option in _as_options(name, value)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch if out is None else out)
        starts = _starting_patterns(from_)
        text, warnings = _core.search(options, starts, folder, _input.count("threads", threads), stop)
    _input.warn(warnings)
    result = json.loads(text)
    history, chart = _read_history(result.pop("history")), result.pop("chart")
    top = [Find(**figures, score=score) for figures, score in result.pop("top")]
    best, path = next(iter(top), None), None if out is None else folder
    return Run(best, best.score if best else None, top, history, **result, path=path, _chart=chart)
