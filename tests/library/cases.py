"""Short runs that between them use every sampler, every option and both ways to multiply.

As a script it prints the digests of those that are named, or of all, and the CPU that Numba
compiled for, as JSON.
"""

import json
import sys

import numpy as np
from library.support import binary_rows, clustered_rows, probability_rows
from numba.core.registry import cpu_target

from tempered_rbm import CD, PCD, PT, PTEE, RBM, train
from tempered_rbm.samplers import Exact

_WIDTHS = 1, 3, 21, 2, 1, 1, 8
_COLUMNS = {  # categorical ones, which the first model brings, and gaps
    "init": RBM(probability_rows(37, 35) - 0.5, np.zeros(37), np.zeros(35), _WIDTHS),
    "data": np.where(
        binary_rows(31, 7).repeat(_WIDTHS, axis=1),
        np.hstack([np.eye(max(2, q))[np.arange(31) ** 2 // 5 % max(2, q), :q] for q in _WIDTHS]),
        np.nan,
    ),
}
_OPTIONS = {
    "columns": {"sampler": PT(3, reference="base_rate"), "centred": True, **_COLUMNS},
    "cd": {"sampler": CD(2)},
    "pcd": {"sampler": PCD(3)},
    "pt": {"sampler": PT(5)},
    "ptee": {"sampler": PTEE(6, 3)},
    "exact": {"sampler": Exact(), "hidden": 9},
    "exact-few": {"sampler": Exact(), "hidden": 3},
    "geometric": {"sampler": PT(4, ladder="geometric", steps=3)},
    "even_odd": {"sampler": PT(5, ladder="temperature", pairing="even_odd")},
    "all_pairs": {"sampler": PTEE(6, 3, pairing="all_pairs", top_ring="equal", spacing="log")},
    "random_pair": {"sampler": PTEE(5, 3, pairing="random_pair", levels=[-30, -5])},
    "base_rate": {"sampler": PT(4, reference="base_rate")},
    "matched": {"sampler": PT(4, reference="matched")},
    "adaptive": {"sampler": PT(5, adaptive=True)},
    "weighted": {"sampler": PTEE(4, 2, weighted=True)},
    "centred": {"sampler": PCD(1), "centred": True},
    "mixture": {"sampler": PTEE(4, 2, reference="mixture", steps=2), "data": clustered_rows()},
    "auto": {"sampler": "auto", "data": clustered_rows(), "check": True, "hidden": 70},
    "rounded": {"sampler": PCD(2), "rounded": True, "hidden": 70, "learning_rate": 0.5},
    "student": {"sampler": PCD(2), "rounded": True, "hidden": 70, "student": 0.01},
    "student-floats": {"sampler": PCD(2), "student": 0.01, "student_scale": 0.1},
    "adam": {"sampler": PCD(1), "optimizer": "adam", "l1": 1e-3, "centred": True},
    "momentum": {"sampler": PCD(1), "optimizer": "momentum", "weight_decay": 1e-2},
    "probabilities": {"sampler": PT(3), "data": probability_rows(31, 37), "centred": True},
}
_SIZES = {
    "rows": {"batch_size": 3, "updates": 700},  # fewer than 24 chains, whose products add rows
    "tables": {"batch_size": 25, "updates": 100},
}
_COMMON = {"data": binary_rows(31, 37), "hidden": 35, "learning_rate": 0.05, "seed": 11}
_COMMON |= {"check": False}

CASES = {
    f"{name}/{size}": _COMMON | _SIZES[size] | _OPTIONS[name]
    for name in _OPTIONS
    for size in _SIZES
}


def assert_same_run(one, other):
    """Everything that a run records, but for the time that it took."""
    assert (one.digest, one.updates, one.settings) == (other.digest, other.updates, other.settings)
    np.testing.assert_equal(_records(one), _records(other))


def _records(run):
    names = "swaps_attempted", "swaps_accepted", "swap_probability", "swap_energy_gap"
    names += "round_trips", "rejection_rates", "betas", "data_digest"
    snapshots = [vars(s) | {"model": s.model.digest, "seconds": None} for s in run.snapshots]
    return {name: getattr(run, name) for name in names} | {"snapshots": snapshots}


if __name__ == "__main__":
    _, cpu, features = cpu_target.target_context.codegen().magic_tuple()
    digests = {name: train(**CASES[name]).digest for name in sys.argv[1:] or CASES}
    print(json.dumps({"cpu": cpu, "features": features, "digests": digests}, indent=2))
