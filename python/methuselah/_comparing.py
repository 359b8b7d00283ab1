"""Comparing the values of options, or functions of a user's own, over repeated seeds."""

import contextlib
import html
import json
import tempfile
import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from numpy.typing import NDArray

from . import _core, _input, _messages
from ._functions import name_of
from ._input import PathLike
from ._keywords import Keywords
from ._messages import InPythonTerms
from ._progress import control
from ._tables import read_columns

Values: TypeAlias = Iterable[Any] | Mapping[str, Any]
Vary: TypeAlias = Mapping[str, Values] | str | Sequence[str]

_MOST_REPEATS = 100
_BUDGETS = {"time", "evaluations", "generations"}
_FOR_ONE_RUN = {"on_generation", "log_population"}
# The columns of compare.csv that hold numbers. The others hold text.
_COLUMN_TYPES: dict[str, type] = {
    **dict.fromkeys(("seed", "evaluations", "generations", "last_gain"), int),
    **dict.fromkeys(("best", "mean_total_cells", "mean_lifespan", "diversity", "judged"), float),
}
# A notebook shows those of these that a comparison has drawn, in this order.
_CHARTS = ("judged.svg", "grid.svg", "best-so-far.svg")


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of `compare`. Printing it gives the table of `methuselah compare`, and a notebook adds the charts."""

    verdict: str
    """A sentence that says which value did best, or that luck could explain the differences."""
    values: list[dict[str, Any]]
    """A dict for each row of the table, with the fields of `methuselah compare --json`.

    They include the `value` that was tried, its `median` result, the `low` and `high` ends of the median's confidence
    interval, and `p`, the chance that luck alone would leave the row so far behind the best one.
    """
    trials: dict[str, NDArray[Any]] = field(repr=False)
    """The columns of compare.csv, with a row for each search. `pandas.DataFrame(result.trials)` makes a table."""
    options: list[str]
    """The options that were varied."""
    strategy: str | None
    """The algorithm that every search used, or None if the strategy was varied."""
    objective: str
    """The score that the searches maximised."""
    judge_by: str | None
    """The figure of each search's best pattern that was compared, or None if the scores were compared."""
    repeats: int
    """The number of searches that were run for each row."""
    seed: int
    """The seed of the first repeat. The others count up from it."""
    confidence: float
    """The confidence level of each interval from `low` to `high`, as a fraction of 1."""
    cpu_seconds: float | None
    """The seconds of CPU time that each search was given, or None if the searches had another kind of budget."""
    path: Path | None
    """The folder with the table and the charts, if `out` was given."""
    _text: str = field(repr=False)
    _charts: list[str] = field(repr=False)

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        charts = "".join(f"<div>{chart}</div>" for chart in self._charts)
        return f"<pre>{html.escape(self._text)}</pre>{charts}"


def _labels(values: list[Any]) -> list[str]:
    """Functions that differ may have one name, as every lambda has, and are then numbered."""
    names = [name_of(value) if callable(value) else str(value) for value in values]
    seen: Counter[str] = Counter()
    labels = []
    for name, value in zip(names, values, strict=True):
        seen[name] += 1
        is_ambiguous = callable(value) and names.count(name) > 1
        labels.append(f"{name} {seen[name]}" if is_ambiguous else name)
    return labels


class _Varied:
    """One option, with its values and a label for each."""

    def __init__(self, name: str, values: Values) -> None:
        self.option = name.strip("-_").replace("_", "-")
        self.keyword = "from_" if self.option == "from" else self.option.replace("-", "_")
        if isinstance(values, str):
            values = _core.split_values(values)
        if isinstance(values, Mapping):
            self.values = list(values.values())
            self.labels = [str(label) for label in values]
        elif isinstance(values, Iterable):
            self.values = list(values)
            self.labels = _labels(self.values)
        else:
            raise ValueError(f"the values of {name} must be a list, or a dict that names each")

    def value(self, place: int) -> object:
        """As on the command line, "none" stands for no starting pattern, or for no operator that is left out."""
        value = self.values[place]
        is_nothing = self.option in ("without", "from") and isinstance(value, str) and value == "none"
        return None if is_nothing else value


