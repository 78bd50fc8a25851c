"""The equations of Ji & Zhang 2014 in plain NumPy: the tests' oracle and the benchmarks' baseline.

Nothing here imports the library. A `model` is anything with `weights`, `visible_bias` and
`hidden_bias`; arithmetic stays in their dtype. An `rng` is a `numpy.random.Generator`, or anything
with its `random` method. `reference` is a pair of log-odds, visible and hidden, that the units have
at β = 0; the paper's are 0. Chain 0 is the coldest.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

UNIFORM = (0.0, 0.0)


class Model(NamedTuple):
    weights: np.ndarray  # W, (visible, hidden)
    visible_bias: np.ndarray  # c
    hidden_bias: np.ndarray  # b


def sigmoid(x):
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-x))


def softplus(x):
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))  # np.logaddexp is several times slower


def log_sum_exp(x):
    return x.max() + np.log(np.exp(x - x.max()).sum())


def bernoulli(probabilities, rng):
    dtype = probabilities.dtype
    return (rng.random(probabilities.shape, dtype=dtype) < probabilities).astype(dtype)


# The model


def energy(model, v, h, reference=UNIFORM):
    """Equation 3. With a reference, what β multiplies: the energy less the reference's."""
    visible, hidden = model.visible_bias - reference[0], model.hidden_bias - reference[1]
    return -((v @ model.weights) * h).sum(axis=-1) - h @ hidden - v @ visible


def hidden_probabilities(model, v, beta=1.0, reference=UNIFORM):
    """Equation 6, at inverse temperature β."""
    return sigmoid(beta * (v @ model.weights + model.hidden_bias) + (1 - beta) * reference[1])


def visible_probabilities(model, h, beta=1.0, reference=UNIFORM):
    """Equation 7, at inverse temperature β."""
    return sigmoid(beta * (h @ model.weights.T + model.visible_bias) + (1 - beta) * reference[0])


def free_energy(model, v):
    return -(v @ model.visible_bias) - softplus(v @ model.weights + model.hidden_bias).sum(axis=-1)


# Enumeration


def all_states(units, dtype=np.float64):
    """Every 0/1 row; row k holds the bits of k, lowest first."""
    return (np.arange(2**units)[:, None] >> np.arange(units) & 1).astype(dtype)


def joint_distribution(model, beta=1.0, reference=UNIFORM):
    """Equation 8, as a table over `all_states` of v (rows) and of h (columns)."""
    v, h = (all_states(units, model.weights.dtype) for units in model.weights.shape)
    at_zero = (v * reference[0]).sum(axis=1)[:, None] + (h * reference[1]).sum(axis=1)
    exponents = at_zero - beta * energy(model, v[:, None], h, reference)
    return np.exp(exponents - log_sum_exp(exponents))


def mixture_joint_distribution(model, beta, shares, visible, hidden):
    """The same for Σ_k exp(-βE) q(k, v, h)^(1 - β), where component k has these log-odds."""
    v, h = (all_states(units) for units in model.weights.shape)
    table = 0
    for share, r, s in zip(shares, visible, hidden, strict=True):
        q = share * np.outer(np.exp(v @ r - softplus(r).sum()), np.exp(h @ s - softplus(s).sum()))
        table += np.exp(-beta * energy(model, v[:, None], h)) * q ** (1 - beta)
    return table / table.sum()


def log_z(model):
    """Equation 2, with the larger layer summed out."""
    if model.weights.shape[1] < model.weights.shape[0]:
        model = Model(model.weights.T, model.hidden_bias, model.visible_bias)
    return log_sum_exp(-free_energy(model, all_states(len(model.weights), model.weights.dtype)))


def log_likelihood(model, v):
    """Equation 4."""
    return -free_energy(model, v) - log_z(model)


# Categorical columns and gaps


def column_states(widths):
    """Every row that columns of these widths can hold: 1 is a bit, and more are one-hot."""
    levels = [[[0], [1]] if width == 1 else np.eye(width) for width in widths]
    return np.array([np.concatenate(row) for row in itertools.product(*levels)], float)


