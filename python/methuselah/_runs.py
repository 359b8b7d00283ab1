"""What a search has found, and going on with it."""

import atexit
import functools
import json
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _boards, _core, _messages
from ._functions import Board, Crossover, Fitness, FunctionError, Mutation, OnGeneration, Selection
from ._home import Home
from ._input import PathLike
from ._keywords import Keywords
from ._measuring import Measurement
from ._messages import InPythonTerms
from ._progress import Control, control
from ._tables import read_columns

if TYPE_CHECKING:
    from ._core import _Answer

_WHOLE_NUMBER_COLUMNS = {"generation", "evaluations", "complete"}

atexit.register(_core.wait_for_gpu)


@dataclass(frozen=True)
class Find(Measurement):
    """A pattern that a search has found. It has every field of `Measurement`, and its score."""

    score: float
    """The value of the search's objective or fitness for this pattern."""


@dataclass(frozen=True, eq=False)
class Chromosome:
    """One member of the classic algorithm's population."""

    board: Board = field(repr=False)
    """Its cells, as an array of 0 and 1 with the shape of the box."""
    fitness: float | None
    """Its score. A pattern that gets no score has 0 under an objective, and None under a formula or a function."""
    probability: float
    """The chance that it is chosen, each time that a parent is drawn."""
    times_chosen: int
    """The number of times that it was drawn as a parent. Two parents are drawn for each child."""


@dataclass(frozen=True, eq=False)
class Run:
    """The result of a search. A notebook shows it as a picture of the best pattern and a chart of the scores."""

    strategy: str
    """The algorithm that searched: "classic", "evolve", "random" or "exhaustive"."""
    gpu: str | None
    """The name of the graphics card that the search last used, or None if it used only the processor."""
    best: Find | None
    """The pattern with the highest score, or None if no candidate got a score."""
    score: float | None
    """The score of `best`."""
    top: list[Find] = field(repr=False)
    """The best patterns, highest score first. Of patterns that end alike, only one is listed."""
    history: dict[str, NDArray[Any]] = field(repr=False)
    """The columns of history.csv, with a row for each search generation, and NaN for an empty field.

    `pandas.DataFrame(run.history)` makes a table of it.
    """
    evaluations: int
    """The number of candidate patterns that the search has tried."""
    generations: int
    """The number of search generations: rounds of candidates, and not ticks of Life."""
    seconds: float
    """The time for which the search has run, in seconds."""
    last_gain_seconds: float | None
    """The number of seconds after which the best score last improved."""
    last_gain_generation: int | None
    """The search generation in which the best score last improved."""
    seed: int
    """The seed of the search's random numbers."""
    covered: float | None
    """The fraction of all its patterns that an exhaustive search has tried. It is None for other strategies."""
    proved: bool | None
    """Whether an exhaustive search has proved that no pattern scores higher. It is None for other strategies."""
    undecided: list[str] | None = field(repr=False)
    """The first thousand patterns that an exhaustive search could not score within its limits, as RLE."""
    _box: Mapping[str, int] = field(repr=False)
    _members: list[dict[str, Any]] = field(repr=False)
    _chart: str = field(repr=False)
    _home: Home = field(repr=False)
    _functions: Mapping[str, Callable[..., object]] = field(repr=False)

    @property
    def path(self) -> Path | None:
        """The run folder. It is None until `out` or `save` has named one."""
        return self._home.folder

    @functools.cached_property
    def population(self) -> list[Chromosome]:
        """The chromosomes of a classic search's last complete search generation. It is empty for other strategies."""
        chromosomes = []
        for member in self._members:
            places = _boards.places_in(member["rle"], member["x"], member["y"])
            board = _boards.centred(places, **self._box).astype(np.int64)
            chromosomes.append(Chromosome(board, member["fitness"], member["probability"], member["times_chosen"]))
        return chromosomes

    def save(self, folder: PathLike) -> Path:
        """Writes the run folder, with its report, as `out` would have, and returns its path.

        It never overwrites a file. If you resume the run afterwards, it continues in this folder.
        """
        with InPythonTerms(folder, self.path, out="folder") as messages, self._home.opened() as source:
            answer = _core.save(source, Path(folder))
            self._home.move_to(folder)
        messages.warn(answer["warnings"])
        return Path(folder)

    def resume(
        self,
        *,
        time: float | str | None = None,
        evaluations: int | None = None,
        generations: int | None = None,
        gpu: bool | None = None,
        fitness: Fitness | None = None,
        crossover: Crossover | None = None,
        mutation: Mutation | None = None,
        selection: Selection | None = None,
        on_generation: OnGeneration | None = None,
        threads: int | None = None,
        stop: threading.Event | None = None,
        quiet: bool = False,
    ) -> "Run":
        """Continues the search, as `methuselah resume` does, and returns the updated run.

        `evaluations` and `generations` are totals for the whole run, including the work already done. `gpu` switches
        the graphics card on or off. The other keywords are the same as for `search`.

        A run folder does not store the code of your functions, so after `load` you must pass them again. To check that
        a function has not changed, the search repeats some earlier calls to it, and refuses it if the answers differ.
        """
        if gpu not in (None, False, True):
            raise ValueError("gpu must be True, False or None")
        go_on = functools.partial(_core.resume, None if gpu is None else bool(gpu))
        functions = dict(self._functions)
        given = {"fitness": fitness, "crossover": crossover, "mutation": mutation, "selection": selection}
        for role, function in given.items():
            if callable(function):
                functions[role] = function
            elif function is not None:
                raise ValueError(f"a run keeps its options, so {role} may only be the function that it had")
        carried_over = {role for role, function in self._functions.items() if functions[role] is function}
        budget = {"time": time, "evaluations": evaluations, "generations": generations}
        keywords = Keywords({**budget, **functions, "on_generation": on_generation}, carried_over)
        with control(threads, quiet, stop) as how:
            return sit(go_on, keywords, self._home, how, InPythonTerms(budget, self.path))

    def __getstate__(self) -> dict[str, object]:
        """A lambda cannot be pickled, so a run in another process must be given its functions again."""
        return {**vars(self), "_functions": {}}

    def _repr_html_(self) -> str:
        effort = f"The {self.strategy} strategy tried {self.evaluations:,} candidates, with seed {self.seed}."
        if self.best is None:
            return f"<p>{effort} None of them got a score.</p>"
        outcome = f"The best score is {self.score:,}."
        if self.strategy == "classic" and self.last_gain_generation:
            outcome += f" It last improved in search generation {self.last_gain_generation:,} of {self.generations:,}."
        if self.proved:
            outcome += " The search has proved that no pattern scores higher."
        return f"<p>{effort} {outcome}</p><div>{self.best._repr_svg_()}</div><div>{self._chart}</div>"


