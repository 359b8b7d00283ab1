"""Follows a search by its CPU time, which other work on the machine hardly changes."""

import math
import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from common import program

_NEW_BEST = re.compile(r"new best \D*(\d[\d,]*)", re.IGNORECASE)
_SECONDS_BETWEEN_LOOKS = 0.02


class Rise(NamedTuple):
    """A figure has reached a new value, after so many seconds of CPU time."""

    seconds: float
    value: float


def value_after(rises: list[Rise], seconds: float) -> float:
    return max((rise.value for rise in rises if rise.seconds <= seconds), default=0)


@dataclass
class Curve:
    """The course of one search."""

    seconds: float = 0
    """The CPU time that the search has had."""
    scores: list[Rise] = field(default_factory=list)
    """The best score."""
    megabytes: list[Rise] = field(default_factory=list)
    """The most memory that the search has held."""

    def best(self) -> float:
        return value_after(self.scores, self.seconds)


def _cpu_seconds(process: int) -> float:
    # The fields are counted from the end of the program's name, which is in brackets and may hold spaces.
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    user_ticks = int(fields[11])
    system_ticks = int(fields[12])
    return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")


def _peak_megabytes(process: int) -> int | None:
    """There is no figure once the process has ended."""
    found = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())
    return round(int(found[1]) * 1024 / 1e6) if found else None


def _read_log(log: IO[str], process: int, curve: Curve, other_lines: list[str]) -> None:
    for line in log:
        if found := _NEW_BEST.search(line):
            curve.scores.append(Rise(_cpu_seconds(process), int(found[1].replace(",", ""))))
        else:
            other_lines.append(line)


def follow(
    options: str,
    folder: Path,
    seconds: float,
    enough: float = math.inf,
    on_look: Callable[[Curve], None] = lambda _: None,
    threads: int = 1,
) -> Curve:
    """Runs a search in `folder` until it has had `seconds` of CPU time, or until its score is `enough`.

    `on_look` is shown the curve many times a second.
    """
    command = [*program(f"search {options} --threads {threads} --time 365d --out"), str(folder)]
    search = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    curve = Curve()
    other_lines: list[str] = []
    reader = threading.Thread(target=_read_log, args=(search.stderr, search.pid, curve, other_lines))
    reader.start()
    try:
        while curve.seconds < seconds and curve.best() < enough:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            curve.seconds = _cpu_seconds(search.pid)
            megabytes = _peak_megabytes(search.pid)
            if megabytes is None:
                break
            if not curve.megabytes or megabytes > curve.megabytes[-1].value:
                curve.megabytes.append(Rise(curve.seconds, megabytes))
            on_look(curve)
    finally:
        # This signal makes the search save itself. The process is not waited for until its log has ended, because
        # waiting takes its CPU time out of /proc.
        os.kill(search.pid, signal.SIGTERM)
        reader.join()
        status = search.wait()
    is_cut_short = curve.seconds < seconds and curve.best() < enough
    if is_cut_short and status != 0:
        raise RuntimeError(f"search {options} failed:\n{''.join(other_lines[-5:])}")
    return curve
