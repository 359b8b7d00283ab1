"""Searches for long-lived patterns."""

import threading
from collections.abc import Sequence

from . import _core
from ._functions import Crossover, Fitness, Mutation, OnGeneration, Selection
from ._home import Home
from ._input import PathLike, PatternLike
from ._keywords import Keywords
from ._messages import InPythonTerms
from ._progress import control
from ._runs import Run, sit


def search(
    *,
    strategy: str | None = None,
    objective: str | None = None,
    fitness: str | Fitness | None = None,
    box: int | tuple[int, int] | str | None = None,
    max_cells: int | None = None,
    max_mcps: int | None = None,
    symmetry: str | None = None,
    universe: str | None = None,
    rule: str | None = None,
    from_: PatternLike | Sequence[PatternLike] | None = None,
    descendants_only: bool = False,
    known: PathLike | Sequence[PathLike] | None = None,
    only_new: bool = False,
    allow_known: bool = False,
    density: float | None = None,
    population: int | None = None,
    mutation: float | Mutation | None = None,
    crossover: float | str | Crossover | None = None,
    crossover_rate: float | None = None,
    selection: str | Selection | None = None,
    tournament_size: int | None = None,
    truncation: float | None = None,
    elite: int | None = None,
    log_population: bool = False,
    without: str | Sequence[str] | None = None,
    gpu: bool = False,
    patience: int | None = None,
    max_generations: int | None = None,
    time: float | str | None = None,
    evaluations: int | None = None,
    generations: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    stop: threading.Event | None = None,
    on_generation: OnGeneration | None = None,
    quiet: bool = False,
) -> Run:
    """Searches for patterns with a high score, as `methuselah search` does, and with the same results.

    For example, `search(objective="lifespan", time=10).best` is the longest-lived pattern found in ten seconds.

    Each keyword matches the command's option of the same name, which `methuselah search --help` explains. By default,
    the search maximises total cells for 30 seconds, with patterns that start in a 16 by 16 box on the plane.

    With the classic strategy, `fitness`, `crossover`, `mutation` and `selection` can be your own functions. A board is
    then an array of 0 and 1 with the shape of the box. Draw all random numbers from `rng`, a NumPy generator, so that
    the seed repeats the run.

    Args:
        strategy: "evolve" (this program's own genetic algorithm), "classic" (the textbook one), "random" or
            "exhaustive". The default is classic if you give `population`, a function or another keyword of the classic
            strategy. Otherwise it is evolve.
        objective: The score to maximise: "total-cells", "lifespan", "peak-cells", "final-cells" or "diehard".
        fitness: A formula to maximise instead, such as "lifespan / initial_cells". It can use the numeric fields of
            `Measurement`, and cells_at(N), which is the number of live cells in generation N. Or give a function
            `f(life)` that takes a `Measurement`, and returns its score, or None if the pattern should get no score.
        box: The size of the box that every candidate starts in: one side, or a pair (width, height).
        from_: A pattern to start from, in any form that `measure` takes, or a list of patterns.
        known: The paths of pattern files, folders and runs that you already know.
        only_new: Whether to give no score to a pattern that ends in the same way as a famous or a `known` one.
        allow_known: Whether to switch off the `only_new` that a run in `from_` would otherwise pass on.
        population: The size of the search's population. For classic, it is the number of chromosomes, by default 200.
        mutation: The chance that each cell of a child flips, or a function `f(board, rng)` that returns a board.
        crossover: The chance that each cell of a child comes from its second parent, which is uniform crossover. Or
            give "one-point", "two-point" or "block", or a function `f(first, second, rng)` that returns a child.
        crossover_rate: The chance that a pair of parents is crossed at all, by default 1. If the pair is not crossed,
            the child is a mutated copy of its first parent.
        selection: "roulette", "rank", "tournament" or "truncation". Or give a function `f(fitnesses)` that returns
            each chromosome's probability of being drawn as a parent.
        gpu: Whether a graphics card picks out the candidates that are worth measuring. This works with evolve and
            random, in searches for long lives on the plane.
        max_generations: The generation of Life at which to give up on a candidate, by default 500,000.
        time: A time limit, in seconds or as text such as "20m". The search stops at the first limit that it reaches.
        evaluations: A limit on the number of candidates to try.
        generations: A limit on the number of search generations, which are rounds of candidates.
        seed: The seed of the random numbers. The same seed, options and `evaluations` or `generations` repeat a run.
        out: A folder in which to save the run and its report. Without it, `run.save(folder)` can write one later.
        stop: An event that another thread can set to end the search, which then returns what it has found. Use it for
            a search outside the main thread, which Ctrl-C does not reach.
        on_generation: A function `f(row)` that is called with each new row of the history. If it returns True, the
            search ends.
        quiet: Whether to hide the line that shows the progress of a long search.

    Raises:
        SearchError: One of your functions has failed, or the GPU has. The error's `run` is the run so far.
    """
    # A debugger adds to the dict that `locals` returns, so that is copied at once.
    keywords = locals().copy()
    for of_this_call in ("threads", "out", "stop", "quiet"):
        del keywords[of_this_call]
    with control(threads, quiet, stop) as how:
        return sit(_core.search, Keywords(keywords), Home(out), how, InPythonTerms(keywords, out))
