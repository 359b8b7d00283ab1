"""What all the benchmarks share: where things are, how much work to do, and how to run the program."""

import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
KEPT = TARGET / "benches"
"""The folder for whatever outlasts a benchmark."""
BUILD = KEPT / "build"
"""A copy of the program and of the Python package, which later builds leave alone."""
PROGRAM = Path(os.environ.get("METHUSELAH", BUILD / "methuselah")).resolve()

FIRST_SEED = 11
"""No search was tuned on this seed or on the next few."""

R_PENTOMINO = "b2o$2o$bo!"
LIDKA = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"
SOUP_52513M = (
    "3o2b2obob2ob3o$2obob3o4bobo$bo2bo2bobob3obo$2bo2b2o3bo2bo$2bo5bobo3b2o$o4b2o3b3obo$3b2o2bo2bobo2bo$"
    "2b4obo2bob2o$2ob2o2b2o5b2o$ob4obo4b3o$o3b4o2b3o$b10o2b3o$2o3bob3obob3o$b2ob6o3bobo$obo5b4obo$3obobob2o5bo!"
)

Summary = dict[str, Any]
"""What `search --json` prints."""


@dataclass(frozen=True)
class Effort:
    """How much work the benchmarks do."""

    is_quick: bool
    """A quick run only shows that the benchmarks work. Its figures mean nothing."""
    cores: int = 1
    """How many of the searches that count CPU time may run at once."""

    def seeds(self, count: int = 5) -> range:
        return range(FIRST_SEED, FIRST_SEED + (1 if self.is_quick else count))

    def seconds(self, usual: float) -> float:
        return max(0.15, usual / 100) if self.is_quick else usual

    def count(self, usual: int) -> int:
        return max(2, usual // 100) if self.is_quick else usual


def program(words: str) -> list[str]:
    """The program's command line, for arguments that have no spaces in them."""
    return [str(PROGRAM), *words.split()]


def run(command: list[str], folder: Path = ROOT, variables: Mapping[str, str] | None = None) -> str:
    """Runs a command in a folder, and returns its output. It fails if the command does."""
    environment = {**os.environ, **(variables or {})}
    ended = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if ended.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} failed:\n{ended.stderr}")
    return ended.stdout


def search(options: str, variables: Mapping[str, str] | None = None) -> Summary:
    """Runs a search, and throws its run folder away."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*program(f"search --json --quiet {options} --out"), folder]
        return dict(json.loads(run(command, variables=variables)))


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    """The time that a call takes, by the clock."""
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def soups(side: int, count: int) -> str:
    """Square random patterns in which each cell is alive with a chance of one half, as a line of RLE for each."""
    rng = random.Random(FIRST_SEED)
    lines = []
    for _ in range(count):
        rows = ["".join(rng.choices("bo", k=side)) for _ in range(side)]
        lines.append("$".join(rows) + "!\n")
    return "".join(lines)
