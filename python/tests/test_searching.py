"""`search` has the options and the results of the command."""

import inspect
import re
import subprocess
import sys

import numpy as np
import pytest
from student import R_PENTOMINO, TEXTBOOK, command, same_history

import methuselah


def test_a_search_is_repeatable_and_may_keep_its_folder(tmp_path):
    options = {**TEXTBOOK, "fitness": "lifespan / initial_cells", "generations": 5}
    run = methuselah.search(**options)
    again = methuselah.search(**options, threads=1, out=tmp_path, log_population=True)
    assert run.top == again.top
    assert run.path is None
    assert run.score == run.best.lifespan / run.best.initial_cells == run.history["best_so_far"][-1]
    assert run.history["evaluations"].tolist() == [20, 40, 60, 80, 100]
    assert methuselah.measure(again.path).total_cells == run.best.total_cells
    assert (tmp_path / "report.html").exists()
    assert (tmp_path / "population.csv").exists()
    with pytest.raises(ValueError, match="already exists"):
        methuselah.search(out=tmp_path)


def test_results_show_as_pictures():
    assert "End: generation 1103" in methuselah.measure(R_PENTOMINO)._repr_svg_()
    assert methuselah.search(**TEXTBOOK, generations=2)._repr_html_().count("<svg") == 2
    with pytest.warns(UserWarning, match="none died out"):
        barren = methuselah.search(objective="diehard", strategy="random", density=1, box=2, evaluations=3)
    assert barren.best is None
    assert "got a score" in barren._repr_html_()


def test_a_switch_is_read_by_its_value(tmp_path):
    run = methuselah.search(descendants_only=0, log_population=np.False_, evaluations=5, seed=1, out=tmp_path)
    assert run.best == methuselah.search(evaluations=5, seed=1).best
    with pytest.raises(ValueError, match="descendants_only must be True or False"):
        methuselah.search(descendants_only="no")


def test_every_option_of_a_search_is_a_keyword():
    manual = subprocess.run(
        [sys.executable, "-m", "methuselah", "search", "-h"], capture_output=True, text=True, check=True
    )
    flags = set(re.findall(r"(?m)^ +--([a-z-]+)", manual.stdout)) - {"cluster", "watch", "port", "json"}
    keywords = set(inspect.signature(methuselah.search).parameters) - {"stop", "on_generation"}
    assert flags == {keyword.rstrip("_").replace("_", "-") for keyword in keywords}


def test_an_exhaustive_search_says_what_it_has_proved():
    run = methuselah.search(strategy="exhaustive", objective="lifespan", box=3, max_cells=5)
    assert (run.score, run.covered, run.proved, run.undecided) == (1104, 1, True, [])


def test_a_run_of_the_command_is_loaded_and_goes_on_as_if_it_had_not_stopped(tmp_path):
    assert command("search", "--box", 24, "--seed", 1, "--evaluations", 1500, "--out", tmp_path).returncode == 0
    resumed = methuselah.load(tmp_path).resume(evaluations=4000)
    whole = methuselah.search(box=24, seed=1, evaluations=4000)
    assert resumed.top == whole.top == methuselah.load(tmp_path).top
    assert same_history(resumed, whole)
    assert command("resume", tmp_path, "--evaluations", 5000).returncode == 0


def test_only_new_is_taken_over_from_a_run_unless_known_patterns_are_allowed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    earlier = methuselah.search(objective="lifespan", box=7, only_new=True, evaluations=5, seed=1, out=tmp_path / "run")
    keywords = {"from_": [earlier.path, "bo$3bo$2o2b3o!"], "strategy": "random", "evaluations": 1, "seed": 1}
    assert methuselah.search(**keywords, allow_known=True).score == 5206
    with pytest.warns(UserWarning, match="`only_new`"):
        assert methuselah.search(**keywords).score < 5206
