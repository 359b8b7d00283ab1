"""All of a user's own functions in one search. The compiled part calls the public methods of `Variation`."""

import contextlib
import json
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypedDict

import numpy as np

from . import _mistakes
from ._functions import Function, FunctionError
from ._samples import Sample, Verdict

ROLES = ("fitness", "crossover", "mutation", "selection")


class _ScoredLife(TypedDict):
    fields: str
    score: float | None


class Variation:
    def __init__(self, keywords: Mapping[str, Any], carried_over: Collection[str]) -> None:
        """It takes those of the keywords that are functions.

        `carried_over` has the roles in which a resumed run is given the very objects that it had.
        """
        self.functions = {role: Function(role, keywords[role]) for role in ROLES if callable(keywords.get(role))}
        self._carried_over = carried_over

        on_generation = keywords.get("on_generation")
        if on_generation is not None and not callable(on_generation):
            raise ValueError("on_generation must be a function, which is given each row of the history")
        self._on_generation = None if on_generation is None else Function("on_generation", on_generation)
        self.wants_rows = on_generation is not None

        self._samples: dict[str, Sample] = {}
        self._marks: dict[str, str] = {}
        self._warnings: list[str] = []
        # The roles whose first calls were seen to draw from `rng`, and those seen to draw from a shared generator.
        self._drew_from_rng: set[str] = set()
        self._drew_elsewhere: set[str] = set()
        self._returned_indices = False

    def identities(self) -> str:
        """What the run stores of each function, as JSON. It is asked for only between two generations."""
        for role in self._samples.keys() - self._marks.keys():
            self._marks[role] = self._samples[role].to_mark()
        return json.dumps(
            {role: {"name": own.name, "mark": self._marks.get(role, "")} for role, own in self.functions.items()}
        )

    def score(self, fields: str) -> float | None:
        return self.functions["fitness"].score(fields)

    def breeder(self, role: str, shape: tuple[int, int], seed: int) -> Callable[[bytes], bytes]:
        """The crossover or the mutation for one generation, as a function from the parents' cells to the child's."""
        function = self.functions[role]
        rng = np.random.default_rng(seed)
        if role in self._samples or role in self._marks:
            return lambda cells: function.breed(cells, shape, rng)

        sample = self._samples[role] = Sample(shape=shape, seed=seed)
        unused_rng = rng.bit_generator.state
        unused_shared_generators = _mistakes.shared_generators()

        def breed_and_watch(cells: bytes) -> bytes:
            child = function.breed(cells, shape, rng)
            if sample.has_room_for_boards():
                sample.add_boards(cells, child)
                if rng.bit_generator.state != unused_rng:
                    self._drew_from_rng.add(role)
                if _mistakes.shared_generators() != unused_shared_generators:
                    self._drew_elsewhere.add(role)
            return child

        return breed_and_watch

    def weights(self, fitnesses: list[float]) -> list[float]:
        weights = self.functions["selection"].weigh(fitnesses)
        self._returned_indices = self._returned_indices or _mistakes.looks_like_indices(weights, fitnesses)
        if "selection" not in self._samples and "selection" not in self._marks:
            self._samples["selection"] = Sample()
            self._samples["selection"].add_weights(fitnesses, weights)
        # The search adds them up, and their sum must stay finite.
        return [float(weight) for weight in weights / weights.max()]

    def ends_after(self, row: str) -> bool:
        assert self._on_generation
        figures = {name: math.nan if value is None else value for name, value in json.loads(row).items()}
        answer = self._on_generation.call(figures)
        # A function such as a file's `write` returns something true without meaning to end the run.
        return isinstance(answer, bool | np.bool_) and bool(answer)

    def check_against(self, identities: str, lives: list[_ScoredLife], is_overdue: Callable[[], bool]) -> bool:
        """Raises unless these functions answer as a stored run's did. Returns whether there was time to find out."""
        stored = json.loads(identities)
        for role in self.functions.keys() - stored.keys():
            raise self.functions[role].fault("is new to this run; start a new search with it")
        missing = [f"{role}={stored[role]['name']}" for role in stored if role not in self.functions]
        if missing:
            raise FunctionError(
                f"this run has Python functions, whose code is not stored; give {', '.join(missing)} again"
            )
        for role, function in self.functions.items():
            name = stored[role]["name"]
            mark = stored[role]["mark"]
            if role == "fitness":
                sample = Sample([life["fields"] for life in lives], [life["score"] for life in lives])
            elif own_sample := Sample.from_mark(mark):
                sample = own_sample
                self._marks[role] = mark
            else:
                # With no mark at all it has had no part in the run yet, so any function will do.
                if mark:
                    self._accept_by_name(function, name, "the release that began this run kept none of its answers")
                continue
            verdict = sample.judge(function, is_overdue)
            if verdict is Verdict.OUT_OF_TIME:
                return False
            if verdict is Verdict.UNSTEADY:
                self._accept_by_name(function, name, "it gives different answers to the same arguments")
            if verdict is Verdict.CHANGED:
                self._deal_with_change(function, name, sample)
        return True

    def _accept_by_name(self, function: Function, stored_name: str, reason: str) -> None:
        """A function that cannot be judged by its answers is taken on trust, if it has the name of the run's."""
        if function.name != stored_name:
            raise function.fault(f"is not the {stored_name} that this run had; give that, or start a new search")
        outcome = "the stored scores are kept" if function.role == "fitness" else "the run continues with it"
        self._warnings.append(
            f"{function} cannot be checked against the one that this run had, since {reason}; {outcome}"
        )

    def _deal_with_change(self, function: Function, stored_name: str, sample: Sample) -> None:
        remedy = f"give the {stored_name} that this run had, with the values that it used, or start a new search"
        if function.role == "fitness":
            raise function.fault(f"has changed: it now gives the run's stored finds different scores; {remedy}")
        if function.role in self._carried_over:
            # Such is a mutation whose rate `on_generation` lowers. No stored score depends on it.
            self._warnings.append(f"{function} uses values that have changed, so the run may behave differently")
        elif sample.numpy != np.__version__ and function.role != "selection":
            self._accept_by_name(
                function, stored_name, f"the run began with the random numbers of NumPy {sample.numpy}"
            )
        else:
            raise function.fault(f"has changed: it now answers the run's first calls differently; {remedy}")

    def _ignores_rng(self, role: str) -> bool:
        if role in self._drew_elsewhere:
            return True
        if role in self._drew_from_rng or role not in self._samples:
            return False
        # It may have a generator of its own, or need no random numbers at all. Only asking it twice tells which.
        with contextlib.suppress(FunctionError):
            return not self._samples[role].is_steady(self.functions[role])
        return False

    def warnings(self) -> list[str]:
        """What the user should be told. It may call the functions, and so is asked for when the search is over."""
        warnings = list(self._warnings)
        for role in ("crossover", "mutation"):
            if self._ignores_rng(role):
                warnings.append(
                    f"{self.functions[role]} ignores its rng for some or all of its random numbers, so the seed does "
                    "not repeat this run; draw them all from rng, as in rng.random(), and none from np.random or random"
                )
        if self._returned_indices:
            warnings.append(
                f"{self.functions['selection']} seems to return the indices of parents, but its numbers were taken as "
                "probabilities; return one probability for each chromosome, such as fitnesses / fitnesses.sum()"
            )
        return warnings
