"""Comparing the values of options, or functions of a user's own, over repeated seeds."""

import csv
import html
import json
import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _input
from ._identity import name_of
from ._keywords import Keywords
from ._progress import control
from ._runs import Folder

Vary: TypeAlias = Mapping[str, Iterable[Any] | Mapping[str, Any]] | str | Sequence[str]

_COUNTS = ("seed", "evaluations", "generations", "last_gain")
_FIGURES = ("best", "mean_total_cells", "mean_lifespan", "diversity")


@dataclass(frozen=True, eq=False)
class Comparison:
    """It prints as the command's table. In a notebook it adds the charts."""

    verdict: str
    """What can fairly be said, allowing for the number of comparisons."""
    values: list[dict[str, Any]]
    """For each combination, as in the command's JSON: its `value`, `settings`, `median`, `low`, `high`, `p` and more."""
    trials: dict[str, NDArray[Any]] = field(repr=False)
    """The columns of compare.csv, with a row for each search. `pandas.DataFrame` makes a table of this, or of `values`."""
    options: list[str]
    objective: str
    repeats: int
    seed: int
    """The first. The others count up from it."""
    confidence: float
    """Of each interval from `low` to `high`."""
    cpu_seconds: float | None
    """What each search had, if the values differ in what an evaluation costs and no budget was given."""
    path: Path | None
    """The folder with the table and the charts, if `out` was given."""
    _text: str = field(repr=False)
    _charts: list[str] = field(repr=False)

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>" + "".join(f"<div>{chart}</div>" for chart in self._charts)


def _labelled(option: str, values: Iterable[Any] | Mapping[str, Any]) -> list[tuple[str, Any]]:
    if isinstance(values, Mapping):
        return [(str(label), value) for label, value in values.items()]
    if isinstance(values, str):
        values = _core.split_values(values)
    if not isinstance(values, Iterable):
        raise ValueError(f"the values of {option} must be a list, or a dict that names each")
    named = [(name_of(value) if callable(value) else str(value), value) for value in values]
    labels = [label for label, _ in named]
    # Functions that differ may have one name, as every lambda has.
    return [
        (f"{label} {labels[: place + 1].count(label)}" if callable(value) and labels.count(label) > 1 else label, value)
        for place, (label, value) in enumerate(named)
    ]


def _varied(vary: Vary) -> list[tuple[str, list[tuple[str, Any]]]]:
    texts = [] if isinstance(vary, Mapping) else [vary] if isinstance(vary, str) else vary
    pairs = vary.items() if isinstance(vary, Mapping) else [str(text).partition("=")[::2] for text in texts]
    return [(option.strip("-_").replace("_", "-"), _labelled(option, values)) for option, values in pairs]


def _keyword(option: str, value: object) -> tuple[str, object]:
    is_baseline = option in ("without", "from") and isinstance(value, str) and value == "none"
    return "from_" if option == "from" else option.replace("-", "_"), None if is_baseline else value


def _read_trials(path: Path) -> dict[str, NDArray[Any]]:
    with path.open(encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    kinds: dict[str, type] = dict.fromkeys(_COUNTS, int) | dict.fromkeys(_FIGURES, float)
    return {name: np.array([kinds.get(name, str)(row[place]) for row in rows]) for place, name in enumerate(names)}


def compare(
    vary: Vary,
    *,
    repeats: int = 10,
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    stop: threading.Event | None = None,
    quiet: bool = False,
    **keywords: Any,
) -> Comparison:
    """Runs every combination of some values on the same seeds, as `methuselah compare` does.

    Args:
        vary: For each option, a list of its values, such as {"mutation": [0.01, 0.1], "crossover": ["block", mine]}.
            A dict in place of a list names each. The command's "mutation=0.01,0.1" will do too.
        repeats: Searches for each combination, with seeds that count up from `seed`.
        out: A folder to keep the table and the charts in.
        stop: Setting it ends the comparison, which returns the repeats that were whole.
        keywords: Those of `search`, for every combination. With no budget, each search has 10,000 evaluations, or a
            second of CPU time if the values differ in what an evaluation costs.
    """
    if not 1 <= (_input.count("repeats", repeats) or 0) <= 100:
        raise ValueError("repeats must be from 1 to 100")
    varied = _varied(vary)
    for name in {"on_generation", "log_population"} & keywords.keys():
        raise ValueError(f"{name} belongs to one run, so a comparison does not take it")
    for name in {"time", "evaluations", "generations"} & {option for option, _ in varied}:
        raise ValueError(f"every combination has the same budget, so {name} cannot vary")
    labels = [(option, [label for label, _ in values]) for option, values in varied]
    chosen = (zip(varied, places, strict=True) for places in _core.combinations(labels))
    settings = [dict(_keyword(option, values[place][1]) for (option, values), place in each) for each in chosen]
    folder, combinations = Folder(out), [Keywords(keywords | setting) for setting in settings]
    with control(threads, quiet, stop) as how:
        fields, text, warnings = _core.compare(labels, combinations, repeats, folder.path, how)
    _input.warn(warnings)
    result = {name: value for name, value in json.loads(fields).items() if name not in ("option", "folder")}
    paths = [folder.path / name for name in ("grid.svg", "best-so-far.svg")]
    charts = [path.read_text(encoding="utf-8") for path in paths if path.exists()]
    trials = _read_trials(folder.path / "compare.csv")
    return Comparison(**result, trials=trials, path=folder.named, _text=text, _charts=charts)
