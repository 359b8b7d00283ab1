"""`gpu=True`, on Mesa's software driver or on the device that METHUSELAH_GPU names."""

import os

import pytest

import methuselah

DEVICE = os.environ.get("METHUSELAH_GPU", "llvmpipe")
SOUPS = {"strategy": "random", "objective": "lifespan", "box": 6, "seed": 1}


def test_a_run_keeps_its_gpu_until_it_is_moved(monkeypatch, tmp_path):
    monkeypatch.setenv("METHUSELAH_GPU", DEVICE)
    run = methuselah.search(**SOUPS, gpu=True, evaluations=200, out=tmp_path)
    assert DEVICE.lower() in run.gpu.lower()
    assert run.best.lifespan == methuselah.measure(run.best).lifespan
    assert methuselah.load(tmp_path).resume(evaluations=300).gpu == run.gpu
    with pytest.warns(UserWarning, match="no single command repeats it"):
        moved = run.resume(evaluations=400, gpu=False)
    assert moved.gpu is None
    assert moved.evaluations == 400
    assert moved.score >= run.score


def test_a_refusal_names_the_keyword(monkeypatch):
    monkeypatch.setenv("METHUSELAH_GPU", "no such card")
    with pytest.raises(ValueError, match="for diehards; leave out `gpu`"):
        methuselah.search(objective="diehard", gpu=True)
    run = methuselah.search(**SOUPS, evaluations=10)
    assert run.gpu is None
    with pytest.raises(ValueError, match=r"no GPU .*resume\(gpu=False\)"):
        run.resume(gpu=True)
    with pytest.raises(ValueError, match="gpu must be"):
        run.resume(gpu="yes")
