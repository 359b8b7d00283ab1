"""How long Python's calls take."""

import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from commands import inputs
from common import BUILD, FIRST_SEED, R_PENTOMINO, SOUP_52513M, Effort, seconds_of
from numpy.typing import NDArray
from tables import duration, table

_WALLS = "walls:80x60"


def _plain_lifespan(box: NDArray[np.int64]) -> int:
    """The lifespan of a 7×7 box in the middle of `_WALLS`, as a student would work it out."""
    height = 60
    width = 80
    board = np.zeros((height, width), np.uint8)
    board[27:34, 37:44] = box
    first_seen: dict[bytes, int] = {}
    while board.tobytes() not in first_seen:
        first_seen[board.tobytes()] = len(first_seen)
        padded = np.pad(board, 1)
        # Each cell's count takes in the cell itself.
        block = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
        board = ((block == 3) | ((block == 4) & (board == 1))).astype(np.uint8)
    return first_seen[board.tobytes()]


def _uniform(first: NDArray[np.int64], second: NDArray[np.int64], rng: np.random.Generator) -> NDArray[np.int64]:
    return np.where(rng.random(first.shape) < 0.5, first, second)


def _calls(effort: Effort) -> dict[str, Callable[[], object]]:
    # The package is that of the benchmarks' own build, which may have been made only a moment ago.
    sys.path.insert(0, str(BUILD / "python"))
    import methuselah

    rng = np.random.default_rng(FIRST_SEED)
    boxes = rng.integers(0, 2, (effort.count(200), 7, 7))
    soups = rng.integers(0, 2, (effort.count(10_000), 16, 16))
    assert list(methuselah.measure_many(boxes, _WALLS)["lifespan"]) == [_plain_lifespan(box) for box in boxes]
    short_life = methuselah.measure(R_PENTOMINO)
    large_run = Path(inputs(effort).name, "large")

    def textbook(**functions: Any) -> object:
        problem: dict[str, Any] = {"strategy": "classic", "universe": _WALLS, "box": 7, "population": 100}
        return methuselah.search(**problem, generations=effort.count(100), seed=FIRST_SEED, quiet=True, **functions)

    def populations_one_by_one() -> object:
        life = methuselah.measure(SOUP_52513M)
        return [life.cells_at(generation) for generation in range(effort.count(10_000))]

    return {
        "200 soups of 7×7 between walls, with a plain NumPy simulator": lambda: [*map(_plain_lifespan, boxes)],
        "The same soups, with `measure` in a loop": lambda: [methuselah.measure(box, _WALLS) for box in boxes],
        "The same soups, with `measure_many`": lambda: methuselah.measure_many(boxes, _WALLS),
        "10,000 soups of 16×16, with `measure_many`": lambda: methuselah.measure_many(soups, quiet=True),
        "`life.at(n)` for each of the R-pentomino's 1,103 generations": lambda: [*map(short_life.at, range(1103))],
        "`life.cells_at(n)` for the first 10,000 generations of 52513M": populations_one_by_one,
        "`search`, for the small run": textbook,
        "The same, with a crossover and a fitness written in Python": lambda: textbook(
            crossover=_uniform, fitness=lambda life: life.total_cells
        ),
        "`load`, for the large run": lambda: methuselah.load(large_run),
    }


def python(effort: Effort) -> str:
    rows = []
    for label, call in _calls(effort).items():
        times = [seconds_of(call) for _ in effort.seeds(3)]
        rows.append([label, duration(statistics.median(times))])
    return table(["Work", "Time"], rows)
