"""What the benchmarks share."""

import statistics
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(label: str, ratios: list[float]) -> None:
    print(f"{label}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


def plain_populations(board: NDArray[np.uint8]) -> list[int]:
    """From generation 0 to the first that recurs, between walls, as a student would write it."""
    seen: dict[bytes, int] = {}
    populations = []
    while board.tobytes() not in seen:
        seen[board.tobytes()] = len(seen)
        populations.append(np.count_nonzero(board))
        padded, (height, width) = np.pad(board, 1), board.shape
        block = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
        board = ((block == 3) | ((block == 4) & (board == 1))).astype(np.uint8)
    return [int(cells) for cells in populations[: seen[board.tobytes()] + 1]]
