"""A search's keywords, in the form that the compiled part takes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from . import _input
from ._variation import Variation

_SWITCHES = ("descendants_only", "only_new", "log_population")


def _as_options(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if name in _SWITCHES:
        if isinstance(value, str) or value not in (0, 1):
            raise ValueError(f"{name} must be True or False")
        return [flag] if value else []
    if name == "box" and isinstance(value, tuple | list):
        return [f"{flag}={'x'.join(map(str, value))}"]
    if name in ("without", "known") and isinstance(value, tuple | list):
        return [f"{flag}={one}" for one in value]
    return [f"{flag}={int(value) if isinstance(value, float) and value.is_integer() else value}"]


def _starting_patterns(patterns: object) -> list[str | Path]:
    def start(pattern: Any) -> str | Path:
        given = _input.given(pattern)
        if not isinstance(given, tuple):
            return given
        cells, width = given[0].translate(bytes.maketrans(b"\0\1", b"bo")).decode(), max(given[1], 1)
        return "$".join(cells[row : row + width] for row in range(0, len(cells), width)) + "!"

    if patterns is None:
        return []
    if isinstance(patterns, np.ndarray) and patterns.ndim == 3:
        return [start(board) for board in patterns]
    # A list of flat lists is one array.
    if isinstance(patterns, list | tuple) and not (patterns and np.asarray(patterns[0], dtype=object).ndim == 1):
        return [start(pattern) for pattern in patterns]
    return [start(patterns)]


class Keywords:
    def __init__(self, keywords: Mapping[str, Any]) -> None:
        self.variation = Variation(keywords)
        self.starts = _starting_patterns(keywords.get("from_"))
        others = {"from_", "on_generation", *self.variation.functions}
        given = [(name, value) for name, value in keywords.items() if value is not None and value is not False]
        self.options = [option for name, value in given if name not in others for option in _as_options(name, value)]
