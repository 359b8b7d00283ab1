"""`measure` and `measure_many`."""

import multiprocessing
import sys

import numpy as np
import pytest
from student import R_PENTOMINO, TEXTBOOK

import methuselah


def test_a_pattern_may_be_an_array_rle_a_path_or_a_result(tmp_path):
    path = tmp_path / "r.rle"
    path.write_text("x = 3, y = 3\nb2o$2o$bo!")
    expected = methuselah.measure(R_PENTOMINO)
    assert (expected.lifespan, expected.final_cells, expected.ships, expected.outcome) == (1103, 116, 6, "settled")
    fortran = np.asfortranarray(np.array(R_PENTOMINO, dtype=float))
    for pattern in [np.array(R_PENTOMINO, dtype=bool), fortran, "b2o$2o$bo!", path, str(path), expected]:
        assert methuselah.measure(pattern) == expected
    assert expected.to_array().tolist() == R_PENTOMINO


def test_a_life_is_set_beside_the_published_and_the_known(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    life = methuselah.measure(R_PENTOMINO)
    many = methuselah.measure_many([R_PENTOMINO, "o!"])
    assert (life.best_known["name"], life.fingerprint) == ("R-pentomino", "ash-e33b7258245fa31a")
    assert list(many["best_known"]) == [life.best_known, None]
    assert "lifespan=1103" in repr(life)
    assert "best_known" not in repr(life)
    assert list(many["fingerprint"]) == [life.fingerprint, None]
    assert list(many["best_known_by_cells"]) == [life.best_known_by_cells, None]
    assert life.best_known_by_cells["lifespan"] >= life.lifespan
    assert life in {life}
    first = methuselah.search(**TEXTBOOK, generations=2, out=tmp_path / "first")
    second = methuselah.search(**TEXTBOOK, generations=2, known=[first.path], only_new=True)
    assert second.best.fingerprint != first.best.fingerprint
    assert 0 <= second.last_gain_seconds <= second.seconds + 0.001


def test_an_array_keeps_its_margins_on_a_grid():
    board = np.zeros((7, 7), int)
    board[4:, 4:] = R_PENTOMINO
    life = methuselah.measure(board, universe="walls:30x30")
    assert life.lifespan == 130
    assert methuselah.measure(life.to_array(), "walls:30x30") == life == methuselah.measure(life)
    assert methuselah.search(from_=board, universe="walls:30x30", evaluations=1, density=0).best.x == life.x


def test_many_patterns_give_the_figures_of_each():
    soups = np.random.default_rng(1).integers(0, 2, (60, 5, 6))
    figures = methuselah.measure_many(soups, rule="B36/S23", universe="torus:20x20")
    for place, soup in enumerate(soups):
        for name, value in vars(methuselah.measure(soup, "torus:20x20", "B36/S23")).items():
            assert figures[name][place] == value or (value is None and np.isnan(figures[name][place])), name
    mixed = methuselah.measure_many([R_PENTOMINO, "11bobo$2o8bo$2o9bo2bo$13b3o!"])
    assert mixed["lifespan"][0] == 1103
    assert np.isnan(mixed["lifespan"][1])
    assert mixed["outcome"][1] == "growing"
    assert methuselah.measure_many([]).keys() == figures.keys()


def test_a_doubt_is_a_warning():
    with pytest.warns(UserWarning, match="cut short"):
        methuselah.measure("3o$3o")


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_forked_process_can_go_on_measuring():
    methuselah.measure_many([R_PENTOMINO] * 4)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(methuselah.measure_many, ([R_PENTOMINO],)).get(60)["lifespan"][0] == 1103


def test_a_rule_may_have_hensels_letters():
    ship = methuselah.measure("3o$bo!", rule="tlife")
    assert (ship.rule, ship.lifespan, ship.ships) == ("B3/S2-i34q", 0, 1)
    assert methuselah.measure(ship.to_rle()) == ship
    run = methuselah.search(rule="b3s2-i34q", objective="lifespan", evaluations=500, seed=1, quiet=True)
    assert run.best.rule == "B3/S2-i34q"
    assert methuselah.measure(run.best).lifespan == run.best.lifespan
    with pytest.raises(ValueError, match="`j` is not a letter of S2"):
        methuselah.measure("3o!", rule="B3/S2-j3")