class SearchError(ValueError):
    """A search raises this if one of your functions or the GPU fails, or if a resumed run's function has changed."""

    run: Run | None = None
    """The run so far, which can be saved or resumed. It is None if the search had not begun."""


def _read_run(description: str, home: Home, functions: Mapping[str, Callable[..., object]]) -> Run:
    fields = json.loads(description)
    top = [Find(**figures) for figures in fields.pop("top")]
    history = read_columns(fields.pop("history"), lambda name: int if name in _WHOLE_NUMBER_COLUMNS else float)
    return Run(
        best=top[0] if top else None,
        score=top[0].score if top else None,
        top=top,
        history=history,
        _box=fields.pop("box"),
        _members=fields.pop("population"),
        _chart=fields.pop("chart"),
        _home=home,
        _functions=functions,
        **fields,
    )


def _time_of_last_save(folder: Path) -> int | None:
    database = folder / _core.DATABASE
    return database.stat().st_mtime_ns if database.exists() else None


def _say_where_the_run_is(home: Home) -> None:
    if home.folder is None:
        place = "is in this error's `run` attribute. Call its `save(folder)` to keep it"
    else:
        place = f"is saved: methuselah.load({str(home.folder)!r}) opens it"
    print(f"The run so far {place}.", file=sys.stderr)


def sit(
    work: Callable[[Keywords, Path, Control], "_Answer[str]"],
    keywords: Keywords,
    home: Home,
    how: Control,
    messages: InPythonTerms,
) -> Run:
    """Starts or resumes a run, and sees that its work is not lost if Ctrl-C or a function's fault ends it."""
    functions = {role: function.code for role, function in keywords.variation.functions.items()}
    with home.opened() as folder, messages:
        earlier_save = _time_of_last_save(folder)
        try:
            answer = work(keywords, folder, how)
            doubts = keywords.variation.warnings()
        except (FunctionError, _core.GpuError) as fault:
            error = SearchError(str(fault) if isinstance(fault, FunctionError) else messages.reworded(str(fault)))
            if _time_of_last_save(folder) is not None:
                error.run = _read_run(_core.load(folder), home, functions)
            if error.run and error.run.evaluations and _time_of_last_save(folder) != earlier_save:
                _say_where_the_run_is(home)
            raise error from fault.__cause__
        except (KeyboardInterrupt, SystemExit):
            # The process may be about to end, and its memory with it.
            if _time_of_last_save(folder) != earlier_save:
                if home.folder is None:
                    home.move_to(folder)
                _say_where_the_run_is(home)
            raise
    _messages.warn(doubts)
    messages.warn(answer["warnings"])
    return _read_run(answer["result"], home, functions)


def load(folder: PathLike) -> Run:
    """Reads a run folder that Python or the command line has written. It changes nothing in the folder."""
    with InPythonTerms(folder):
        description = _core.load(Path(folder))
    return _read_run(description, Home(folder), functions={})
