"""The rate of measure_many, against `measure --lines` and a plain NumPy simulator. Give it the program's path."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import methuselah

ROUNDS = 7


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(label: str, ratio: Callable[[], float]) -> None:
    ratios = [ratio() for _ in range(ROUNDS)]
    print(f"{label}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


def plain_lifespan(board: NDArray[np.uint8]) -> int:
    """Between walls, as a student would write it."""
    seen: dict[bytes, int] = {}
    while board.tobytes() not in seen:
        seen[board.tobytes()] = len(seen)
        padded, (height, width) = np.pad(board, 1), board.shape
        block = np.sum([padded[y : y + height, x : x + width] for y in range(3) for x in range(3)], axis=0)
        board = ((block == 3) | ((block == 4) & (board == 1))).astype(np.uint8)
    return seen[board.tobytes()]


def against_lines(program: str) -> None:
    soups = np.random.default_rng(1).integers(0, 2, (20_000, 16, 16))
    with tempfile.TemporaryDirectory() as folder:
        lines = Path(folder, "soups.txt")
        lines.write_text("\n".join(methuselah.measure_many(soups)["rle"]))
        command = [program, "measure", "--json", "--lines", str(lines)]

        def ratio() -> float:
            theirs = seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
            return theirs / seconds(lambda: methuselah.measure_many(soups))

        report("measure_many over measure --lines, on all cores", ratio)


def against_numpy() -> None:
    boards = np.zeros((50, 60, 80), np.uint8)
    boards[:, 27:34, 37:44] = np.random.default_rng(1).integers(0, 2, (50, 7, 7))
    assert list(methuselah.measure_many(boards, "walls:80x60")["lifespan"]) == [*map(plain_lifespan, boards)]

    def ratio() -> float:
        theirs = seconds(lambda: [*map(plain_lifespan, boards)])
        return theirs / seconds(lambda: methuselah.measure_many(boards, "walls:80x60", threads=1))

    report("measure_many over plain NumPy, on one thread", ratio)


against_lines(sys.argv[1])
against_numpy()
