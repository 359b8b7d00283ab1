"""A genetic algorithm from DEAP, with methuselah as its fitness function. It needs `pip install deap`."""

import random

import numpy as np
from deap import algorithms, base, creator, tools

import methuselah

SIDE, SIZE, GENERATIONS = 7, 200, 30

random.seed(1)
creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.Fitness)
toolbox = base.Toolbox()
toolbox.register("mate", tools.cxUniform, indpb=0.5)
toolbox.register("mutate", tools.mutFlipBit, indpb=0.02)

population = [creator.Individual(random.choices([0, 1], k=SIDE * SIDE)) for _ in range(SIZE)]
for generation in range(GENERATIONS):
    # One call for the whole generation uses every core.
    figures = methuselah.measure_many(np.reshape(population, (-1, SIDE, SIDE)), universe="walls:80x60")
    scores = np.nan_to_num(figures["total_cells"])
    for individual, score in zip(population, scores, strict=True):
        individual.fitness.values = (score,)
    print(f"generation {generation}: best {scores.max():.0f}, mean {scores.mean():.0f}")
    parents = tools.selRoulette(population, SIZE)
    population = algorithms.varAnd(parents, toolbox, cxpb=0.9, mutpb=1.0)
