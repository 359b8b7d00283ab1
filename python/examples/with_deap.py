"""A genetic algorithm from DEAP, with methuselah as its fitness function. It needs `pip install deap`."""

import random
from collections.abc import Callable, Iterator

import numpy as np
from deap import algorithms, base, creator, tools
from numpy.typing import NDArray

import methuselah

SIDE = 7

creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.Fitness)


def total_cells(boards: NDArray[np.int64]) -> NDArray[np.float64]:
    """Measures all the chromosomes of a search generation in one call, which uses every core."""
    figures = methuselah.measure_many(boards, universe="walls:80x60")
    # A pattern that has not settled within the limits has NaN, and counts as 0.
    return np.asarray(np.nan_to_num(figures["total_cells"]))


def evolve(
    fitnesses_of: Callable[[NDArray[np.int64]], NDArray[np.float64]], size: int, generations: int, crossover_rate: float
) -> Iterator[NDArray[np.float64]]:
    """Runs the textbook algorithm on `size` chromosomes, and yields the fitnesses of each search generation."""
    random.seed(1)
    toolbox = base.Toolbox()
    toolbox.register("mate", tools.cxUniform, indpb=0.5)
    toolbox.register("mutate", tools.mutFlipBit, indpb=0.02)
    population = [creator.Individual(random.choices([0, 1], k=SIDE * SIDE)) for _ in range(size)]
    for _ in range(generations):
        fitnesses = fitnesses_of(np.reshape(population, (size, SIDE, SIDE)))
        for individual, fitness in zip(population, fitnesses, strict=True):
            individual.fitness.values = (fitness,)
        yield fitnesses
        parents = tools.selRoulette(population, size)
        population = algorithms.varAnd(parents, toolbox, cxpb=crossover_rate, mutpb=1.0)


if __name__ == "__main__":
    for generation, fitnesses in enumerate(evolve(total_cells, size=200, generations=30, crossover_rate=0.9)):
        print(f"generation {generation}: best {fitnesses.max():.0f}, mean {fitnesses.mean():.0f}")
