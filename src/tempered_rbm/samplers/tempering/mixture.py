"""The mixture reference, which joins separate modes at β = 0 and follows them in training."""

import numpy as np

from ... import modes
from ...clusters import MAX_CLUSTERS
from ...data import draw_rows
from ...kernels import layout, portable
from ...kernels.layout import Chains, Floats
from ...kernels.randomness import Stream, stream_key, uniform_rows
from ...modes import Components
from ..contract import State
from ..state import Setup
from .mixture_path import new_path, set_components

_MODES = 8  # that are followed in training
_FRESH_STARTS = 12  # of each search for new ones
_ROUNDS = 4


class Mixture:
    """In training its components are found anew at every turn; outside it, once and with care."""

    learns = True

    def __init__(self, setup: Setup, chains: Chains) -> None:
        self._network, self._chains = setup.network, chains
        self._clusters = setup.data.clusters if setup.data else None
        self._key = stream_key(setup.seed, Stream.MODES)
        self._found = np.zeros((0, setup.network.hidden.units), np.float32)
        if setup.learning:
            components, room = self._search(0), _MODES + MAX_CLUSTERS
        else:
            components = setup.mixture or modes.usual_mixture(setup.network, setup.data, self._key)
            room = len(components.shares)
        self.path = new_path(setup.network, len(chains.betas), room)
        self._draw_chains(components, setup.seed)
        self._use(components)

    def follow(self, updates: int, hidden_means: Floats) -> None:
        self._use(self._search(updates))

    def saved(self) -> State:
        return {
            "visible": layout.unpack(self._chains.visible, self._network.visible.units),
            "mixture/shares": self.components.shares,
            "mixture/visible": self.components.visible,
            "mixture/hidden": self.components.hidden,
            "mixture/modes": self._found,
        }

    def restore(self, saved: State) -> None:
        self._chains.visible[:] = layout.pack(saved["visible"]).T
        self._found = saved["mixture/modes"]
        self._use(
            Components(saved["mixture/shares"], saved["mixture/visible"], saved["mixture/hidden"])
        )

    def _search(self, updates: int) -> Components:
        """From the last modes, from the clusters, and from a few new random starts."""
        network, clusters = self._network, self._clusters
        of_data = modes.cluster_components(network, clusters) if clusters else None
        fresh = modes.random_starts(network, self._key, updates * _FRESH_STARTS, _FRESH_STARTS)
        starts = [self._found, fresh, *([portable.sigmoid(of_data.hidden)] if of_data else [])]
        found = modes.find_modes(network, np.concatenate(starts), _ROUNDS, _MODES)
        self._found = portable.sigmoid(found.hidden)
        # A mode inside a cluster adds nothing but a narrow place for chains to be trapped in.
        return modes.mixed(modes.unlike(found, of_data) if of_data else found, of_data)

    def _use(self, components: Components) -> None:
        self.components = components
        set_components(self.path, components, self._chains)

    def _draw_chains(self, components: Components, seed: int) -> None:
        """Start every chain as a draw from the mixture."""
        key, rows = stream_key(seed, Stream.START), len(self._chains.betas)
        draws = uniform_rows(key, rows, rows, 1)[:, 0]
        chosen = np.searchsorted(np.cumsum(components.shares)[:-1], draws)
        for turn, (bits, odds) in enumerate(
            [(self._chains.visible, components.visible), (self._chains.hidden, components.hidden)]
        ):
            on = draw_rows(portable.sigmoid(odds)[chosen], key, (2 + turn) * rows)
            bits[:] = layout.pack(on).T
