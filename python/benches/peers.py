"""The program's speed beside that of lifelib and of Golly. They take turns, so that any load falls on both alike."""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import building
from common import KEPT, LIDKA, ROOT, SOUP_52513M, Effort, program, run, search, seconds_of, soups
from tables import median, spread, table

_LIFELIB = "python-lifelib==2.5.6"
_DRIVER = ROOT / "python/benches/lifelib.cpp"
_ROUNDS = 7


@dataclass(frozen=True)
class Rule:
    name: str
    code: str
    """The rule as lifelib writes it."""
    stride: int
    """lifelib's driver counts the cells after every so many generations.

    The stride must suit the periods of the rule's common ash, or lifelib runs those soups for far too long.
    """
    repeats: int
    """The driver ends a soup when the count has been the same so many times in a row."""
    soups: int
    """How many soups lifelib runs in a round."""


@dataclass(frozen=True)
class Instructions:
    name: str
    architecture: str
    """The value of g++'s -march for lifelib."""
    simd: str
    """The value of METHUSELAH_SIMD for our program."""


_RULES = [
    Rule("Life", "b3s23", stride=12, repeats=15, soups=10_000),
    Rule("tlife", "b3s2-i34q", stride=80, repeats=2, soups=4000),
    Rule("LeapLife", "b2n3s23-q", stride=12, repeats=15, soups=5000),
]


def _instruction_sets() -> list[Instructions]:
    sets = []
    if building.has_avx2():
        sets.append(Instructions("AVX2", architecture="haswell", simd="avx2"))
    if building.has_avx512():
        sets.append(Instructions("AVX-512", architecture="native", simd=""))
    return sets


def _lifelib_driver(rule: Rule, instructions: Instructions) -> Path:
    """The program that prints lifelib's rate. It is compiled if it is missing, or older than its source."""
    folder = KEPT / "lifelib"
    driver = folder / f"{rule.code}-{instructions.architecture}"
    if driver.exists() and driver.stat().st_mtime > _DRIVER.stat().st_mtime:
        return driver
    if not (folder / "lifelib").exists():
        run([sys.executable, "-m", "pip", "install", "--no-deps", _LIFELIB, "--target", str(folder)])
    run([sys.executable, "-c", f"import lifelib; lifelib.autocompile.generate_code(['{rule.code}'])"], folder)
    options = f"-O3 -march={instructions.architecture} -std=c++17 -w -I. -DIS_LIFE={int(rule.name == 'Life')}"
    run(["g++", *options.split(), "-o", str(driver), str(_DRIVER)], folder)
    return driver


def compile_lifelib() -> None:
    for rule in _RULES:
        for instructions in _instruction_sets():
            _lifelib_driver(rule, instructions)


def _lifelib_row(effort: Effort, rule: Rule, instructions: Instructions, folder: Path) -> list[str]:
    variables = {"METHUSELAH_SIMD": instructions.simd}
    # Our program is given more soups than lifelib, so that its start counts for little.
    searched = effort.count(4 * rule.soups)
    measured = effort.count(2 * rule.soups)
    (folder / "soups.txt").write_text(soups(16, measured))
    lifelib = [str(_lifelib_driver(rule, instructions))]
    lifelib += map(str, [effort.count(rule.soups), rule.stride, rule.repeats])
    measure = program(f"measure --lines soups.txt --json --threads 1 --rule {rule.name}")
    options = f"--strategy random --objective lifespan --box 16 --density 0.5 --threads 1 --rule {rule.name}"

    their_rates = []
    search_ratios = []
    measure_ratios = []
    for seed in effort.seeds(_ROUNDS):
        summary = search(f"{options} --evaluations {searched} --seed {seed}", variables)
        their_rate = float(run(lifelib))
        measure_rate = measured / seconds_of(run, measure, folder, variables)
        their_rates.append(round(their_rate))
        search_ratios.append(summary["evaluations"] / summary["seconds"] / their_rate)
        measure_ratios.append(measure_rate / their_rate)
    return [rule.name, instructions.name, median(their_rates), spread(search_ratios), spread(measure_ratios)]


def lifelib(effort: Effort) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for rule in _RULES:
            for instructions in _instruction_sets():
                rows.append(_lifelib_row(effort, rule, instructions, Path(folder)))
    heads = [
        "Rule",
        "Instructions",
        "lifelib's soups per second",
        "`search`, times as fast",
        "`measure`, times as fast",
    ]
    return table(heads, rows)


def golly(effort: Effort) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for pattern, rle, lifespan in [("Lidka", LIDKA, 29_055), ("52513M", SOUP_52513M, 52_513)]:
            (folder / "life.rle").write_text(f"x = 0, y = 0, rule = B3/S23\n{rle}\n")
            theirs = f"bgolly -a QuickLife -q -q -m {lifespan} -i {lifespan} life.rle".split()
            ours = program("measure --threads 1 life.rle")
            ratios = [seconds_of(run, theirs, folder) / seconds_of(run, ours, folder) for _ in effort.seeds(_ROUNDS)]
            rows.append([pattern, f"{lifespan:,}", spread(ratios)])
    return table(["Pattern", "Generations", "`measure`, times as fast as Golly"], rows)
