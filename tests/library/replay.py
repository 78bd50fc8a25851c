"""Runs the oracle on the library's own random numbers, so that whole trajectories must agree."""

import itertools
from collections import defaultdict

import numpy as np
import oracle

from tempered_rbm.data.dataset import Dataset
from tempered_rbm.kernels import layout
from tempered_rbm.kernels.randomness import Stream


def branch(key, *indices):
    """SplitMix64, once for each index."""
    for index in indices:
        z = (key + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        key = z ^ z >> 31
    return key


def uniforms(key, rows, units):
    keys = [branch(key, row) for row in range(rows)]
    high, low = np.array([divmod(key, 2**32) for key in keys], np.uint32).T[:, :, None]
    x = np.arange(units, dtype=np.uint32) ^ low
    x = (x ^ x >> 17) * 0xED5AD4BB
    x = ((x ^ x >> 11) + high) * 0xAC4C1B51
    x = (x ^ x >> 15) * 0x31848BAB
    return (x >> 8 | 1) / 2**24


class Keyed:
    """Stands in for a NumPy generator, and spends one of `keys` on each call."""

    def __init__(self, keys):
        self.keys = iter(keys)

    def random(self, shape=None, dtype=None):
        key = next(self.keys)
        return (key >> 11) / 2**53 if shape is None else uniforms(key, *shape)


def even_odd(rings, number):
    pairs = sorted(oracle.ring_neighbours(rings))
    return [(cold, hot) for cold, hot in pairs if cold % 2 == number % 2]


def chances_of_ending_coldest(betas, energies):
    """Of each state in one more sweep of PT, by listing every way that the sweep can go."""
    chances, pairs = np.zeros(len(betas)), oracle.neighbours(betas)
    for outcomes in itertools.product((False, True), repeat=len(pairs)):
        order, chance = list(range(len(betas))), 1.0
        for (r, s), accepted in zip(pairs, outcomes, strict=True):
            p = oracle.swap_probability(betas[r], betas[s], *energies[[order[r], order[s]]])
            chance *= p if accepted else 1 - p
            if accepted:
                order[r], order[s] = order[s], order[r]
        chances[order[0]] += chance
    return chances


class Replay:
    """What `run` should have done with `data`, from its first snapshot, in float64."""

    def __init__(self, run, data):
        self.sampler, self.settings = run.sampler, run.settings
        start, size = run.snapshots[0], run.settings.batch_size
        first = start.model.weights, start.model.visible_bias, start.model.hidden_bias
        self.model = oracle.Model(*(part.astype(np.float64) for part in first))
        self.betas, chains = start.betas, len(start.betas)
        self.rows = np.arange(size * chains).reshape(size, chains)
        start_key = branch(self.settings.seed, 0, Stream.START)
        self.h = 1.0 * (uniforms(start_key, size * chains, self.settings.hidden) < 0.5)
        self.visible_means, self.hidden_means = data.mean(axis=0), np.full(self.h.shape[1], 0.5)
        self.reference = oracle.UNIFORM
        if getattr(self.sampler, "reference", "uniform") != "uniform":
            self.reference = oracle.base_rates(data), 0.0
        self.sums = defaultdict(lambda: np.zeros((chains, chains)))
        self.rejection = np.zeros(chains - 1)
        self.ends_touched = defaultdict(str)
        batches = Dataset(data).batches(self.settings.seed, 0, run.updates, size)
        for update, batch in enumerate(batches):
            self._update(update, 1.0 * layout.unpack(batch, data.shape[1]))

    @property
    def round_trips(self):
        paths = (
            "".join(end for end, _ in itertools.groupby(p)) for p in self.ends_touched.values()
        )
        return sum(path.lstrip("c").count("ch") for path in paths)

    def _update(self, update, batch):
        sampler, settings, model = self.sampler, self.settings, self.model
        key, done = branch(settings.seed, 0, Stream.TRAIN, update), update / settings.updates
        rate = (1 - done) * settings.learning_rate + done * settings.final_learning_rate
        offsets = (self.visible_means, self.hidden_means) if settings.centred else None
        steps = range(sampler.steps)
        keys = [branch(key, 1 + step, layer) for step in steps for layer in (0, 1)]
        if sampler.name == "cd":
            rng = Keyed([branch(key, 0), *keys])
            self.model = oracle.cd_update(model, batch, rate, rng, sampler.steps, offsets)
        elif sampler.name == "pcd":
            self.model, self.h = oracle.pcd_update(
                model, batch, self.h, rate, Keyed(keys), sampler.steps, offsets
            )
        else:
            for step in steps:
                v, energies = self._move(update * sampler.steps + step, branch(key, 1 + step))
            samples, weights = v[self.rows[:, 0]], None
            if sampler.weighted:
                chances = [chances_of_ending_coldest(self.betas, e) for e in energies[self.rows]]
                samples, weights = v[self.rows.ravel()], np.ravel(chances) / len(batch)
            direction = oracle.gradient(model, batch, samples, weights, offsets)
            self.model = oracle.ascend(model, direction, rate)
        batch_means = oracle.hidden_probabilities(model, batch).mean(axis=0)
        self.hidden_means = 0.99 * self.hidden_means + 0.01 * batch_means

    def _move(self, number, key):
        # The library's random numbers stay with a state's row while its temperature changes.
        column = np.empty((self.rows.size, 1))
        column[self.rows, 0] = self.betas
        rng = Keyed([branch(key, 0), branch(key, 1)])
        v, self.h = oracle.gibbs_step(self.model, self.h, rng, column, self.reference)
        energies = oracle.energy(self.model, v, self.h, self.reference)
        for ladder, rows in enumerate(self.rows):
            rings = self._rings(energies[rows])
            if ladder == 0:
                self.energies, self.rings = energies[rows], rings
            for cold in range(len(rows) - 1):
                pair = [cold, cold + 1]
                self.rejection[cold] += 1 - self._chance(pair, energies[rows])
            for offer, pair in enumerate(self._pairs(rings, number)):
                self._offer(pair, rows, energies[rows], Keyed([branch(key, 2, ladder, 2 * offer)]))
            self.ends_touched[rows[0]] += "c"
            self.ends_touched[rows[-1]] += "h"
        return v, energies

    def _rings(self, energies):
        sampler = self.sampler
        if sampler.name == "pt":
            return np.zeros(len(energies), int)
        return oracle.energy_rings(
            energies, sampler.rings, sampler.top_ring, sampler.spacing, sampler.levels
        )

    def _pairs(self, rings, number):
        name = self.sampler.pairing
        return even_odd(rings, number) if name == "even_odd" else getattr(oracle, name)(rings)

    def _chance(self, pair, energies):
        return oracle.swap_probability(*self.betas[pair], *energies[pair])

    def _offer(self, pair, rows, energies, rng):
        cold, hot = pair
        order = oracle.sweep(self.betas, energies, [pair], rng)
        rows[:] = rows[order]
        for name, value in {
            "attempted": 1,
            "accepted": order[cold] == hot,
            "probability": self._chance([cold, hot], energies),
            "energy_gap": abs(energies[cold] - energies[hot]),
        }.items():
            self.sums[name][[cold, hot], [hot, cold]] += value
