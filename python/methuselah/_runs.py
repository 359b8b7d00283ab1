"""What a search has found, and going on with it."""

import csv
import json
import os
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _input
from ._keywords import Keywords
from ._measuring import Measurement
from ._progress import Control, control
from ._variation import ROLES, Crossover, Fitness, Mutation, OnGeneration, Selection

_COUNTS = {"generation", "evaluations", "complete"}


def _remove(path: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)


class Folder:
    """The one that a user names, or else a temporary one that lasts as long as this does."""

    def __init__(self, out: str | os.PathLike[str] | None) -> None:
        self.named = None if out is None else Path(out)
        self.path = (self.named or Path(tempfile.mkdtemp(prefix="methuselah-"))).absolute()
        self._removal = None if self.named else weakref.finalize(self, _remove, self.path, os.getpid())

    def keep(self) -> None:
        if self._removal:
            self._removal.detach()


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
    """The columns of history.csv, with a row for each search generation, and NaN for an empty field.

    `pandas.DataFrame(run.history)` makes a table of it.
    """
    evaluations: int
    generations: int
    seconds: float
    last_gain_seconds: float | None
    """The `seconds` when the best last rose."""
    seed: int
    covered: float | None
    """The part of all its patterns that an exhaustive search has tried. It and the next two are None for any other."""
    proved: bool | None
    undecided: list[str] | None = field(repr=False)
    """The first thousand patterns that did not end within the limits, as RLE."""
    path: Path | None
    """The run folder, if `out` was given."""
    _chart: str = field(repr=False)
    _folder: Folder | None = field(repr=False)
    _functions: Mapping[str, Callable[..., object]] = field(repr=False)

    def resume(
        self,
        *,
        time: float | str | None = None,
        evaluations: int | None = None,
        generations: int | None = None,
        fitness: Fitness | None = None,
        crossover: Crossover | None = None,
        mutation: Mutation | None = None,
        selection: Selection | None = None,
        on_generation: OnGeneration | None = None,
        threads: int | None = None,
        stop: threading.Event | None = None,
        quiet: bool = False,
    ) -> "Run":
        """Goes on with the run in its folder, as `methuselah resume` does, and returns it as it is then.

        `evaluations` and `generations` are totals for the whole run. A run that was loaded must be given the same
        functions as it had, since their code is not stored. The keywords are those of `search`.
        """
        given = {name: value for name, value in locals().items() if value is not None}
        for role in ROLES:
            if not callable(given.get(role, callable)):
                raise ValueError(f"a run keeps its options, so {role} may only be the function that it had")
        if self._folder is None and self.path is None:
            raise ValueError("this run's folder was temporary, and is gone; give out to keep one")
        keywords = {name: value for name, value in given.items() if name not in ("self", "threads", "stop", "quiet")}
        with control(threads, quiet, stop) as how:
            return sit(_core.resume, {**self._functions, **keywords}, self._folder or Folder(self.path), how)

    def __getstate__(self) -> dict[str, object]:
        """Neither functions nor a temporary folder can go to another process."""
        return {**vars(self), "_folder": None, "_functions": {}}

    def _repr_html_(self) -> str:
        if self.best is None:
            return f"<p>None of {self.evaluations:,} candidates could rank.</p>"
        summary = f"Best score {self.score:,}, after {self.evaluations:,} candidates, with seed {self.seed}."
        proof = " It is proved to be the best." if self.proved else ""
        return f"<p>{summary}{proof}</p><div>{self.best._repr_svg_()}</div><div>{self._chart}</div>"


def _read_history(text: str) -> dict[str, NDArray[Any]]:
    names, *rows = csv.reader(text.splitlines())
    table = np.array([[float(value or "nan") for value in row] for row in rows]).reshape(-1, len(names))
    return {name: table[:, place].astype(int if name in _COUNTS else float) for place, name in enumerate(names)}


def _read_run(text: str, folder: Folder, functions: Mapping[str, Callable[..., object]]) -> Run:
    result = json.loads(text)
    history, chart = _read_history(result.pop("history")), result.pop("chart")
    top = [Find(**figures, score=score) for figures, score in result.pop("top")]
    best, score = (top[0], top[0].score) if top else (None, None)
    return Run(
        best, score, top, history, **result, path=folder.named, _chart=chart, _folder=folder, _functions=functions
    )


def sit(
    work: Callable[[Keywords, Path, Control], tuple[str, list[str]]],
    keywords: Mapping[str, Any],
    folder: Folder,
    how: Control,
) -> Run:
    """One sitting of a run. If Ctrl-C or a function's fault ends it, even a temporary folder is kept."""
    given, database = Keywords(keywords), folder.path / "run.db"
    before = database.stat() if database.exists() else None
    try:
        text, warnings = work(given, folder.path, how)
    except BaseException:
        if database.exists() and (before is None or database.stat().st_mtime_ns != before.st_mtime_ns):
            folder.keep()
            print(f"The run so far is saved: methuselah.load({str(folder.path)!r}) opens it.", file=sys.stderr)
        raise
    _input.warn(warnings, depth=2)
    return _read_run(text, folder, given.variation.functions)


def load(folder: str | os.PathLike[str]) -> Run:
    """Opens the folder of any run, from Python or from the command line, and changes nothing in it."""
    return _read_run(_core.load(Path(folder)), Folder(folder), {})
