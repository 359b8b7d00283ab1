import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

_Given: TypeAlias = tuple[bytes, int] | str | Path
_Conditions: TypeAlias = tuple[str | None, str | None, int | None]

VERSION: str

def measure(given: _Given, conditions: _Conditions) -> tuple[str, list[str]]: ...
def measure_many(
    patterns: Sequence[_Given], conditions: _Conditions, threads: int | None
) -> tuple[dict[str, bytes | list[str | None]], list[str]]: ...
def stills(given: _Given, conditions: _Conditions) -> str: ...
def search(
    options: Sequence[str],
    starts: Sequence[str | Path],
    folder: Path,
    threads: int | None,
    stop: threading.Event | None,
) -> tuple[str, list[str]]: ...
