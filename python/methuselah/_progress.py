"""A line that says how a long call is getting on, on a terminal or in a notebook."""

import contextlib
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from . import _input

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN = 0.25


def _notebook_display() -> Any:
    """IPython's `display`, if this is its kernel."""
    ipython = sys.modules.get("IPython")
    return sys.modules["IPython.display"].display if ipython and hasattr(ipython.get_ipython(), "kernel") else None


class _Line:
    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._display = _notebook_display()
        self._output: Any = None
        self._width = 0

    def __call__(self, text: str) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _SECONDS_BETWEEN
        if self._output:
            self._output.update({"text/plain": text}, raw=True)
        elif self._display:
            self._output = self._display({"text/plain": text}, raw=True, display_id=True)
        elif sys.stderr and sys.stderr.isatty():
            text = text[: shutil.get_terminal_size().columns - 1]
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(text)

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)


@dataclass
class Control:
    """How the compiled part is to run a call."""

    threads: int | None
    stop: threading.Event | None
    show: _Line | None


@contextlib.contextmanager
def control(threads: int | None, quiet: bool, stop: threading.Event | None = None) -> Iterator[Control]:
    line = _Line()
    try:
        yield Control(_input.count("threads", threads), stop, None if quiet else line)
    finally:
        line.clear()
