"""What a search finds in a given CPU time. These figures stay valid beside other work on the machine."""

import csv
import math
import statistics
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import LIDKA, ROOT, Effort
from curves import Curve, follow, value_after
from tables import median, spread, table

_PAIRED_SECONDS = 5
"""Each strategy has this long in the tables that set `evolve` against `random`."""
_MOST_SECONDS_TO_A_TARGET = 30


@dataclass(frozen=True)
class Trial:
    options: str
    seconds: float
    enough: float = math.inf
    """The search ends early once it has this score."""
    start: str | None = None
    """The RLE of a pattern to start from."""

    def run(self) -> Curve:
        with tempfile.TemporaryDirectory() as folder:
            options = self.options
            if self.start:
                Path(folder, "start.rle").write_text(self.start)
                options += f" --from {folder}/start.rle"
            return follow(options, Path(folder, "run"), self.seconds, self.enough)


def _run_all(effort: Effort, groups: Iterable[list[Trial]]) -> list[list[Curve]]:
    """Runs all the trials on the cores that are allowed, and returns their curves in the same groups."""
    pool = ThreadPoolExecutor(effort.cores)
    try:
        running = [[pool.submit(trial.run) for trial in group] for group in groups]
        return [[search.result() for search in group] for group in running]
    finally:
        pool.shutdown(cancel_futures=True)


def _seeded(
    effort: Effort, options: str, seconds: float, enough: float = math.inf, start: str | None = None
) -> list[Trial]:
    return [Trial(f"{options} --seed {seed}", effort.seconds(seconds), enough, start) for seed in effort.seeds()]


def _scores(curves: list[Curve], seconds: float) -> list[float]:
    return [value_after(curve.scores, seconds) for curve in curves]


def long_lives(effort: Effort) -> str:
    """No budget steers a search, so one search gives the scores for all the shorter times too."""
    sides = [16, 32, 64]
    marks = [1, _PAIRED_SECONDS, 20, 60]
    groups = []
    for side in sides:
        problem = f"--objective lifespan --box {side}"
        groups.append(_seeded(effort, f"{problem} --strategy evolve", marks[-1]))
        groups.append(_seeded(effort, f"{problem} --strategy random", _PAIRED_SECONDS))
    curves = _run_all(effort, groups)
    of_evolve = curves[0::2]
    of_random = curves[1::2]

    def row(label: str, of_each_box: list[list[Curve]], seconds: float) -> list[str]:
        return [label, *(spread(_scores(of_box, effort.seconds(seconds))) for of_box in of_each_box)]

    rows = [row(f"`random`, {_PAIRED_SECONDS} s", of_random, _PAIRED_SECONDS)]
    rows += [row(f"`evolve`, {seconds} s", of_evolve, seconds) for seconds in marks]
    memory = [f"{median(curve.megabytes[-1].value for curve in of_box)} MB" for of_box in of_evolve]
    rows.append([f"Peak memory of `evolve` in {marks[-1]} s", *memory])
    return table(["Strategy and CPU time", *(f"{side}×{side} box" for side in sides)], rows)


def _against_random(effort: Effort, problems: list[str]) -> str:
    groups = []
    for problem in problems:
        for strategy in ["evolve", "random"]:
            groups.append(_seeded(effort, f"{problem} --strategy {strategy}", _PAIRED_SECONDS))
    scores = [_scores(curves, effort.seconds(_PAIRED_SECONDS)) for curves in _run_all(effort, groups)]
    rows = []
    for problem, evolve, random in zip(problems, scores[0::2], scores[1::2], strict=True):
        of_random = statistics.median(random)
        ratio = f"{statistics.median(evolve) / of_random:.1f}" if of_random else "-"
        rows.append([f"`{problem}`", spread(evolve), spread(random), ratio])
    return table(["Options", "Best score of `evolve`", "Best score of `random`", "Ratio of the medians"], rows)


def other_problems(effort: Effort) -> str:
    problems = [
        "--objective lifespan --box 8",
        "--objective diehard --box 16",
        "--objective diehard --box 32",
        "--objective total-cells --box 7 --universe walls:80x60",
        "--objective total-cells --box 16 --universe walls:80x60",
        "--objective lifespan --box 32 --rule HighLife",
        "--objective lifespan --box 32 --rule tlife",
    ]
    return _against_random(effort, problems)


def symmetric(effort: Effort) -> str:
    problems = [
        "--objective lifespan --box 16 --symmetry C2_4",
        "--objective lifespan --box 16 --symmetry D2_+2",
        "--objective lifespan --box 32 --symmetry C2_4",
        "--objective lifespan --box 32 --symmetry D2_+2",
        "--objective lifespan --box 32 --symmetry C4_4",
        "--objective lifespan --box 32 --symmetry D8_4",
    ]
    return _against_random(effort, problems)


def _packing_trials(effort: Effort) -> list[Trial]:
    """One search from each of our long lives that sticks out of a box of 16, and is known to have a form that fits."""
    options = f"--objective lifespan --box 16 --seed {effort.seeds()[0]}"
    seconds = effort.seconds(_MOST_SECONDS_TO_A_TARGET)
    trials = []
    with open(ROOT / "crates/methuselah/tests/data/packing.tsv") as file:
        for life in csv.DictReader(file, delimiter="\t"):
            if life["generations_back"] != "-":
                trials.append(Trial(options, seconds, enough=int(life["lifespan"]), start=life["rle"]))
    return trials[: effort.count(len(trials))]


def small_patterns(effort: Effort) -> str:
    """The time until a search has a lifespan that is known to be possible."""

    def until(lifespan: int, limits: str, start: str | None = None) -> list[Trial]:
        return _seeded(effort, f"--objective lifespan {limits}", _MOST_SECONDS_TO_A_TARGET, lifespan, start)

    targets = {
        "5,206 generations from 7 cells in an 8×8 box, as the acorn has": until(5206, "--box 8 --max-cells 7"),
        "7,468 generations from 8 cells in an 8×8 box, as 7468M has": until(7468, "--box 8 --max-cells 8"),
        "17,410 generations from 9 cells in an 8×8 box, as bunnies 9 has": until(17_410, "--box 8 --max-cells 9"),
        "Lidka's 29,055 generations in a 12×12 box, starting from Lidka (9×15)": until(29_055, "--box 12", LIDKA),
        "The same lifespan in a 16×16 box, starting from a slightly larger pattern": _packing_trials(effort),
    }
    rows = []
    for (target, trials), curves in zip(targets.items(), _run_all(effort, targets.values()), strict=True):
        times = []
        for trial, curve in zip(trials, curves, strict=True):
            if curve.best() >= trial.enough:
                times.append(min(rise.seconds for rise in curve.scores if rise.value >= trial.enough))
        rows.append([target, f"{len(times)} of {len(trials)}", spread(times) if times else "-"])
    return table(["Target", "Searches that reached it", "Seconds of CPU time"], rows)