def _all_varied(vary: Vary) -> list[_Varied]:
    if isinstance(vary, Mapping):
        return [_Varied(name, values) for name, values in vary.items()]
    all_varied = []
    for text in [vary] if isinstance(vary, str) else vary:
        name, _, values = str(text).partition("=")
        all_varied.append(_Varied(name, values))
    return all_varied


def _refuse_what_cannot_be_compared(all_varied: list[_Varied], repeats: int, keywords: Mapping[str, Any]) -> None:
    if not 1 <= _input.count("repeats", repeats) <= _MOST_REPEATS:
        raise ValueError(f"repeats must be from 1 to {_MOST_REPEATS}")
    varied_keywords = {varied.keyword for varied in all_varied}
    for name in _FOR_ONE_RUN & (keywords.keys() | varied_keywords):
        raise ValueError(f"{name} applies to a single search, so compare does not take it")
    for name in _BUDGETS & varied_keywords:
        raise ValueError(f"every search of a comparison has the same budget, so {name} cannot vary")


def compare(
    vary: Vary,
    *,
    repeats: int = 10,
    judge_by: str | None = None,
    out: PathLike | None = None,
    threads: int | None = None,
    stop: threading.Event | None = None,
    quiet: bool = False,
    **keywords: Any,
) -> Comparison:
    """Finds out which value of an option works best, by running every value on the same seeds.

    It does what `methuselah compare` does. For example:

        print(compare({"mutation": [0.005, 0.02, 0.1]}, box=7, universe="walls:80x60"))

    Args:
        vary: A dict from each option to a list of its values. With several options, every combination is run. To label
            the values, give a dict from labels to values instead of a list. Text such as "mutation=0.01,0.1" works too.
        repeats: The number of searches for each value. Their seeds count up from `seed`.
        judge_by: A field of `Measurement` or a formula, such as "lifespan". This figure of each search's best pattern
            is then compared instead of its score. You need this to compare different fitnesses.
        out: A folder in which to save the table and the charts.
        threads: The number of threads to use. By default there is one for each core.
        stop: An event that another thread can set to end the comparison. The result has the repeats that were finished.
        quiet: Whether to hide the line that shows progress.
        keywords: Any keywords of `search`, which then apply to every search. If you give no budget, each search tries
            10,000 candidates. If a candidate takes more work under one value than under another, each search gets
            1 second of CPU time instead.
    """
    all_varied = _all_varied(vary)
    _refuse_what_cannot_be_compared(all_varied, repeats, keywords)
    if judge_by is not None and not isinstance(judge_by, str):
        raise ValueError('judge_by must be a field or a formula, such as "lifespan" or "total_cells / initial_cells"')
    labels = [(varied.option, varied.labels) for varied in all_varied]
    own_texts = [[varied.labels, varied.values] for varied in all_varied]

    with InPythonTerms(own_texts, keywords, judge_by, out) as messages, contextlib.ExitStack() as cleanup:
        combinations = []
        for places in _core.combinations(labels):
            setting = {varied.keyword: varied.value(place) for varied, place in zip(all_varied, places, strict=True)}
            combinations.append(Keywords(keywords | setting))
        temporary = tempfile.TemporaryDirectory(prefix="methuselah-") if out is None else contextlib.nullcontext(out)
        folder = Path(cleanup.enter_context(temporary)).absolute()
        with control(threads, quiet, stop) as how:
            answer = _core.compare(labels, combinations, repeats, judge_by, folder, how)
        table = (folder / "compare.csv").read_text(encoding="utf-8")
        charts = [(folder / name).read_text(encoding="utf-8") for name in _CHARTS if (folder / name).exists()]

    _messages.warn(warning for combination in combinations for warning in combination.variation.warnings())
    messages.warn(answer["warnings"])
    fields = json.loads(answer["result"]["json"])
    return Comparison(
        verdict=messages.reworded(fields["verdict"]),
        values=fields["values"],
        trials=read_columns(table, lambda name: _COLUMN_TYPES.get(name, str)),
        options=fields["options"],
        strategy=fields["strategy"],
        objective=fields["objective"],
        judge_by=fields["judge_by"],
        repeats=fields["repeats"],
        seed=fields["seed"],
        confidence=fields["confidence"],
        cpu_seconds=fields["cpu_seconds"],
        path=None if out is None else Path(out),
        _text=messages.reworded(answer["result"]["text"]),
        _charts=charts,
    )
