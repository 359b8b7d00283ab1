"""The textbook run with Python functions, and in DEAP with a plain NumPy simulator, against the built-in one."""

import random
import statistics

import numpy as np
from common import plain_populations, report, seconds
from deap import algorithms, base, creator, tools
from numpy.typing import NDArray

import methuselah

SIDE, SIZE, GENERATIONS = 7, 100, 100


def uniform(first: NDArray[np.int64], second: NDArray[np.int64], rng: np.random.Generator) -> NDArray[np.int64]:
    return np.where(rng.random(first.shape) < 0.5, first, second)


def textbook(seed: int, is_own: bool) -> float:
    return seconds(
        lambda: methuselah.search(
            strategy="classic",
            universe="walls:80x60",
            box=SIDE,
            population=SIZE,
            generations=GENERATIONS,
            seed=seed,
            crossover=uniform if is_own else None,
            fitness=(lambda life: life.total_cells) if is_own else None,
        )
    )


def in_deap() -> None:
    random.seed(1)
    creator.create("Fitness", base.Fitness, weights=(1.0,))
    creator.create("Individual", list, fitness=creator.Fitness)
    toolbox = base.Toolbox()
    toolbox.register("mate", tools.cxUniform, indpb=0.5)
    toolbox.register("mutate", tools.mutFlipBit, indpb=0.02)
    population = [creator.Individual(random.choices([0, 1], k=SIDE * SIDE)) for _ in range(SIZE)]
    for _ in range(GENERATIONS):
        for individual in population:
            board = np.zeros((60, 80), np.uint8)
            board[27:34, 37:44] = np.reshape(individual, (SIDE, SIDE))
            individual.fitness.values = (sum(plain_populations(board)),)
        population = algorithms.varAnd(tools.selRoulette(population, SIZE), toolbox, cxpb=1.0, mutpb=1.0)


times = [[textbook(seed, is_own) for is_own in (False, True)] for seed in range(1, 8)]
report("Python functions over the built-in ones", [own / built_in for built_in, own in times])
built_in, own = (statistics.median(column) for column in zip(*times, strict=True))
print(f"built in: {built_in:.2f} s; with Python functions: {own:.2f} s", flush=True)
print(f"DEAP with a plain NumPy simulator, once: {seconds(in_deap):.0f} s")
