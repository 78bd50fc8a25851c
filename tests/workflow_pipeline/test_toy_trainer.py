"""The toy trainer's samplers, against enumeration, their transition matrix and the library."""

from pathlib import Path

import numpy as np
import oracle
import pytest
from scipy.special import erfc

from tempered_rbm import PT, PTEE, RBM
from tempered_rbm import train as library_train
from workflow.datasets.synthetic import toy
from workflow.errors import StudyError
from workflow.plan.study import load
from workflow.results.files import read_table, write_table
from workflow.studies.objections.measurements import trials
from workflow.studies.objections.measurements.reconstruction import refitted
from workflow.studies.objections.toy_trainer.floored import Floored
from workflow.studies.objections.toy_trainer.network import network_of
from workflow.studies.objections.toy_trainer.tempering import Tempering
from workflow.studies.objections.toy_trainer.trainer import _advance, sample, sampler_from, train
from workflow.studies.objections.toy_trainer.transition_matrix import settled, visible_distribution

PUBLISHED = Path(__file__).parents[2] / "data/published/objections"
TINY = RBM([[5.03], [4.11]], [-2.27, -1.73], [-4.39])  # no energy lies on a level
# Two modes of unequal weight, between which one Gibbs chain hardly moves.
TWO_MODES = RBM(np.full((6, 3), 3.0) + np.arange(3) / 10, np.full(6, -4.6), np.full(3, -9.3))
DATA = toy(0.001, 1000, 1)
SAMPLES = np.zeros(60_000, np.int64)


def advance(sampler, state, network, step):
    no_rows = SAMPLES[:0], np.zeros(0)
    _advance(sampler.step, state, network, *no_rows, step, step + 1, np.uint64(3), SAMPLES)


def exact(model):
    return oracle.joint_distribution(model).sum(axis=1)


def distance(states, distribution):
    found = np.bincount(states, minlength=len(distribution)) / len(states)
    return abs(found - distribution).sum() / 2


@pytest.mark.parametrize("rings", [1, 3])
def test_the_matrix_settles_on_the_model_unless_the_energies_are_kept(rings):
    assert visible_distribution(TINY) == pytest.approx(exact(TINY), abs=1e-12)
    assert settled(TINY, Tempering(4, rings=rings)) == pytest.approx(exact(TINY), abs=1e-12)
    kept = Tempering(4, rings=rings, kept_energies=True)
    biased = settled(TINY, kept)
    bias = abs(biased - exact(TINY)).sum() / 2
    assert distance(sample(TINY, kept, 1_000_000, seed=1), biased) < min(bias / 3, 0.002)


def test_two_chains_have_one_offer_a_sweep_so_kept_energies_are_exact():
    assert settled(TINY, Tempering(2, kept_energies=True)) == pytest.approx(exact(TINY), abs=1e-12)


@pytest.mark.parametrize(
    "sampler",
    [
        Tempering(6),
        Tempering(6, rings=3),
        Tempering(6, rings=3, mirrored=True),
        Floored(4, memory=100_000),
        Floored(4, "temperature", 0.3, memory=100_000),
        Floored(4, memory=100_000, floors=False),
    ],
    ids=str,
)
def test_samples_follow_the_enumerated_distribution(sampler):
    assert distance(sample(TWO_MODES, sampler, 1_000_000, seed=2), exact(TWO_MODES)) < 0.015


def test_every_floored_chain_samples_its_own_flattened_target():
    sampler, network = Floored(4, "temperature", 0.3, memory=100_000), network_of(TWO_MODES)
    chains, counts = sampler.start(), np.zeros((4, 64))
    for step in range(len(SAMPLES)):
        advance(sampler, chains, network, step)
        counts[range(4), chains.visible] += step >= 2000
    energies = oracle.energy(TWO_MODES, oracle.all_states(6)[:, None], oracle.all_states(3))
    for beta, floor, found in zip(chains.betas[1:], chains.floors[1:], counts[1:], strict=True):
        floored, plain = (np.exp(-beta * np.maximum(energies, at)).sum(1) for at in (floor, -99))
        errors = [abs(found / found.sum() - p / p.sum()).sum() / 2 for p in (floored, plain)]
        assert errors[0] < min(0.03, errors[1])


@pytest.mark.parametrize(("theirs", "rings"), [(PT(10), 1), (PTEE(10, 5), 5)], ids=["PT", "PTEE"])
def test_the_exact_samplers_swap_and_learn_as_the_librarys_do(theirs, rings):
    how = {"hidden": 10, "updates": 30_000, "learning_rate": 0.01}
    ours = [train(DATA, Tempering(rings=rings), seed=seed, **how) for seed in range(6)]
    library = [
        library_train(DATA, theirs, batch_size=1, seed=seed, check=False, **how)
        for seed in range(6)
    ]
    assert ours[0].models[0].digest == library[0].snapshots[0].model.digest
    counts = sum(run.swaps_accepted[np.triu_indices(10, 1)] for run in library)
    assert abs(sum(run.statistics["accepted"] for run in ours) - counts).sum() < 0.03 * counts.sum()
    scores = [
        np.mean([oracle.log_likelihood(model, DATA).mean() for model in models])
        for models in ([run.models[-1] for run in ours], [run.model for run in library])
    ]
    assert scores[0] == pytest.approx(scores[1], abs=0.05)


def test_expected_energy_takes_each_chains_own_hidden_probabilities():
    sampler = Tempering(3, rings=10**6, expected_energy=True)  # each chain is alone
    ladder = sampler.start()
    advance(sampler, ladder, network_of(TWO_MODES), 0)
    assert ladder.accepted.sum() == 0
    v = oracle.all_states(6)[ladder.visible]
    h = oracle.hidden_probabilities(TWO_MODES, v, ladder.betas[:, None])
    assert ladder.energies == pytest.approx(oracle.energy(TWO_MODES, v, h), abs=1e-4)


def test_refitting_recovers_a_ladder_from_its_shares_of_accepted_swaps():
    true, even = np.array([1, 0.6, 0.3, 0.1, 0]), np.linspace(1, 0, 5)
    shares = [erfc(-3 * np.diff(betas)) for betas in (even, true)]
    assert refitted(even, *shares) == pytest.approx(true)


def test_what_it_cannot_do_is_refused():
    with pytest.raises(StudyError, match="kept_energies"):
        sampler_from({"kept_energy": True})
    with pytest.raises(ValueError, match="at most 16 units"):
        train(DATA, Tempering(), hidden=17, updates=1, learning_rate=0.1, seed=0)
    with pytest.raises(ValueError, match="too many states"):
        settled(TWO_MODES, Tempering())


def test_published_trials_train_again_to_the_same_bits():
    assert trials.faults(load("objections"), PUBLISHED, count=3, seed=0) == []


@pytest.mark.parametrize(
    ("column", "change", "reason"),
    [("log_likelihood", 0.02, "its log_l"), ("digest", "0", "its digest"), ("seed", 1, "its rows")],
)
def test_altered_trials_fail_verification(column, change, reason, tmp_path):
    rows = read_table("trials", [PUBLISHED / "trials.csv"])
    write_table("trials", rows.assign(**{column: rows[column] + change}), tmp_path / "trials.csv")
    ((_, why),) = trials.faults(load("objections"), tmp_path, count=1, seed=0)
    assert why.startswith(reason)