def column_distribution(model, widths, row=None):
    """p(v) over `column_states`, with 0 where v differs from a cell of `row` that is not NaN."""
    states = column_states(widths)
    logs = -free_energy(model, states)
    fits = True if row is None else ((states == row) | np.isnan(row)).all(axis=1)
    return np.exp(logs - log_sum_exp(logs)) * fits


def column_gradient(model, widths, rows, weights):
    """Of the weighted mean log-likelihood of the rows' known cells."""
    states = column_states(widths)
    given = np.array([column_distribution(model, widths, row) for row in rows])
    excess = np.average(given / given.sum(axis=1, keepdims=True), axis=0, weights=weights)
    excess -= column_distribution(model, widths)
    hidden = hidden_probabilities(model, states)
    return Model((states.T * excess) @ hidden, excess @ states, excess @ hidden)


# Sampling


def gibbs_step(model, h, rng, beta=1.0, reference=UNIFORM):
    """v | h, then h | v. `beta` is a number, or a column with one for each row."""
    v = bernoulli(visible_probabilities(model, h, beta, reference), rng)
    return v, bernoulli(hidden_probabilities(model, v, beta, reference), rng)


def even_ladder(chains, dtype=np.float64):
    return np.linspace(1, 0, chains, dtype=dtype)


def energy_levels(energies, rings, top_ring="alone", spacing="even"):
    """H_1 … H_d of equation 10, from the lowest energy to the highest or to one gap below it."""
    gaps = rings - 1 if top_ring == "alone" else rings
    widths = np.ones(gaps) if spacing == "even" else 2.0 ** np.arange(gaps)
    share = np.concatenate([[0], np.cumsum(widths) / widths.sum()])[:rings]
    return (1 - share) * energies.min() + share * energies.max()


def energy_rings(energies, rings, top_ring="alone", spacing="even", levels=None):
    """Equation 12: ring j is [H_j, H_j+1). Fixed `levels` are H_2 … H_d."""
    if levels is None:
        if energies.min() == energies.max():
            return np.zeros(len(energies), int)
        levels = energy_levels(energies, rings, top_ring, spacing)[1:]
    return np.searchsorted(levels, energies, side="right")


def neighbours(rings):
    """PT's pairs, from hottest to coldest."""
    return [(hot - 1, hot) for hot in reversed(range(1, len(rings)))]


def ring_neighbours(rings):
    """PTEE's pairs: PT's, among the chains of each ring."""
    members = (np.flatnonzero(rings == ring) for ring in set(rings))
    return _hottest_first(pair for chains in members for pair in itertools.pairwise(chains))


def all_pairs(rings):
    pairs = itertools.combinations(range(len(rings)), 2)
    return _hottest_first((cold, hot) for cold, hot in pairs if rings[cold] == rings[hot])


def _hottest_first(pairs):
    return sorted(pairs, key=lambda pair: pair[::-1], reverse=True)


def swap_probability(beta_r, beta_s, energy_r, energy_s):
    """Equations 9 and 13."""
    return math.exp(min(0, (beta_r - beta_s) * (energy_r - energy_s)))


def sweep(betas, energies, pairs, rng):
    """Offer each pair a swap in turn. Returns the chain that each chain's new state came from."""
    order = list(range(len(betas)))
    for r, s in pairs:
        chance = swap_probability(betas[r], betas[s], energies[order[r]], energies[order[s]])
        if rng.random() < chance:
            order[r], order[s] = order[s], order[r]
    return order


def tempered_step(model, h, betas, rng, rings=1, pairing=ring_neighbours, reference=UNIFORM, **how):
    """Local moves, then global ones, on h of shape (ladder, chain, unit). One ring is PT.

    `how` goes to `energy_rings`.
    """
    ladders, chains, _ = h.shape
    column = np.tile(betas, ladders).astype(h.dtype)[:, None]
    v, h = gibbs_step(model, h.reshape(ladders * chains, -1), rng, column, reference)
    rows = []
    for ladder, energies in enumerate(energy(model, v, h, reference).reshape(ladders, chains)):
        if rings == 1 and pairing is ring_neighbours:
            pairs = neighbours(energies)
        else:
            pairs = pairing(energy_rings(energies, rings, **how))
        rows.append(ladder * chains + np.array(sweep(betas, energies, pairs, rng)))
    return v[np.array(rows)], h[np.array(rows)]


# Learning


