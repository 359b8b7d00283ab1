"""A resumed run judges each of its functions by what that returns."""

import functools
import itertools
import random
import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from student import OWN, SMALL, by_rows, command, one_flip, per_cell, same_history

import methuselah

pytestmark = pytest.mark.filterwarnings("error")

WEIGHTS = {"lifespan": np.float64(100)}


def helper(life):
    return WEIGHTS["lifespan"] * life.lifespan


def weighted(life):
    return helper(life)


def flips(rate):
    return lambda board, rng: board ^ (rng.random(board.shape) < rate)


def mixes(share):
    return lambda first, second, rng: np.where(rng.random(first.shape) < share, second, first)


def powered(power):
    return lambda fitnesses: fitnesses**power


def stored(folder, generations=3, **keywords):
    methuselah.search(**SMALL, **keywords, generations=generations, out=folder)
    return methuselah.load(folder)


def test_a_fitness_whose_helper_has_another_weight_is_refused(tmp_path, monkeypatch):
    run = methuselah.search(**SMALL, fitness=weighted, generations=3, out=tmp_path)
    database = (tmp_path / "run.db").read_bytes()
    with monkeypatch.context() as patch:
        patch.setitem(WEIGHTS, "lifespan", np.float64(1))
        for resume in (run.resume, functools.partial(methuselah.load(tmp_path).resume, fitness=weighted)):
            with pytest.raises(ValueError, match="weighted has changed: it now gives the run's stored finds"):
                resume(generations=5)
    assert (tmp_path / "run.db").read_bytes() == database
    run = run.resume(generations=5)
    assert run.generations == 5
    assert run.score == weighted(run.best)


def test_a_fitness_that_differs_only_for_the_weakest_chromosome_is_refused(tmp_path):
    run = stored(tmp_path, fitness=per_cell)
    weakest = min(member.fitness for member in run.population)
    for instead in (None, weakest + 0.001):

        def stricter(life, instead=instead):
            return instead if per_cell(life) == weakest else per_cell(life)

        with pytest.raises(ValueError, match="has changed"):
            run.resume(generations=5, fitness=stricter)


def test_a_fitness_is_given_the_same_fields_in_the_search_in_the_check_and_as_a_find():
    def against_published(life):
        return life.lifespan / life.best_known["lifespan"] if life.best_known else life.lifespan

    run = methuselah.search(box=8, population=20, seed=1, fitness=against_published, generations=2)
    run = run.resume(generations=3)
    assert [find.score for find in run.top] == [against_published(find) for find in run.top]


def test_a_fitness_is_not_asked_about_a_life_that_cannot_rank(tmp_path):
    def dying(life):
        assert life.outcome == "died"
        return life.lifespan

    run = stored(tmp_path, fitness=dying, objective="diehard")
    assert any(member.fitness is None for member in run.population)
    assert run.resume(generations=4, fitness=dying).generations == 4


@pytest.mark.parametrize(
    ("role", "make", "first", "second"),
    [("mutation", flips, 0.02, 0.03), ("crossover", mixes, 0.5, 0.45), ("selection", powered, 2, 2.01)],
)
def test_an_operator_is_held_to_its_first_answers_in_every_sitting(role, make, first, second, tmp_path):
    run = stored(tmp_path, **{role: make(first)})
    for generations in (4, 5):
        with pytest.raises(ValueError, match=f"the {role} function <lambda> has changed"):
            methuselah.load(tmp_path).resume(generations=generations, **{role: make(second)})
        run = methuselah.load(tmp_path).resume(generations=generations, **{role: make(first)})
    assert same_history(run, methuselah.search(**SMALL, **{role: make(first)}, generations=5))


def test_functions_that_answer_alike_are_accepted_under_their_new_names(tmp_path):
    def renamed(function):
        return lambda *arguments: function(*arguments)

    others = {role: renamed(function) for role, function in OWN.items()}
    others["selection"] = powered(2)
    run = stored(tmp_path, **OWN).resume(generations=5, **others)
    assert run.top == methuselah.search(**SMALL, **OWN, generations=5).top
    assert "per_cell" not in (tmp_path / "best.rle").read_text()


def test_a_run_must_be_given_each_function_that_it_had_and_no_other(tmp_path):
    own = {"fitness": weighted, "selection": powered(2)}
    run = stored(tmp_path, **own)
    database = (tmp_path / "run.db").read_bytes()
    for functions, cause in [
        ({}, "give fitness=weighted, selection=<lambda> again"),
        (own | {"fitness": "lifespan"}, "may only be the function"),
        (own | {"mutation": one_flip}, "one_flip is new to this run"),
    ]:
        with pytest.raises(ValueError, match=cause):
            run.resume(generations=4, **functions)
    refused = command("resume", tmp_path, "--generations", 4)
    assert refused.returncode == 1
    assert "fitness=weighted" in refused.stderr
    assert "Python function weighted()" in command("search", "--from", tmp_path).stderr
    assert (tmp_path / "run.db").read_bytes() == database


