"""Every built-in sampler and pairing rule, by name.

The command line, the run file and the workflow learn of them here. A class is imported when it is
first asked for, so listing the names does not wait for Numba.
"""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any


class _Registry(Mapping[str, Any]):
    def __init__(self, **homes: str) -> None:
        self._homes = homes

    def __getitem__(self, name: str) -> Any:
        module, attribute = self._homes[name].split(":")
        return getattr(import_module(f".{module}", __package__), attribute)

    def __iter__(self) -> Iterator[str]:
        return iter(self._homes)

    def __len__(self) -> int:
        return len(self._homes)


SAMPLERS = _Registry(
    cd="contrastive:CD",
    pcd="persistent:PCD",
    pt="tempering:PT",
    ptee="equi_energy:PTEE",
    exact="exact:Exact",
)
RULES = _Registry(
    neighbours="tempering.pairings:neighbours",
    ring_neighbours="equi_energy:ring_neighbours",
    all_pairs="tempering.pairings:all_pairs",
    even_odd="tempering.pairings:even_odd",
    random_pair="tempering.pairings:random_pair",
)
PRESETS = ("auto",)
