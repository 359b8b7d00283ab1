"""How long each command takes on a small input and on a large one, and how soon a report opens."""

import functools
import json
import shutil
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import FIRST_SEED, PROGRAM, R_PENTOMINO, SOUP_52513M, Effort, program, run, search, seconds_of, soups
from tables import duration, median, rounded, table

_ROUNDS = 3
_TEXTBOOK = f"--strategy classic --universe walls:80x60 --box 7 --population 100 --seed {FIRST_SEED}"
_HUNT_CANDIDATES = 10_000_000

_SMALL_RUN = "The small run"
_LARGE_RUN = "The large run"


@dataclass(frozen=True)
class Case:
    words: str
    """The command, in which the inputs have the names that `inputs` gives them."""
    shown_as: str
    input: str


@functools.cache
def inputs(effort: Effort) -> tempfile.TemporaryDirectory[str]:
    """A folder with the patterns and runs that are timed. It is made once, and is removed when Python exits."""
    kept = tempfile.TemporaryDirectory()
    folder = Path(kept.name)
    (folder / "r.rle").write_text(R_PENTOMINO)
    (folder / "long.rle").write_text(SOUP_52513M)
    (folder / "wide.rle").write_text(soups(effort.count(1000), 1))
    (folder / "soups.txt").write_text(soups(16, effort.count(10_000)))
    run(program(f"search {_TEXTBOOK} --generations {effort.count(100)} --out small"), folder)
    hunt = f"--objective lifespan --box 64 --seed {FIRST_SEED} --evaluations {effort.count(_HUNT_CANDIDATES)}"
    run(program(f"search {hunt} --out large"), folder)
    return kept


def _cases(effort: Effort) -> list[Case]:
    generations = effort.count(100)
    one_more = effort.count(_HUNT_CANDIDATES) + 1
    wide = "A 1000×1000 soup"
    many = "10,000 soups of 16×16"
    stills = "`render`, three stills in a PNG"
    compare = f"compare {_TEXTBOOK} --vary mutation=0.005,0.02,0.1 --repeats {effort.count(10)} --out out"
    exhaustive = f"search --strategy exhaustive --objective lifespan --box {4 if effort.is_quick else 5} --out out"
    return [
        Case("measure r.rle", "`measure`", "The R-pentomino"),
        Case("measure long.rle", "`measure`", "52513M"),
        Case("measure wide.rle", "`measure`", wide),
        Case("measure soups.txt --csv", "`measure --csv`", many),
        Case("measure soups.txt --csv --census", "`measure --csv --census`", many),
        Case("convert r.rle --to cells", "`convert --to cells`", "The R-pentomino"),
        Case("convert wide.rle --to cells", "`convert --to cells`", wide),
        Case("render r.rle --at start,peak,end --out out.png", stills, "The R-pentomino"),
        Case("render wide.rle --at start,peak,end --out out.png", stills, wide),
        Case("render r.rle --out out.gif", "`render`, a GIF", "The R-pentomino"),
        Case("render long.rle --out out.gif", "`render`, a GIF", "52513M"),
        Case("render wide.rle --out out.gif", "`render`, a GIF", wide),
        Case(f"search {_TEXTBOOK} --generations {generations} --out out", "`search`", _SMALL_RUN),
        Case(exhaustive, "`search --strategy exhaustive`", "Every pattern in a 5×5 box"),
        Case(f"{compare} --generations 5", "`compare`", "30 searches like the small run, of 5 search generations"),
        Case(f"{compare} --generations {generations}", "`compare`", "30 searches like the small run"),
        Case("report small", "`report`", _SMALL_RUN),
        Case("report large", "`report`", _LARGE_RUN),
        Case(f"resume small --generations {generations + 1}", "`resume`, for one search generation", _SMALL_RUN),
        Case(f"resume large --evaluations {one_more}", "`resume`, for one candidate", _LARGE_RUN),
    ]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def _cost(case: Case, originals: Path) -> Cost:
    """Runs a command on fresh copies of its inputs, since some commands change them."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for original in originals.iterdir():
            if original.name in case.words.split():
                copy = shutil.copytree if original.is_dir() else shutil.copy
                copy(original, folder / original.name)
        # GNU time starts the command, because a child of Python would be charged with Python's memory.
        command = ["time", "--format=%U %S %M", "--output=usage.txt", *program(case.words)]
        seconds = seconds_of(run, command, folder)
        user, system, kibibytes = map(float, (folder / "usage.txt").read_text().split())
    return Cost(seconds, cpu_seconds=user + system, megabytes=kibibytes * 1024 / 1e6)


def commands(effort: Effort) -> str:
    rows = []
    for case in _cases(effort):
        costs = [_cost(case, Path(inputs(effort).name)) for _ in effort.seeds(_ROUNDS)]
        seconds = duration(statistics.median(cost.seconds for cost in costs))
        cpu_seconds = statistics.median(cost.cpu_seconds for cost in costs)
        # GNU time counts in hundredths of a second.
        cpu_time = duration(round(cpu_seconds, 2)) if cpu_seconds else "under 10 ms"
        memory = f"{median(round(cost.megabytes) for cost in costs)} MB"
        rows.append([case.shown_as, case.input, seconds, cpu_time, memory])
    return table(["Command", "Input", "Time", "CPU time", "Peak memory"], rows)


def report(effort: Effort) -> str:
    rows = []
    for label, name in [(_SMALL_RUN, "small"), (_LARGE_RUN, "large")]:
        folder = Path(inputs(effort).name, name)
        command = ["node", "browser-tests/playback.bench.mjs", str(folder)]
        visits = [json.loads(run(command, variables={"METHUSELAH": str(PROGRAM)})) for _ in effort.seeds(_ROUNDS)]
        size = f"{(folder / 'report.html').stat().st_size / 1e6:.1f} MB"
        row = [label, size, rounded(visits[0]["generations"])]
        for figure in ["toOpen", "toEnd", "usualJump", "slowestJump"]:
            row.append(duration(statistics.median(visit[figure] for visit in visits) / 1000))
        rows.append(row)
    heads = ["Report of", "Size", "Generations", "Opening", "Jump to the end", "Median jump", "Slowest jump"]
    return table(heads, rows)


def deadlines(effort: Effort) -> str:
    """How late a search exits whose candidates, starting patterns or report could take minutes."""
    gun = "crates/methuselah-cli/tests/data/patterns/gun-far-eater.rle"
    rows = []
    for options in [
        "--rule B35678/S5678 --box 200",
        "--rule B34/S34 --universe torus:1024x1024",
        "--rule B2/S --universe torus:4096x4096 --box 512",
        "--box 512",
        "--box 512 --strategy classic",
        "--box 512 --universe torus:4096x4096 --strategy random",
        f"--from {gun}",
    ]:
        allowed = effort.seconds(1)
        timed = f"{options} --threads 1 --time {allowed}"
        delays = [seconds_of(search, f"{timed} --seed {seed}") - allowed for seed in effort.seeds(2)]
        rows.append([f"`{options.replace(gun, Path(gun).name)}`", duration(max(delays))])
    return table(["Options", "Longest delay"], rows)
