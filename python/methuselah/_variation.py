"""A user's own functions, called for the compiled part, with a check on all that they return."""

import json
import math
import numbers
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _input
from ._identity import Mark, mark_of, name_of
from ._measuring import Measurement

Board: TypeAlias = NDArray[np.int64]
Fitness: TypeAlias = Callable[[Measurement], float | None]
Crossover: TypeAlias = Callable[[Board, Board, np.random.Generator], ArrayLike]
Mutation: TypeAlias = Callable[[Board, np.random.Generator], ArrayLike]
Selection: TypeAlias = Callable[[NDArray[np.float64]], ArrayLike]
OnGeneration: TypeAlias = Callable[[dict[str, float]], object]

ROLES = ("fitness", "crossover", "mutation", "selection")


def _in_brief(value: object) -> str:
    return "None" if value is None else f"a {type(value).__name__}"


class Variation:
    def __init__(self, keywords: Mapping[str, Any]) -> None:
        """It takes those of the keywords that are functions."""
        self.functions = {role: keywords[role] for role in ROLES if callable(keywords.get(role))}
        self._marks = {role: mark_of(function) for role, function in self.functions.items()}
        self.identities = {role: (name_of(self.functions[role]), " ".join(mark)) for role, mark in self._marks.items()}
        self._callable = {**self.functions, "on_generation": keywords.get("on_generation")}
        self.wants_rows = keywords.get("on_generation") is not None
        if self.wants_rows and not callable(keywords["on_generation"]):
            raise ValueError("on_generation must be a function, which is given each row of the history")

    def _fault(self, role: str, cause: str) -> ValueError:
        return ValueError(f"the {role} function {name_of(self._callable[role])} {cause}")

    def _call(self, role: str, *arguments: object) -> Any:
        try:
            return self._callable[role](*arguments)
        except Exception as error:
            raise self._fault(role, f"raised {type(error).__name__}: {error}") from error

    def score(self, fields: str) -> float | None:
        score = self._call("fitness", Measurement(**json.loads(fields)))
        if isinstance(score, np.ndarray | np.generic) and score.ndim == 0:
            score = score.item()
        if score is None:
            return None
        if not isinstance(score, numbers.Number) or isinstance(score, complex):
            raise self._fault("fitness", f"returned {_in_brief(score)}, and must return one number or None")
        number: Any = score
        if not (abs(number) < 1e308 and math.isfinite(number)):
            shown = "NaN" if math.isnan(min(abs(number), 1e308)) else "an infinite number"
            raise self._fault("fitness", f"returned {shown}; return None for a life that does not rank")
        return float(number)

    def breeder(self, role: str, shape: tuple[int, int], seed: int) -> Callable[[bytes], bytes]:
        """For one generation. It is given the cells of each board that the function takes, and gives a child's."""
        rng = np.random.default_rng(seed)

        def breed(cells: bytes) -> bytes:
            child = self._call(role, *np.frombuffer(cells, np.uint8).astype(np.int64).reshape(-1, *shape), rng)
            try:
                found = _in_brief(child) if np.ndim(child) == 0 else f"the shape {np.shape(child)}"
                if np.shape(child) == shape:
                    return _input.cells(child, 2).tobytes()
            except ValueError as error:
                raise self._fault(role, f"returned no board: {error}") from None
            raise self._fault(role, f"returned {found}, and must return a board of the shape {shape}")

        return breed

    def weights(self, fitnesses: list[float]) -> list[float]:
        returned, count = self._call("selection", np.array(fitnesses)), len(fitnesses)
        try:
            weights = np.asarray(returned, dtype=float)
        except (TypeError, ValueError):
            weights = np.array(0.0)
        if weights.shape != (count,):
            found = _in_brief(returned) if weights.ndim == 0 else f"the shape {weights.shape}"
            raise self._fault("selection", f"returned {found}, and must return {count} probabilities, one for each")
        if not np.isfinite(weights).all():
            raise self._fault("selection", "returned a probability that is NaN or infinite; is every fitness 0?")
        if (weights < 0).any():
            raise self._fault("selection", f"returned the negative probability {weights.min()}")
        if not weights.any():
            raise self._fault("selection", "returned only zeros, so no parent can be drawn")
        return [float(weight) for weight in weights / weights.max()]

    def ends_after(self, row: str) -> bool:
        figures = {name: math.nan if value is None else value for name, value in json.loads(row).items()}
        answer = self._call("on_generation", figures)
        return isinstance(answer, bool | np.bool_) and bool(answer)

    def check_against(self, stored_json: str) -> list[str]:
        """Raises unless these are the functions that a run had. Returns any doubts."""
        stored, doubts = json.loads(stored_json), []
        for role in self.functions.keys() - stored.keys():
            raise self._fault(role, "is new to this run; start a new search with it")
        missing = [f"{role}={identity['name']}" for role, identity in stored.items() if role not in self.functions]
        if missing:
            raise ValueError(
                f"this run has Python functions, whose code is not stored; give {', '.join(missing)} again"
            )
        for role, identity in stored.items():
            own, earlier = self._marks[role], Mark(*identity["mark"].split())
            is_comparable = own.python == earlier.python
            if self.identities[role][0] != identity["name"] or (is_comparable and own.code != earlier.code):
                cause = f"is not the {identity['name']} that this run had; give that, or start a new search"
                raise self._fault(role, cause)
            if own != earlier:
                doubt = "uses values that have changed" if is_comparable else "was run by another version of Python"
                doubts.append(f"{self._fault(role, doubt)}, so the run may not go on as it began")
        return doubts
