"""Are weak parents among the winners' ancestors? Give it run folders that were made with --log-population."""

import csv
import statistics
import sys
from pathlib import Path


def weak_shares(log: Path) -> tuple[float, float, bool]:
    """The share of all draws, and of the winner's ancestors, that are below their generation's median fitness; and
    whether one of the winner's own parents is."""
    with log.open(encoding="utf-8") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    generations: dict[str, list[float]] = {}
    for row in rows.values():
        generations.setdefault(row["generation"], []).append(float(row["fitness"]))
    medians = {generation: statistics.median(scores) for generation, scores in generations.items()}
    weak = {name for name, row in rows.items() if float(row["fitness"]) < medians[row["generation"]]}

    def parents(names: set[str]) -> set[str]:
        return {rows[name][column] for name in names for column in ("parent", "other_parent")} - {""}

    # The first with the highest fitness, since later ones are its copies.
    winner = max(rows, key=lambda name: float(rows[name]["fitness"]))
    ancestors: set[str] = set()
    latest = parents({winner})
    while latest:
        ancestors, latest = ancestors | latest, parents(latest)
    draws = {name: int(row["times_chosen"]) for name, row in rows.items()}
    weak_draws = sum(draws[name] for name in weak) / sum(draws.values())
    return weak_draws, len(ancestors & weak) / max(len(ancestors), 1), bool(parents({winner}) & weak)


results = [weak_shares(Path(folder, "population.csv")) for folder in sys.argv[1:]]
print(f"draws that go to the weaker half: {statistics.median(result[0] for result in results):.1%} (median)")
print(f"ancestors from the weaker half: {statistics.median(result[1] for result in results):.1%} (median)")
print(f"winners with a weak ancestor: {sum(result[1] > 0 for result in results)} of {len(results)}")
print(f"winners with a weak parent: {sum(result[2] for result in results)} of {len(results)}")
