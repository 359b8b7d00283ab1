"""The notebook and the examples for students do what their texts say."""

import re
import runpy
from pathlib import Path

import nbclient
import nbformat

import methuselah


def test_the_worked_example_of_evolve_has_the_lives_that_its_table_gives():
    text = (Path(__file__).parents[2] / "docs/evolve.md").read_text(encoding="utf-8")
    example = text.split("## A worked example")[1]
    lives = [methuselah.measure(rle) for rle in re.findall(r"--rle '(.*)'", example)]
    rows = re.findall(r"(?m)^\| Late change \d \|.*\| (\S+) \| (\S+) \|$", example.replace(",", ""))
    assert len(rows) == 4
    for parent, child, (hit, lifespan) in zip(lives[:-1], lives[1:], rows, strict=True):
        assert child.lifespan == int(lifespan)
        # Each added object keeps its number of cells for as long as it is undisturbed.
        added_cells = child.initial_cells - parent.initial_cells
        extra_cells = child.populations[: int(hit) + 1] - parent.populations[: int(hit) + 1]
        assert set(extra_cells[:-1]) == {added_cells}
        assert extra_cells[-1] != added_cells


def test_the_deap_example_raises_its_mean(capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "examples/with_deap.py"), run_name="__main__")
    means = [int(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    assert len(means) == 30
    assert means[-1] > 1.5 * means[0]


def test_the_notebook_does_the_assignment_and_shows_progress(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "docs/assignment.ipynb", as_version=4)
    what_the_text_says = """
assert run.last_gain_generation == 2 and run.history["best_score"][2:].max() < run.score
assert round(fittest.probability, 1) == 0.2 and fittest.fitness > 200 * members.fitness.median()
assert run.history["diversity"][9] < 0.1 < 0.3 < variations["Tournaments"].history["diversity"].min()
assert run.score < variations["Elitism"].score < 1.001 * run.score < variations["Both"].score
assert [round(value["final_diversity"], 2) for value in weak.values] == [0.06, 0.05, 0.42, 0.36]
assert "no difference" in weak.verdict
assert len({life.lifespan for life in lives.values()}) == 4
"""
    notebook.cells.append(nbformat.v4.new_code_cell(what_the_text_says))
    notebook.cells.append(nbformat.v4.new_code_cell("_ = methuselah.search(strategy='classic', time=2)"))
    nbclient.NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert {"text/html", "image/svg+xml", "image/png", "image/gif"} <= set(kinds)
    assert outputs[-1]["data"]["text/plain"].startswith("best total-cells")
    assert not [output for output in outputs if "UserWarning" in output.get("text", "")]
    assert {"report.html", "winner.gif", "board.csv"} <= {path.name for path in (tmp_path / "homework").iterdir()}
