"""What a `Measurement` works out when it is asked: later generations, and pictures."""

import numpy as np
import pytest
from student import R_PENTOMINO, SMALL, command, same_history

import methuselah


def plain_step(board, edges):
    padded = np.pad(board, 1, mode=edges)
    height, width = board.shape
    block = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
    return ((block == 3) | ((block == 4) & (board == 1))).astype(np.uint8)


@pytest.mark.parametrize("universe", ["walls:13x10", "torus:13x10", "plane"])
def test_cells_at_agrees_with_a_plain_simulator_before_and_after_the_end(universe):
    soups = np.random.default_rng(1).integers(0, 2, (6, 4, 5))
    lightweight_ship = "bo2bo$o$o3bo$4o!"
    settled_in_time = 0
    for pattern in [*soups, lightweight_ship]:
        life = methuselah.measure(pattern, universe)
        board = np.pad(life.to_array(), 65 if universe == "plane" else 0)
        for generation in range(120):
            assert life.cells_at(generation) == life.at(generation).sum() == board.sum()
            board = plain_step(board, "wrap" if universe.startswith("torus") else "constant")
        settled_in_time += life.lifespan < 100
    assert settled_in_time >= 3


def test_generations_of_several_lives_may_be_asked_for_in_any_order():
    # The three have the same cells, and differ only in their universe or their place.
    lives = [
        methuselah.measure(R_PENTOMINO, "walls:13x10"),
        methuselah.measure(R_PENTOMINO, "torus:13x10"),
        methuselah.measure(np.pad(R_PENTOMINO, ((4, 0), (6, 0))), "walls:13x10"),
    ]
    histories = []
    for life in lives:
        boards = [life.to_array()]
        for _ in range(40):
            boards.append(plain_step(boards[-1], "wrap" if life.universe.startswith("torus") else "constant"))
        histories.append(boards)
    rng = np.random.default_rng(1)
    for chosen in rng.integers(len(lives), size=40):
        for generation, other in rng.integers(40, size=(4, 2)):
            assert np.array_equal(lives[chosen].at(generation), histories[chosen][generation])
            assert lives[chosen].cells_at(other) == histories[chosen][other].sum()


def test_cells_at_needs_no_end_and_runs_no_cycle_twice():
    beacon = methuselah.measure("2o$2o$2b2o$2b2o!")
    assert [beacon.cells_at(10**18), beacon.cells_at(10**18 + 1)] == [8, 6]
    assert methuselah.measure(R_PENTOMINO, max_generations=10).cells_at(1103) == 116
    with pytest.raises(ValueError, match="generation must be a whole number"):
        beacon.cells_at(None)


def test_cells_at_scores_alike_in_a_function_and_in_a_formula():
    by_formula = methuselah.search(**SMALL, generations=4, fitness="cells_at(30)")
    by_function = methuselah.search(**SMALL, generations=4, fitness=lambda life: life.cells_at(30))
    assert by_formula.score == by_function.score == by_formula.best.cells_at(30)
    assert by_formula.history["mean_score"].tolist() == by_function.history["mean_score"].tolist()
    assert same_history(
        by_formula.resume(generations=5), methuselah.search(**SMALL, generations=5, fitness="cells_at(30)")
    )


@pytest.mark.parametrize(
    ("name", "keywords", "options"),
    [
        ("life.gif", {"frames": 5, "width": 320}, ["--frames=5", "--width=320"]),
        ("start.png", {}, []),
        ("start.svg", {"at": 0}, ["--at=0"]),
        ("stills.svg", {"at": ["start", np.int64(7), "end"]}, ["--at=start,7,end"]),
        ("stills.png", {"at": "peak,end"}, ["--at=peak,end"]),
    ],
)
def test_a_picture_is_the_commands(name, keywords, options, tmp_path):
    life = methuselah.measure(np.pad(R_PENTOMINO, ((4, 0), (6, 0))), "walls:30x20")
    (tmp_path / "life.rle").write_text(life.to_rle())
    theirs = tmp_path / f"command-{name}"
    assert command("render", tmp_path / "life.rle", "--out", theirs, *options).returncode == 0
    assert life.render(tmp_path / name, **keywords).read_bytes() == theirs.read_bytes()


def test_a_measurement_has_its_curve_its_boards_its_census_and_its_mcps():
    life = methuselah.measure(R_PENTOMINO)
    assert (len(life.populations), life.populations.sum(), life.populations[-1]) == (1104, life.total_cells, 116)
    assert life.at(0).tolist() == R_PENTOMINO
    assert life.at(1).tolist() == [[1, 1, 1], [1, 0, 0], [1, 1, 0]]
    assert life.at(1103).shape == (525, 501)
    assert life.mcps == 5
    assert {"apgcode": "xs4_33", "name": "block", "count": 8} in life.census
    walled = methuselah.measure(R_PENTOMINO, "walls:21x12")
    board = walled.to_array()
    for generation in range(40):
        assert (walled.at(generation) == board).all()
        block = sum(np.pad(board, 1)[y : y + 12, x : x + 21] for y in range(3) for x in range(3))
        board = ((block == 3) | ((block == 4) & (board == 1))).astype(np.uint8)
    growing = methuselah.measure("11bobo$2o8bo$2o9bo2bo$13b3o!")
    assert (growing.populations.size, growing.census, methuselah.measure("o!").at(1).shape) == (0, [], (0, 0))
