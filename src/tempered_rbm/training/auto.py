"""What the preset "auto" chooses. docs/library.md has the reasons."""

import math
from typing import Any

from ..data import Summary
from ..kernels import portable
from ..samplers import PT, SAMPLERS, Sampler, Tempered

_NARROW = 24  # hidden units
_FEWEST_ROWS = 50  # a tenth of fewer is too few to choose a model by
_MOST_HELD_OUT = 1000


def rows_to_hold_out(data: Summary) -> int:
    return min(data.rows // 10, _MOST_HELD_OUT) if data.rows >= _FEWEST_ROWS else 0


def sampler(name: str, columns: int, given: dict[str, Any]) -> Sampler:
    """A larger model mixes slower, and needs more chains.

    A tempered sampler that is only named takes this ladder too, with its own pairing.
    """
    kind = PT if name == "auto" else SAMPLERS[name]
    if not issubclass(kind, Tempered):
        return kind()
    chains = min(max(4, math.isqrt(max(_hidden(columns, given), columns // 16))), 8)
    return kind(chains, reference="mixture", adaptive=True, weighted=True)


def settings(data: Summary, given: dict[str, Any]) -> dict[str, Any]:
    hidden = _hidden(len(data.means), given)
    decays = "weight_decay" not in given  # if not, the clusters may need no fitting
    return {
        "hidden": hidden,
        "updates": 10_000,
        "batch_size": 32 if hidden <= _NARROW else 64,
        "learning_rate": _rate(data, hidden),
        "weight_decay": _decay(data, hidden) if decays else None,
        "centred": True,
        "start": "clusters",
        "settling": 0.25,
    }


def _hidden(columns: int, given: dict[str, Any]) -> int:
    return given.get("hidden", min(128, 8 * columns))


def _rate(data: Summary, hidden: int) -> float:
    """A mode's weight answers a step the more, the farther apart the rows lie.

    A narrow model has little to learn but those weights, so it takes the rate for the most that
    its columns could vary.
    """
    if hidden <= _NARROW:
        return _rounded(min(0.25, 1 / math.sqrt(len(data.means))))
    on = (data.means * data.rows + 1) / (data.rows + 2)
    return _rounded(min(0.5, 0.8 / math.sqrt(portable.sums(on * (1 - on)))))


def _decay(data: Summary, hidden: int) -> float:
    """A model overfits by learning the noise inside clusters, the sooner the fewer rows it has."""
    assert data.clusters
    shares, means = data.clusters
    noise = float(portable.sums(shares * portable.sums(means * (1 - means))))
    return _rounded(0.001 * min(hidden, 128) * noise / data.rows)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