def gradient(model, data, samples, sample_weights=None, offsets=None):
    """Equation 5, with `samples` of v for the model's term and h summed out of both terms.

    `offsets`, a visible and a hidden vector, give the centred gradient (Melchior, Fischer & Wiskott
    2016), expressed in the parameters of the uncentred model.
    """
    if sample_weights is None:
        sample_weights = np.full(len(samples), 1 / len(samples), samples.dtype)
    positive, negative = hidden_probabilities(model, data), hidden_probabilities(model, samples)
    visible_step = data.mean(axis=0) - sample_weights @ samples
    hidden_step = positive.mean(axis=0) - sample_weights @ negative
    if offsets is not None:
        data, samples = data - offsets[0], samples - offsets[0]
        positive, negative = positive - offsets[1], negative - offsets[1]
    step = data.T @ (positive / len(data)) - samples.T @ (sample_weights[:, None] * negative)
    if offsets is None:
        return Model(step, visible_step, hidden_step)
    return Model(step, visible_step - step @ offsets[1], hidden_step - offsets[0] @ step)


def exact_gradient(model, data, offsets=None):
    states = all_states(len(model.weights), model.weights.dtype)
    return gradient(model, data, states, np.exp(log_likelihood(model, states)), offsets)


def student_slope(weights, strength, scale):
    """The derivative of -strength Σ log(scale² + W²) / 2."""
    return -strength * weights / (scale**2 + weights**2)


def ascend(model, direction, rate):
    parameters = model.weights, model.visible_bias, model.hidden_bias
    return Model(*(old + rate * step for old, step in zip(parameters, direction, strict=True)))


def pcd_update(model, batch, h, rate, rng, steps=1, offsets=None):
    """One update by PCD. Returns the new model and the chains' new h, (chain, unit)."""
    for _ in range(steps):
        v, h = gibbs_step(model, h, rng)
    return ascend(model, gradient(model, batch, v, offsets=offsets), rate), h


def cd_update(model, batch, rate, rng, steps=1, offsets=None):
    """One update by CD. Returns the new model."""
    h = bernoulli(hidden_probabilities(model, batch), rng)
    return pcd_update(model, batch, h, rate, rng, steps, offsets)[0]


def tempered_update(model, batch, h, betas, rate, rng, steps=1, offsets=None, **options):
    """One update by PT, or by PTEE with `rings=`. Returns the new model and the ladders' new h."""
    for _ in range(steps):
        v, h = tempered_step(model, h, betas, rng, **options)
    return ascend(model, gradient(model, batch, v[:, 0], offsets=offsets), rate), h


# Annealed importance sampling (Salakhutdinov & Murray 2008)


def base_rates(data):
    """Each unit's log-odds of being on, by Laplace's rule."""
    on = data.sum(axis=0)
    return np.log((on + 1) / (len(data) - on + 1))


def ais_schedule():
    parts = (0, 0.5, 500), (0.5, 0.9, 4000), (0.9, 1, 10_000)
    return np.concatenate([*(np.linspace(*part, endpoint=False) for part in parts), [1]])


def ais(model, base, betas, runs, rng):
    """Each run's estimate of log Z, from independent units with visible log-odds `base`."""
    v = bernoulli(sigmoid(np.tile(base, (runs, 1))), rng)
    return _log_base_z(model, base) + _anneal(model, base, betas, v, rng)


def reverse_ais(model, base, betas, v, rng):
    """The same from the rows `v` backwards (Burda, Grosse & Salakhutdinov 2015); `betas` rise."""
    return _log_base_z(model, base) - _anneal(model, base, betas[::-1], v, rng)


def _log_base_z(model, base):
    return softplus(base).sum() + len(model.hidden_bias) * math.log(2)


def _anneal(model, base, betas, v, rng):
    log_weights = np.zeros(len(v))
    for old, new in itertools.pairwise(map(float, betas)):
        fields = v @ model.weights + model.hidden_bias
        log_weights += (new - old) * (v @ (model.visible_bias - base))
        log_weights += (softplus(new * fields) - softplus(old * fields)).sum(axis=1)
        h = bernoulli(sigmoid(new * fields), rng)
        v = bernoulli(visible_probabilities(model, h, new, (base, 0.0)), rng)
    return log_weights
