"""What callers give, in the forms that the compiled part takes."""

import operator
import os
import re
import warnings
from pathlib import Path
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray


@runtime_checkable
class _Measured(Protocol):
    def to_rle(self) -> str: ...


PatternLike: TypeAlias = str | os.PathLike[str] | ArrayLike | _Measured
Given: TypeAlias = tuple[bytes, int] | str | Path

_FILE_NAME = re.compile(r"[^\n$!=\[]*(\.[a-np-z]\w*|[/\\][^\n$!=\[]*)")
_MAX_WARNINGS = 10


def cells(values: object, dimensions: int) -> NDArray[np.bool_]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError("the rows of an array must be equally long") from None
    if array.ndim != dimensions:
        flat = "; reshape a flat chromosome into its rows first" if array.ndim == dimensions - 1 > 0 else ""
        raise ValueError(f"a pattern is RLE, a path or a 2-D array, and this has the shape {array.shape}{flat}")
    if array.dtype.kind not in "biufO":
        raise ValueError(f"a cell must be 0 or 1, and this array holds {array.dtype}")
    alive: NDArray[np.bool_] = array == 1
    if (alive != array).any():
        place = tuple(int(index) for index in np.argwhere(alive != array)[0])
        raise ValueError(f"a cell must be 0 or 1, and the one at {place} is {array[place]}")
    return alive


def given(pattern: PatternLike) -> Given:
    if isinstance(pattern, str):
        is_path = "$" not in pattern and (_FILE_NAME.fullmatch(pattern) or os.path.exists(pattern))
        return Path(pattern) if is_path else pattern
    if isinstance(pattern, os.PathLike):
        return Path(pattern)
    if not isinstance(pattern, list | np.ndarray) and isinstance(pattern, _Measured):
        return pattern.to_rle()
    board = cells(pattern, 2)
    return board.tobytes(), board.shape[1]


def count(name: str, value: int | None) -> int | None:
    try:
        if value is None or 0 <= operator.index(value) < 2**63:
            return value
    except TypeError:
        pass
    raise ValueError(f"{name} must be a whole number from 0, and is {value!r}")


def conditions(
    rule: str | None, universe: str | None, max_generations: int | None
) -> tuple[str | None, str | None, int | None]:
    rule, universe = (None if law is None else str(law) for law in (rule, universe))
    return rule, universe, count("max_generations", max_generations)


def warn(messages: list[str], depth: int = 1) -> None:
    """The user's own code is `depth` calls above the caller."""
    for message in messages[:_MAX_WARNINGS]:
        warnings.warn(message, stacklevel=2 + depth)
