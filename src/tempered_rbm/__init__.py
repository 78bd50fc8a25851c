"""Restricted Boltzmann machines trained with CD, PCD, PT and PTEE."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annealing import ais, reverse_ais
    from .api import train
    from .exact import exact_log_z
    from .inference import impute, log_likelihood, sample, transform
    from .model import RBM
    from .runs.file import load_run
    from .samplers import CD, PCD, PT, PTEE, Sampler
    from .tables.reading import read_table
    from .training.sampler_check import check_sampler

__version__ = "4.0.0"

__all__ = [
    "CD",
    "PCD",
    "PT",
    "PTEE",
    "RBM",
    "Sampler",
    "ais",
    "check_sampler",
    "exact_log_z",
    "impute",
    "load_run",
    "log_likelihood",
    "read_table",
    "reverse_ais",
    "sample",
    "train",
    "transform",
]

# Names load on first use, so that `tempered-rbm --help` does not wait for Numba.
_MODULES = {
    "annealing": ("ais", "reverse_ais"),
    "exact": ("exact_log_z",),
    "inference": ("impute", "log_likelihood", "sample", "transform"),
    "training.sampler_check": ("check_sampler",),
    "runs.file": ("load_run",),
    "model": ("RBM",),
    "tables.reading": ("read_table",),
    "samplers": ("CD", "PCD", "PT", "PTEE", "Sampler"),
    "api": ("train",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
