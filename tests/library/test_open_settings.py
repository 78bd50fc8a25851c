"""Where the settings that a call leaves open come from."""

import shutil

import pytest
from library.cases import assert_same_run
from library.support import FIXTURES, binary_rows, clustered_rows

from tempered_rbm import PCD, PT, PTEE, load_run, train
from tempered_rbm.auto import recipe
from tempered_rbm.training import settings

DATA = clustered_rows(rows=60, units=9)
SHORT = {"hidden": 3, "updates": 40, "check": False}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.h5"


def test_options_are_laid_over_a_name_or_a_preset():
    options = {"sampler_options": {"chains": 3}, **SHORT}
    assert_same_run(train(DATA, "ptee", **options), train(DATA, PTEE(3), **SHORT))
    ladder = {"reference": "mixture", "adaptive": True, "weighted": True}
    expected = train(DATA, PT(3, **ladder), preset="auto", **SHORT)
    assert_same_run(train(DATA, "auto", **options), expected)
    assert train(DATA, "ptee", preset="auto", **options).sampler == PTEE(3, **ladder)
    with pytest.raises(ValueError, match="option of PCD must be one of steps, not 'chains'"):
        train(DATA, "pcd", **options)


@pytest.mark.parametrize("sampler", [None, "ptee", PTEE(3, 2)], ids=str)
def test_the_run_file_supplies_what_is_left_open(sampler, path):
    unusual = {"seed": 3, "l1": 0.01, "weight_scale": 0.1, "snapshots": [7], "batch_size": 4}
    unusual |= {"init": train(DATA, PCD(1), **SHORT), **SHORT}
    train(DATA, PTEE(3, 2), path=path, stop_after=20, **unusual)
    resumed = train(DATA, sampler, path=path, check=False)
    assert_same_run(resumed, train(DATA, PTEE(3, 2), **unusual))


def test_the_same_call_resumes_after_auto_has_changed_its_mind(path, monkeypatch):
    unbroken = train(DATA, **SHORT)
    train(DATA, path=path, stop_after=20, **SHORT)
    monkeypatch.setattr(recipe, "HIGHEST_RATE", 0.3)
    monkeypatch.setattr(recipe, "_rows_to_hold_out", lambda _: 3)
    monkeypatch.setattr(settings, "preset_sampler", lambda _: PT(2))
    assert train(DATA, **SHORT).digest != unbroken.digest
    assert_same_run(train(DATA, "auto", path=path, **SHORT), unbroken)


@pytest.mark.parametrize(("first", "second"), [("auto", "pt"), ("pt", "auto"), ("pt", "ptee")])
def test_a_run_file_does_not_stand_in_for_another_sampler(first, second, path):
    train(DATA, first, path=path, **SHORT)
    with pytest.raises(ValueError, match="other settings"):
        train(DATA, second, path=path, **SHORT)


def test_a_run_of_the_former_preset_recommended_resumes_and_continues(path):
    shutil.copy(FIXTURES / "format-2-recommended.h5", path)
    assert (load_run(path).settings.preset, load_run(path).updates) == ("recommended", 50)
    rows, sampler = binary_rows(12, 6), PT(reference="base_rate", adaptive=True, weighted=True)
    explicit = train(rows, sampler, centred=True, hidden=3, updates=100, snapshots=1, check=False)
    resumed = train(rows, path=path, check=False)
    assert_same_run(resumed, explicit)
    longer = [train(rows, init=run, updates=9, check=False) for run in (resumed, explicit)]
    assert_same_run(*longer)
