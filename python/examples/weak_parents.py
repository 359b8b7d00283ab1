"""Are weak parents among the winners' ancestors?

Give this script run folders that were made with --log-population. It calls a chromosome weak if its fitness is below
the median of its search generation.
"""

import csv
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Chromosome:
    generation: int
    fitness: float
    times_chosen: int
    parents: frozenset[str]


@dataclass(frozen=True)
class Finding:
    """How much the weak chromosomes of one run contributed."""

    share_of_draws: float
    share_of_ancestors: float
    has_weak_parent: bool


def read_log(path: Path) -> dict[str, Chromosome]:
    """Reads a run's population.csv, and gives each chromosome by its id."""
    chromosomes = {}
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            chromosomes[row["id"]] = Chromosome(
                generation=int(row["generation"]),
                # The fitness is empty if a formula could not score the chromosome.
                fitness=float(row["fitness"] or "-inf"),
                times_chosen=int(row["times_chosen"]),
                # The first search generation has no parents.
                parents=frozenset({row["parent"], row["other_parent"]} - {""}),
            )
    return chromosomes


def weak_ids(chromosomes: dict[str, Chromosome]) -> set[str]:
    fitnesses = defaultdict(list)
    for chromosome in chromosomes.values():
        fitnesses[chromosome.generation].append(chromosome.fitness)
    medians = {generation: statistics.median(values) for generation, values in fitnesses.items()}
    return {name for name, chromosome in chromosomes.items() if chromosome.fitness < medians[chromosome.generation]}


def ancestor_ids(descendant: Chromosome, chromosomes: dict[str, Chromosome]) -> set[str]:
    ancestors: set[str] = set()
    waiting = list(descendant.parents)
    while waiting:
        name = waiting.pop()
        if name in chromosomes and name not in ancestors:
            ancestors.add(name)
            waiting.extend(chromosomes[name].parents)
    return ancestors


def study(folder: Path) -> Finding:
    chromosomes = read_log(folder / "population.csv")
    weak = weak_ids(chromosomes)
    # Of several with the highest fitness, max gives the first. The later ones are its copies.
    winner = max(chromosomes.values(), key=lambda chromosome: chromosome.fitness)
    ancestors = ancestor_ids(winner, chromosomes)
    all_draws = sum(chromosome.times_chosen for chromosome in chromosomes.values())
    weak_draws = sum(chromosomes[name].times_chosen for name in weak)
    return Finding(
        share_of_draws=weak_draws / all_draws,
        share_of_ancestors=len(ancestors & weak) / len(ancestors) if ancestors else 0,
        has_weak_parent=bool(winner.parents & weak),
    )


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit("usage: weak_parents.py RUN..., where each run was made with --log-population")
    findings = [study(Path(folder)) for folder in sys.argv[1:]]
    share_of_draws = statistics.median(finding.share_of_draws for finding in findings)
    share_of_ancestors = statistics.median(finding.share_of_ancestors for finding in findings)
    with_weak_ancestor = sum(finding.share_of_ancestors > 0 for finding in findings)
    with_weak_parent = sum(finding.has_weak_parent for finding in findings)
    print(f"draws that go to the weaker half: {share_of_draws:.1%} (median)")
    print(f"ancestors from the weaker half: {share_of_ancestors:.1%} (median)")
    print(f"winners with a weak ancestor: {with_weak_ancestor} of {len(findings)}")
    print(f"winners with a weak parent: {with_weak_parent} of {len(findings)}")


if __name__ == "__main__":
    main()
