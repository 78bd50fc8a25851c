"""A researcher's own pairing rule runs on the compiled path, and its faults are reported."""

import numba
import numpy as np
import pytest
from library.cases import assert_same_run
from library.support import binary_rows

from tempered_rbm import PT, PTEE, load_run, train
from tempered_rbm.samplers.identity import rule_name

SMALL = {"data": binary_rows(9, 6), "hidden": 3, "updates": 60, "learning_rate": 0.5}


def within_rings(sweep):
    for hot in range(len(sweep.rings) - 1, 0, -1):
        for cold in range(hot - 1, -1, -1):
            if sweep.rings[cold] == sweep.rings[hot]:
                yield hot, cold  # either order will do
                break


@pytest.mark.parametrize("rule", [within_rings, numba.njit(within_rings)], ids=["plain", "njit"])
def test_a_transcription_of_ptee_gives_its_bits(rule):
    own = train(sampler=PTEE(6, 3, pairing=rule), threads=2, **SMALL)
    assert_same_run(own, train(sampler=PTEE(6, 3), **SMALL))


def nearest_to_half(sweep):
    yield 0, 1 + np.abs(sweep.betas[1:] - 0.5).argmin()


def test_a_rule_sees_the_inverse_temperatures_as_they_now_stand(tmp_path):
    sampler = PT(4, ladder=[1, 0.9, 0.8, 0.4], pairing=nearest_to_half)
    assert train(sampler=sampler, **SMALL).swaps_attempted[0].tolist() == [0, 0, 0, 600]

    sampler = PT(4, ladder=[1, 0.99, 0.98, 0.1], pairing=nearest_to_half, adaptive=True)
    how = SMALL | {"sampler": sampler, "updates": 400, "path": tmp_path / "run.h5"}
    before = train(stop_after=300, **how)
    offers = (train(stop_after=301, **how).swaps_attempted - before.swaps_attempted)[0]
    assert before.swaps_attempted[0, 3] >= 1000  # until the ladder first adapted
    assert offers.argmax() == 1 + np.abs(before.betas[1:] - 0.5).argmin() != 3


RULE = """
def rule(sweep):
    if len("# it's") > 1:
        yield 0, 1
"""


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        (":\n    if", ":  # it's mine\n    # all mine\n    if", True),
        ("0, 1", "0, 2", False),
        ("> 1", "> 9", False),
    ],
)
def test_its_name_follows_its_code_and_not_its_comments(old, new, same, tmp_path):
    def name(file, source):
        file.write_text(source)
        exec(compile(source, file, "exec"), scope := {})
        return rule_name(scope["rule"])

    first = name(tmp_path / "first.py", RULE)
    assert (name(tmp_path / "edited.py", RULE.replace(old, new)) == first) == same


def cold_chain_with(other):
    def rule(sweep):
        yield 0, other

    return rule


def test_a_run_resumes_with_its_own_rule_and_no_other(tmp_path):
    path, sampler = tmp_path / "run.h5", PT(4, pairing=cold_chain_with(2))
    train(sampler=sampler, path=path, stop_after=31, **SMALL)
    saved = load_run(path)
    assert saved.swaps_attempted[0].tolist() == [0, 0, 310, 0]
    with pytest.raises(ValueError, match="pairing="):
        train(sampler=PT(4, pairing=cold_chain_with(3)), path=path, **SMALL)
    with pytest.raises(ValueError, match="pass its function"):
        train(sampler=saved.sampler, path=path, **SMALL)
    assert_same_run(train(sampler=sampler, path=path, **SMALL), train(sampler=sampler, **SMALL))


def faulty(sweep):
    """Each length of ladder has another fault, so that one compilation serves for all."""
    chains = len(sweep.rings)
    if sweep.number < 30:
        yield 0, 1
    elif chains == 2:
        yield 0, chains
    elif chains == 3:
        yield -1, 0
    elif chains == 4:
        yield 1, 1
    elif chains == 5:
        yield 0, sweep.rings[chains]
    elif chains == 6:
        raise ZeroDivisionError
    else:
        while True:
            yield 0, 1


@pytest.mark.parametrize(
    ("chains", "fault"),
    [
        (2, "not two different chains"),
        (3, "not two different chains"),
        (4, "not two different chains"),
        (5, "past the end"),
        (6, "raised an exception"),
        (7, "more than"),
    ],
)
def test_a_faulty_rule_is_reported_and_spoils_no_checkpoint(chains, fault, tmp_path):
    path = tmp_path / "run.h5"
    with pytest.raises(ValueError, match=fault):
        train(sampler=PT(chains, pairing=faulty), path=path, checkpoint_seconds=0, **SMALL)
    assert load_run(path).updates == 30


def test_a_rule_that_numba_cannot_compile_is_named():
    def reads_a_file(sweep):
        yield 0, len(open("pairs.txt").read())  # noqa: SIM115

    with pytest.raises(ValueError, match="cannot compile the rule reads_a_file"):
        train(sampler=PT(3, pairing=reads_a_file), **SMALL)
