"""Runs long hunts for lifespan, and draws their chart. docs/dev/benchmarks.md has examples."""

import argparse
import dataclasses
import json
import signal
from dataclasses import dataclass
from pathlib import Path

import building
from common import KEPT, ROOT
from curves import Curve, Rise, follow, value_after
from matplotlib import rc_context
from matplotlib.figure import Figure
from tables import put_in_manual, rounded, table

_FOLDER = KEPT / "long"
_CHART = "images/lifespan-by-time.svg"
_MINUTES_IN_TABLE = [1, 10, 30, 60, 120, 240, 480]
_SECONDS_BETWEEN_SAVES = 10


@dataclass
class Hunt:
    side: int
    seed: int
    taken_with: str
    """The program's version and the processor."""
    curve: Curve

    def save(self, path: Path) -> None:
        unfinished = path.with_suffix(".part")
        unfinished.write_text(json.dumps(dataclasses.asdict(self)))
        unfinished.replace(path)

    @staticmethod
    def load(path: Path) -> "Hunt":
        fields = json.loads(path.read_text())
        saved = fields.pop("curve")
        scores = [Rise(*rise) for rise in saved["scores"]]
        megabytes = [Rise(*rise) for rise in saved["megabytes"]]
        return Hunt(**fields, curve=Curve(saved["seconds"], scores, megabytes))


def run_hunt(side: int, seed: int, minutes: float, threads: int) -> None:
    """The curve is saved as the hunt goes on, so a hunt that is stopped early still counts."""
    folder = _FOLDER / f"box-{side}-seed-{seed}"
    if folder.exists():
        raise SystemExit(f"{folder} holds an earlier hunt; move it away, or choose another seed")
    _FOLDER.mkdir(parents=True, exist_ok=True)
    hunt = Hunt(side, seed, f"{building.version()}, on {building.processor()}", Curve())
    next_save = 0.0

    def save(curve: Curve) -> None:
        hunt.curve = curve
        hunt.save(folder.with_suffix(".json"))
        megabytes = value_after(curve.megabytes, curve.seconds)
        print(f"{curve.seconds / 60:.1f} CPU minutes: lifespan {curve.best():,}, {megabytes} MB", flush=True)

    def save_now_and_then(curve: Curve) -> None:
        nonlocal next_save
        if curve.seconds >= next_save:
            next_save = curve.seconds + _SECONDS_BETWEEN_SAVES
            save(curve)

    print(f"The run folder is {folder}")
    options = f"--objective lifespan --box {side} --seed {seed}"
    try:
        save(follow(options, folder, 60 * minutes, on_look=save_now_and_then, threads=threads))
    except KeyboardInterrupt:
        save(hunt.curve)


def rows_of(hunt: Hunt) -> list[list[str]]:
    """A row for each usual time that the hunt passed, and one for its end."""
    end = hunt.curve.seconds
    times = [60.0 * minutes for minutes in _MINUTES_IN_TABLE if 60 * minutes < 0.99 * end]
    rows = []
    for seconds in [*times, end]:
        lifespan = rounded(value_after(hunt.curve.scores, seconds))
        memory = f"{rounded(value_after(hunt.curve.megabytes, seconds))} MB"
        rows.append([f"{hunt.side}×{hunt.side}", str(hunt.seed), f"{seconds / 60:.0f}", lifespan, memory])
    return rows


def draw_chart(hunts: list[Hunt], path: Path) -> None:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    for hunt in hunts:
        curve = hunt.curve
        times = [1, *(rise.seconds for rise in curve.scores if 1 < rise.seconds < curve.seconds), curve.seconds]
        lifespans = [value_after(curve.scores, seconds) for seconds in times]
        axes.step(times, lifespans, where="post", label=f"{hunt.side}×{hunt.side} box, seed {hunt.seed}")
    axes.set_xscale("log")
    axes.set_ylim(bottom=0)
    axes.set_xlabel("CPU time (seconds, on a logarithmic scale)")
    axes.set_ylabel("Longest lifespan so far (generations)")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(color="0.9")
    axes.legend()
    # With these settings, the same hunts always give the same small file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "methuselah"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def report(should_write: bool) -> None:
    hunts = [Hunt.load(path) for path in sorted(_FOLDER.glob("*.json"))]
    if not hunts:
        raise SystemExit(f"{_FOLDER} holds no hunt; name one as BOX:SEED:MINUTES")
    rows = [row for hunt in hunts for row in rows_of(hunt)]
    builds = "; ".join(sorted({hunt.taken_with for hunt in hunts}))
    paragraphs = [
        f"![The longest lifespan that each hunt has found, against its CPU time]({_CHART})",
        table(["Box", "Seed", "Minutes of CPU time", "Longest lifespan", "Peak memory"], rows),
        f"These figures are from {builds}.",
    ]
    markdown = "\n\n".join(paragraphs)
    print(markdown)
    draw_chart(hunts, ROOT / "docs" / _CHART if should_write else _FOLDER / "chart.svg")
    if should_write:
        put_in_manual("long-hunts", markdown)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hunts", nargs="*", metavar="BOX:SEED:MINUTES", help="a hunt to run, with its CPU time")
    parser.add_argument("--threads", type=int, default=1, help="the threads of a hunt, whose CPU times are added up")
    parser.add_argument("--write", action="store_true", help="put the table and chart of all hunts in the manual")
    arguments = parser.parse_args()
    # Like Ctrl-C, `kill` ends the present hunt and saves it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for hunt in arguments.hunts:
        side, seed, minutes = hunt.split(":")
        run_hunt(int(side), int(seed), float(minutes), arguments.threads)
    report(arguments.write)


if __name__ == "__main__":
    main()
