"""A mixture of the model's modes as the distribution at β = 0, so chains can jump between them."""

import numpy as np

from ... import modes
from ...data import draw_rows
from ...kernels import layout, visible
from ...kernels.layout import Chains, Floats
from ...kernels.randomness import Stream, stream_key, uniform_rows
from ...modes import Components
from ..contract import State
from ..state import Setup, adaptation_interval
from .mixture_path import new_path, set_components

_ROWS, _RANDOM_STARTS = 96, 16  # the new starts of each search for modes
_MEAN_FIELD_ROUNDS = 3
_MOST_WITHOUT_DATA = 8  # modes that are tracked although they hold no data
_MODES_A_SEARCH = 200  # with more modes, searches are made proportionally less often
_EVEN = 0.5  # the share of the mixture's weight that is spread evenly over the modes


class Mixture:
    """In training the modes are searched for again at intervals. Otherwise they are found once."""

    learns = True

    def __init__(self, setup: Setup, chains: Chains) -> None:
        self._network, self._chains, self._data = setup.network, chains, setup.data
        self._key = stream_key(setup.seed, Stream.MODES)
        self._means = np.zeros((0, setup.network.hidden.units), np.float32)
        self._rounded = setup.rounded
        self._interval = adaptation_interval(setup)
        self._held = 0  # the first so many modes in `_means` hold data
        components = setup.mixture
        if components is None:
            found = modes.survey(setup.network, setup.data, self._key).modes
            components = (
                self._track(found)
                if setup.learning
                else modes.mixture_of(found, found.log_masses, _EVEN)
            )
        room = modes.MOST_MODES if setup.learning else len(components.shares)
        self.path = new_path(setup.network, len(chains.betas), room)
        self._draw_chains(components, setup.seed)
        self._use(components)

    def follow(self, updates: int, hidden_means: Floats) -> None:
        """Search from the last modes, from some of the rows, and from a few random states."""
        if updates // self._interval % (1 + len(self._means) // _MODES_A_SEARCH):
            return
        network = self._network
        fresh = modes.data_starts(network, self._data, updates // self._interval * _ROWS, _ROWS)
        others = modes.random_starts(network, self._key, updates * _RANDOM_STARTS, _RANDOM_STARTS)
        with_data, without_data = self._means[: self._held], self._means[self._held :]
        starts = np.concatenate([with_data, fresh]), np.concatenate([without_data, others])
        self._use(self._track(modes.find_modes(network, *starts, _MEAN_FIELD_ROUNDS)))

    def saved(self) -> State:
        return {
            "visible": layout.unpack(self._chains.visible, self._network.visible.units),
            "mixture/shares": self.components.shares,
            "mixture/visible": self.components.visible,
            "mixture/hidden": self.components.hidden,
            "mixture/modes": self._means,
            "mixture/held": np.array([self._held]),
        }

    def restore(self, saved: State) -> None:
        self._chains.visible[:] = layout.pack(saved["visible"]).T
        self._means = saved["mixture/modes"]
        self._held = int(saved["mixture/held"][0]) if "mixture/held" in saved else 0
        self._use(
            Components(saved["mixture/shares"], saved["mixture/visible"], saved["mixture/hidden"])
        )

    def _track(self, found: modes.Modes) -> Components:
        """Keep the modes from which the next search starts, and return their mixture."""
        with_data = np.flatnonzero(found.of_data)[: modes.MOST_MODES - _MOST_WITHOUT_DATA]
        without_data = np.flatnonzero(~found.of_data)
        kept = found.only(np.concatenate([with_data, without_data[:_MOST_WITHOUT_DATA]]))
        self._means = kept.means
        self._held = len(with_data)
        return modes.mixture_of(kept, kept.log_masses, _EVEN)

    def _use(self, components: Components) -> None:
        self.components = components
        set_components(self.path, components, self._chains, self._rounded)

    def _draw_chains(self, components: Components, seed: int) -> None:
        """Start every chain as a draw from the mixture."""
        key, rows = stream_key(seed, Stream.START), len(self._chains.betas)
        draws = uniform_rows(key, rows, rows, 1)[:, 0]
        chosen = np.searchsorted(np.cumsum(components.shares)[:-1], draws)
        for layer, bits in enumerate([self._chains.visible, self._chains.hidden]):
            odds, widths = components[1 + layer], self._network[layer].widths
            means = visible.mean(odds, widths)[chosen]
            bits[:] = layout.pack(draw_rows(means, key, (2 + layer) * rows, widths)).T
