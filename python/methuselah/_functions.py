"""Calls one of a user's own functions, and checks what it returns."""

import functools
import json
import math
import numbers
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _input
from ._measuring import Measurement

Board: TypeAlias = NDArray[np.int64]
Fitness: TypeAlias = Callable[[Measurement], float | None]
Crossover: TypeAlias = Callable[[Board, Board, np.random.Generator], ArrayLike]
Mutation: TypeAlias = Callable[[Board, np.random.Generator], ArrayLike]
Selection: TypeAlias = Callable[[NDArray[np.float64]], ArrayLike]
OnGeneration: TypeAlias = Callable[[dict[str, float]], object]

# It is a little less than the largest float. Python's whole numbers and decimals go far beyond that.
_LARGEST_SCORE = 1e308


class FunctionError(ValueError):
    """A user's function has raised, has returned something unusable, or is not the one that a run had."""


def name_of(function: Callable[..., object]) -> str:
    """The name under which a function appears in messages and in a run's files."""
    if isinstance(function, functools.partial):
        return name_of(function.func)
    name = str(getattr(function, "__name__", type(function).__name__))
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def _in_brief(value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(value, np.ndarray):
        return f"the shape {value.shape}"
    return f"a {type(value).__name__}"


class Function:
    """A user's function in its `role`, which is the keyword under which it was given."""

    def __init__(self, role: str, code: Callable[..., object]) -> None:
        self.role = role
        self.code = code
        self.name = name_of(code)

    def __str__(self) -> str:
        return f"the {self.role} function {self.name}"

    def fault(self, cause: str) -> FunctionError:
        return FunctionError(f"{self} {cause}")

    def call(self, *arguments: object) -> Any:
        try:
            return self.code(*arguments)
        except Exception as error:
            raise self.fault(f"raised {type(error).__name__}: {error}") from error

    def score(self, fields: str) -> float | None:
        """Calls a fitness for the life that has these JSON fields."""
        score = self.call(Measurement(**json.loads(fields)))
        if isinstance(score, np.ndarray | np.generic) and score.ndim == 0:
            score = score.item()
        if score is None:
            return None
        is_real = isinstance(score, numbers.Number) and not isinstance(score, complex)
        if not is_real:
            raise self.fault(f"returned {_in_brief(score)}, and must return one number or None")
        remedy = "return None for a pattern that should get no score"
        if not isinstance(score, numbers.Rational) and math.isnan(score):
            raise self.fault(f"returned NaN; {remedy}")
        if abs(score) >= _LARGEST_SCORE:
            raise self.fault(f"returned an infinite number; {remedy}")
        return float(score)

    def breed(self, cells: bytes, shape: tuple[int, ...], rng: np.random.Generator) -> bytes:
        """Calls a crossover or a mutation. `cells` has each board that it takes, and the result is the child's."""
        boards = np.frombuffer(cells, np.uint8).astype(np.int64).reshape(-1, *shape)
        returned = self.call(*boards, rng)
        try:
            child = np.asarray(returned)
            if child.shape == shape:
                return _input.alive(child, 2).tobytes()
        except ValueError as error:
            raise self.fault(f"returned no board: {error}") from None
        found = _in_brief(child if child.ndim else returned)
        raise self.fault(f"returned {found}, and must return a board of the shape {shape}")

    def weigh(self, fitnesses: list[float]) -> NDArray[np.float64]:
        """Calls a selection, and returns each chromosome's weight as it gave that."""
        returned = self.call(np.array(fitnesses))
        wanted = f"must return {len(fitnesses)} probabilities, one for each chromosome, and not the parents' indices"
        try:
            weights = np.asarray(returned, dtype=float)
        except (TypeError, ValueError):
            raise self.fault(f"returned {_in_brief(returned)}, and {wanted}") from None
        if weights.shape != (len(fitnesses),):
            raise self.fault(f"returned {_in_brief(weights if weights.ndim else returned)}, and {wanted}")
        if not np.isfinite(weights).all():
            raise self.fault("returned a probability that is NaN or infinite; is every fitness 0?")
        if (weights < 0).any():
            raise self.fault(f"returned the negative probability {weights.min()}")
        if not weights.any():
            raise self.fault("returned only zeros, so no parent can be drawn")
        return weights
