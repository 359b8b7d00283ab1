"""Makes arrays of 0 and 1 from the places of live cells."""

import re
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Place: TypeAlias = tuple[int, int]
"""The x and y of a cell."""

_MOST_CELLS = 2**32


def places_in(rle: str, left: int, top: int) -> list[Place]:
    """The live cells of bare RLE, whose top-left corner is at `left` and `top`."""
    places: list[Place] = []
    x, y = left, top
    for digits, tag in re.findall(r"(\d*)([bo$])", rle):
        run = int(digits or 1)
        if tag == "$":
            x, y = left, y + run
            continue
        if tag == "o":
            places += [(column, y) for column in range(x, x + run)]
        x += run
    return places


def _board(places: list[Place], corner: Place, width: int, height: int) -> NDArray[np.uint8]:
    if width * height > _MOST_CELLS:
        raise ValueError(f"the cells span {width} by {height} cells, which is too large for an array")
    columns, rows = (np.array(places, np.int64).reshape(-1, 2) - corner).T
    board = np.zeros((height, width), np.uint8)
    board[rows, columns] = 1
    return board


def centred(places: list[Place], width: int, height: int) -> NDArray[np.uint8]:
    """A board whose middle is the origin, as a grid's is, and a search's box's."""
    return _board(places, (-(width // 2), -(height // 2)), width, height)


def bounding_box(places: list[Place]) -> NDArray[np.uint8]:
    if not places:
        return np.zeros((0, 0), np.uint8)
    xs, ys = zip(*places, strict=True)
    left, top = min(xs), min(ys)
    return _board(places, (left, top), max(xs) - left + 1, max(ys) - top + 1)
