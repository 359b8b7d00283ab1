"""What a `Run` holds, and where it is kept."""

import csv
import multiprocessing
import pickle
import sys

import numpy as np
import pytest
from student import OWN, SMALL, by_rows, per_cell, same_history

import methuselah


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The folder in which the package makes its temporary ones."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


def test_the_textbook_keywords_run_the_textbook_algorithm_and_the_run_names_it():
    textbook = {"universe": "walls:80x60", "box": 7, "population": 100, "seed": 1}
    run = methuselah.search(**textbook, generations=3)
    assert run.top == methuselah.search(**textbook, strategy="classic", generations=3).top
    assert run.strategy == "classic"
    assert "strategy='classic'" in repr(run)
    assert "classic strategy" in run._repr_html_()
    assert run.last_gain_generation == 2
    assert "last improved in search generation 2 of 3" in run._repr_html_()
    assert methuselah.search(evaluations=5).strategy == "evolve"


def test_the_population_is_the_last_generation_of_the_log(tmp_path):
    run = methuselah.search(**SMALL, generations=4, log_population=True)
    run.save(tmp_path)
    with (tmp_path / "population.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 80
    for population in (run.population, methuselah.load(tmp_path).population):
        for member, row in zip(population, rows[60:], strict=True):
            assert member.board.shape == (5, 6)
            life = methuselah.measure(member.board, SMALL["universe"])
            assert (life.rle, life.x, life.y) == (row["rle"], int(row["x"]), int(row["y"]))
            assert member.fitness == life.total_cells
            assert member.times_chosen == int(row["times_chosen"])
    fitnesses = np.array([member.fitness for member in run.population])
    assert np.allclose([member.probability for member in run.population], fitnesses / fitnesses.sum())
    assert methuselah.search(evaluations=5).population == []


def test_a_saved_run_has_the_files_of_one_with_out_and_goes_on_there(tmp_path):
    keywords = {**SMALL, **OWN, "from_": "b2o$2o$bo!", "generations": 3, "log_population": True}
    direct = methuselah.search(**keywords, out=tmp_path / "direct")
    run = methuselah.search(**keywords)
    assert run.path is None
    saved = run.save(tmp_path / "saved")
    assert saved == run.path == tmp_path / "saved"
    assert files(saved) == files(direct.path)
    for name in ("history.csv", "population.csv", "best.rle"):
        assert (saved / name).read_text() == (direct.path / name).read_text()
    assert '"status":"finished"' in (saved / "report.html").read_text(encoding="utf-8")
    assert run.resume(generations=5).path == saved
    assert same_history(methuselah.load(saved), direct.resume(generations=5))


def test_saving_overwrites_nothing(tmp_path):
    run = methuselah.search(**SMALL, generations=2)
    (tmp_path / "best.rle").write_text("mine")
    with pytest.raises(ValueError, match="would be overwritten; choose another `folder`"):
        run.save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert run.path is None
    first = run.save(tmp_path / "first")
    with pytest.raises(ValueError, match="a run already exists"):
        run.save(first)
    assert methuselah.load(run.save(tmp_path / "second")).top == methuselah.load(first).top


def test_a_run_without_out_needs_no_folder_to_go_on(temporary):
    run = methuselah.search(**SMALL, **OWN, generations=2)
    assert run.resume(generations=3).path is None
    elsewhere = pickle.loads(pickle.dumps(run)).resume(generations=4, **OWN)
    assert same_history(elsewhere, methuselah.search(**SMALL, **OWN, generations=4))
    assert not files(temporary)


def test_a_failed_call_leaves_no_folder_and_hands_over_the_run_so_far(temporary, tmp_path, capsys):
    def fail_in_third(row):
        assert row["generation"] < 3

    failures = []
    for call in [
        lambda: methuselah.search(box=600),
        lambda: methuselah.search(**SMALL, fitness=len),
        lambda: methuselah.compare({"fitness": [per_cell, len]}, **SMALL, generations=2),
        lambda: methuselah.search(**SMALL, crossover=by_rows, generations=5, on_generation=fail_in_third),
    ]:
        with pytest.raises(ValueError) as failure:
            call()
        failures.append(failure.value)
    assert not files(temporary)
    assert capsys.readouterr().err.count("The run so far is in this error's `run` attribute") == 1
    assert isinstance(failures[-1].__cause__, AssertionError)
    run = failures[-1].run
    assert methuselah.load(run.save(tmp_path / "rescued")).generations == 3
    assert same_history(run.resume(), methuselah.search(**SMALL, crossover=by_rows, generations=5))


def test_ctrl_c_keeps_a_run_that_has_no_out(temporary, capsys):
    def interrupt_in_third(row):
        if row["generation"] == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        methuselah.search(**SMALL, generations=5, on_generation=interrupt_in_third)
    (folder,) = temporary.iterdir()
    assert repr(str(folder)) in capsys.readouterr().err
    assert methuselah.load(folder).generations == 3


def test_with_a_crossover_rate_of_zero_no_pair_is_crossed():
    first = methuselah.search(**SMALL, generations=1)
    copied = methuselah.search(**SMALL, generations=4, crossover_rate=0, mutation=0)
    assert {member.board.tobytes() for member in copied.population} < {
        member.board.tobytes() for member in first.population
    }
    always = methuselah.search(**SMALL, generations=4, crossover_rate=1)
    assert same_history(always, methuselah.search(**SMALL, generations=4))


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_run_goes_on_after_its_fitness_has_forked_a_pool(tmp_path):
    pools = []

    def in_a_pool(life):
        if not pools:
            pools.append(multiprocessing.get_context("fork").Pool(1))
        return pools[0].apply(abs, (life.lifespan,))

    run = methuselah.search(**SMALL, fitness=in_a_pool, generations=2, out=tmp_path)
    with pools[0]:
        assert run.resume(generations=3).generations == 3


def test_a_debugger_can_step_through_a_search():
    def read_locals(frame, event, argument):
        assert frame.f_locals is not None
        return read_locals

    earlier = sys.gettrace()
    sys.settrace(read_locals)
    try:
        run = methuselah.search(**SMALL, generations=1).resume(generations=2)
    finally:
        sys.settrace(earlier)
    assert run.generations == 2
