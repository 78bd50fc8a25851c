"""Where a ladder on a tiny model settles, from the exact matrix of its Gibbs step and sweep."""

import numpy as np
from scipy import sparse

from tempered_rbm import RBM
from tempered_rbm.kernels.layout import Doubles, Integers
from tempered_rbm.samplers.tempering import ladders
from workflow.studies.objections.toy_trainer.tempering import Tempering

MAX_LADDER_STATES = 1 << 20


def visible_distribution(model: RBM) -> Doubles:
    """The model's own, by enumeration. Bit j of a state is unit j."""
    return _boltzmann(model.free_energy(_states(model.visible)))


def settled(model: RBM, sampler: Tempering) -> np.ndarray:
    """The coldest chain's stationary distribution over the visible states."""
    if sampler.expected_energy or sampler.mirrored:
        raise ValueError("the matrix is only that of the exact sweep, or one that keeps energies")
    if 1 << (model.visible + model.hidden) * sampler.chains > MAX_LADDER_STATES:
        raise ValueError(f"{sampler.chains} chains of {model} have too many states to enumerate")
    energies, betas = _joint_energies(model), ladders.betas(sampler.ladder, sampler.chains)
    hidden_states = energies.shape[1]
    before, after, chance = _sweep(energies.ravel(), betas, sampler)
    # A Gibbs step starts from the hidden layer, so the ladder's hidden states are a Markov chain.
    gibbs: np.ndarray = np.ones((1, 1))
    for beta in betas:
        gibbs = np.kron(gibbs, _gibbs_step(beta * energies))
    hidden = np.ravel_multi_index(tuple((after % hidden_states).T), [hidden_states] * len(betas))
    matrix = gibbs @ sparse.csc_array((chance, (before, hidden)), shape=gibbs.shape[::-1])
    # π (I - matrix) = 0 and Σπ = 1, in one system.
    stationary = np.linalg.solve((np.eye(len(matrix)) - matrix + 1).T, np.ones(len(matrix)))
    flow = (stationary @ gibbs)[before] * chance
    return np.bincount(after[:, 0] // hidden_states, flow, len(energies))


def _states(units: int) -> np.ndarray:
    return np.arange(1 << units)[:, None] >> np.arange(units) & 1


def _joint_energies(model: RBM) -> Doubles:
    v, h = _states(model.visible), _states(model.hidden)
    return -(v @ model.weights @ h.T + (v @ model.visible_bias)[:, None] + h @ model.hidden_bias)


def _boltzmann(energies: Doubles, axis: int | None = None) -> Doubles:
    weights = np.exp(energies.min() - energies)
    return weights / weights.sum(axis=axis, keepdims=True)


def _gibbs_step(energies: Doubles) -> Doubles:
    """From each hidden state to each joint one: v given h, then h given v."""
    step = _boltzmann(energies, axis=0).T[:, :, None] * _boltzmann(energies, axis=1)
    return step.reshape(len(step), -1)


def _sweep(
    energy_of: Doubles, betas: Doubles, sampler: Tempering
) -> tuple[Integers, Integers, Doubles]:
    """Every course of a sweep: the ladder's state before, each chain's after, and its chance."""
    states = np.indices([len(energy_of)] * len(betas)).reshape(len(betas), -1).T
    first = energy_of[states]
    above = first - first.min(axis=1, keepdims=True)
    spread = above.max(axis=1, keepdims=True)
    rings = (above / np.where(spread > 0, spread, 1) * (sampler.rings - 1)).astype(int)
    before, chance = np.arange(len(states)), np.ones(len(states))
    for hot in range(len(betas) - 1, 0, -1):
        mates = rings[before, :hot] == rings[before, hot, None]
        offered = np.flatnonzero(mates.any(axis=1))
        cold, each = hot - 1 - mates[offered, ::-1].argmax(axis=1), np.arange(len(offered))
        swapped = states[offered]
        seen = first[before[offered]] if sampler.kept_energies else energy_of[swapped]
        log_ratio = (betas[cold] - betas[hot]) * (seen[each, cold] - seen[:, hot])
        accepted = chance[offered] * np.exp(np.minimum(log_ratio, 0))
        swapped[each, cold], swapped[:, hot] = states[offered, hot], states[offered, cold]
        chance[offered] -= accepted
        before, states = np.append(before, before[offered]), np.vstack([states, swapped])
        chance = np.append(chance, accepted)
    return before, states, chance