def test_a_new_search_calls_its_functions_only_to_search():
    calls = dict.fromkeys(OWN, 0)

    def counted(role, *arguments):
        calls[role] += 1
        return OWN[role](*arguments)

    methuselah.search(**SMALL, **{role: functools.partial(counted, role) for role in OWN}, generations=3)
    assert calls == {"fitness": 60, "crossover": 40, "mutation": 40, "selection": 3}


def test_a_fitness_that_is_random_or_counts_its_calls_cannot_be_checked_and_says_so(tmp_path):
    calls = itertools.count()
    noise = np.random.default_rng(1)

    def counting(life):
        return life.lifespan + next(calls)

    def noisy(life):
        return life.lifespan + (noise.random() < 0.1)

    for fitness in (counting, noisy):
        run = stored(tmp_path / fitness.__name__, fitness=fitness)
        with pytest.raises(ValueError, match=f"is not the {fitness.__name__}"):
            run.resume(generations=4, fitness=lambda life, fitness=fitness: fitness(life))
        with pytest.warns(UserWarning, match="cannot be checked.*different answers to the same arguments"):
            assert run.resume(generations=4, fitness=fitness).generations == 4


def test_a_check_does_not_move_the_shared_generators_on():
    def careless(board, rng):
        board[random.randrange(5), np.random.randint(6)] ^= 1
        return board

    def begin(generations):
        random.seed(1)
        np.random.seed(1)
        with pytest.warns(UserWarning, match="ignores its rng"):
            return methuselah.search(**SMALL, mutation=careless, generations=generations)

    whole = begin(6)
    half = begin(3)
    with pytest.warns(UserWarning, match="careless cannot be checked"):
        assert same_history(half.resume(generations=6), whole)


def test_a_run_goes_on_with_its_own_mutation_whose_rate_has_been_lowered():
    rates = [0.3]

    def cooling(board, rng):
        return flips(rates[-1])(board, rng)

    run = methuselah.search(
        **SMALL, mutation=cooling, generations=3, on_generation=lambda _: rates.append(rates[-1] / 2)
    )
    with pytest.warns(UserWarning, match="cooling uses values that have changed"):
        assert run.resume(generations=4).generations == 4


def test_a_crossover_that_never_worked_may_be_mended(tmp_path):
    with pytest.raises(methuselah.SearchError, match="returned None") as failure:
        stored(tmp_path, crossover=lambda first, second, rng: None)
    mended = failure.value.run.resume(crossover=by_rows)
    assert same_history(mended, methuselah.search(**SMALL, crossover=by_rows, generations=3))


def test_a_run_of_release_0_2_has_its_fitness_checked_and_gets_new_marks(tmp_path):
    shutil.copy(Path(__file__).parent / "data/version-3/functions/run.db", tmp_path)
    run = methuselah.load(tmp_path)
    own = {"fitness": weighted, "crossover": by_rows}
    with pytest.raises(ValueError, match="has changed"):
        run.resume(generations=3, **own | {"fitness": lambda life: life.lifespan})
    with pytest.raises(ValueError, match="is not the by_rows"):
        run.resume(generations=3, **own | {"crossover": mixes(0.5)})
    with pytest.warns(UserWarning, match="by_rows cannot be checked"):
        run.resume(generations=3, **own)
    with pytest.raises(ValueError, match="has changed"):
        run.resume(generations=4, **own | {"crossover": mixes(0.5)})
    whole = methuselah.search(**SMALL | {"population": 10}, **own, generations=4)
    assert run.resume(generations=4, **own).top == whole.top


def test_the_time_and_ctrl_c_hold_during_a_check(tmp_path):
    run = stored(tmp_path, fitness=per_cell)
    database = (tmp_path / "run.db").read_bytes()
    asked = []

    def slow(life):
        asked.append(life)
        time.sleep(0.6)
        return per_cell(life)

    def interrupted(life):
        raise KeyboardInterrupt

    with pytest.warns(UserWarning, match="time ran out while the functions were being checked"):
        assert run.resume(time=0.1, fitness=slow).generations == 3
    assert len(asked) <= 2
    with pytest.raises(KeyboardInterrupt):
        run.resume(generations=4, fitness=interrupted)
    assert (tmp_path / "run.db").read_bytes() == database
