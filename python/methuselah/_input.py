"""Checks what callers give, and puts it in the forms that the compiled part takes."""

import operator
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray


@runtime_checkable
class _Measured(Protocol):
    def to_rle(self) -> str: ...


@dataclass
class Cells:
    cells: bytes
    """A byte of 0 or 1 for each cell, row after row."""
    width: int


PathLike: TypeAlias = str | os.PathLike[str]
PatternLike: TypeAlias = PathLike | ArrayLike | _Measured
Given: TypeAlias = Cells | str | Path

# A text with none of the signs of a pattern, and with a file's ending or a slash. No ending begins with "o", so
# that a row of cells such as ".o." is not taken for a file.
_FILE_NAME = re.compile(r"[^\n$!=\[]*(\.[a-np-z]\w*|[/\\][^\n$!=\[]*)")
_NUMERIC_KINDS = "biufO"


def alive(values: object, dimensions: int) -> NDArray[np.bool_]:
    """Which cells of an array of 0 and 1 are alive. It raises if the values are anything else."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError("the rows of an array must be equally long") from None
    if array.ndim != dimensions:
        advice = "; reshape a flat chromosome into its rows first" if array.ndim == dimensions - 1 else ""
        raise ValueError(f"a pattern is RLE, a path or a 2-D array, and this has the shape {array.shape}{advice}")
    if array.dtype.kind not in _NUMERIC_KINDS:
        raise ValueError(f"a cell must be 0 or 1, and this array holds {array.dtype}")
    is_alive: NDArray[np.bool_] = array == 1
    is_neither = is_alive != array
    if is_neither.any():
        place = tuple(int(index) for index in np.argwhere(is_neither)[0])
        raise ValueError(f"a cell must be 0 or 1, and the one at {place} is {array[place]}")
    return is_alive


def _is_path(text: str) -> bool:
    return "$" not in text and bool(_FILE_NAME.fullmatch(text) or os.path.exists(text))


def given(pattern: PatternLike) -> Given:
    if isinstance(pattern, str):
        return Path(pattern) if _is_path(pattern) else pattern
    if isinstance(pattern, os.PathLike):
        return Path(pattern)
    # The check against a protocol is slow, so the usual kinds of array are spared it.
    if not isinstance(pattern, list | np.ndarray) and isinstance(pattern, _Measured):
        return pattern.to_rle()
    board = alive(pattern, 2)
    return Cells(board.tobytes(), width=board.shape[1])


def count(name: str, value: int) -> int:
    """Raises unless the value of the keyword `name` is a whole number that the compiled part can hold."""
    try:
        if 0 <= operator.index(value) < 2**63:
            return operator.index(value)
    except TypeError:
        pass
    raise ValueError(f"{name} must be a whole number, 0 or more, but it is {value!r}")


class Conditions:
    """What the user has chosen for a measurement. Each is None if the default is to hold."""

    def __init__(self, rule: str | None, universe: str | None, max_generations: int | None) -> None:
        self.rule = None if rule is None else str(rule)
        self.universe = None if universe is None else str(universe)
        self.max_generations = None if max_generations is None else count("max_generations", max_generations)
