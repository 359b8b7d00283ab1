"""Takes every processor figure of docs/benchmarks.md, and prints each table as soon as it is done."""

import argparse
import os
import sys
import time
from collections.abc import Callable

import building
import calls
import commands
import cores
import peers
import quality
from common import PROGRAM, Effort
from tables import put_in_manual

Part = Callable[[Effort], str]
"""It takes some figures, and returns them as a Markdown table."""

TIMED: dict[str, Part] = {
    "machine": building.machine,
    "lifelib": peers.lifelib,
    "golly": peers.golly,
    "commands": commands.commands,
    "report": commands.report,
    "python": calls.python,
    "threads": cores.threads,
    "islands": cores.islands,
    "deadlines": commands.deadlines,
}
"""These go by the clock, and so need an idle machine."""

QUALITY: dict[str, Part] = {
    "long-lives": quality.long_lives,
    "other-problems": quality.other_problems,
    "symmetric": quality.symmetric,
    "small-patterns": quality.small_patterns,
}
"""These count CPU time."""

PARTS = TIMED | QUALITY
GROUPS = {"timed": list(TIMED), "quality": list(QUALITY)}


def parse_arguments() -> argparse.Namespace:
    known = ["build", *GROUPS, *PARTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(known)} (default: build timed quality)")
    parser.add_argument("--cores", type=int, default=os.cpu_count(), help="how many quality searches run at once")
    purpose = parser.add_mutually_exclusive_group()
    purpose.add_argument("--write", action="store_true", help="also put the tables in the manual")
    purpose.add_argument("--quick", action="store_true", help="use tiny budgets, to see that the benchmarks work")
    arguments = parser.parse_args()
    for name in arguments.parts:
        if name not in known:
            parser.error(f"{name} is not a part; the parts are {', '.join(known)}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    effort = Effort(arguments.quick, arguments.cores)
    asked = arguments.parts or ["build", *GROUPS]
    if "build" in asked:
        print("Building the program, the Python package and lifelib's drivers", file=sys.stderr)
        building.build()
        peers.compile_lifelib()
    if not PROGRAM.exists():
        sys.exit(f"{PROGRAM} does not exist; run the part `build` first")
    names = [name for word in asked if word != "build" for name in GROUPS.get(word, [word])]
    for name in names:
        start = time.monotonic()
        markdown = PARTS[name](effort)
        print(f"## {name} ({time.monotonic() - start:.0f} s)\n\n{markdown}\n", flush=True)
        if arguments.write:
            put_in_manual(name, markdown)


if __name__ == "__main__":
    main()
