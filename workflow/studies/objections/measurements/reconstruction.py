"""For each candidate set-up, fit a ladder to the paper's Table 1, and count swaps with it."""

import json
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from scipy.special import erfcinv

from workflow.plan.measurements import Given, Needs
from workflow.studies.objections.toy_trainer import jobs

_COUNT = {"$ref": "#/$defs/count"}
KEYS = {
    "quotations": {"type": "string"},
    "settings": {"type": "object", "required": ["dataset", "updates", "chains"]},
    "rings": {"$ref": "#/$defs/counts"},
    "first_seed": {"$ref": "#/$defs/whole"},
    "fit_steps": {"$ref": "#/$defs/numbers"},
    "runs_a_step": _COUNT,
    "pt_runs": _COUNT,
    "ptee_runs": _COUNT,
}
REQUIRED = tuple(KEYS)


def needs(options: dict[str, Any]) -> Needs:
    return Needs(datasets=[options["settings"]["dataset"]], files=[options["quotations"]])


def refitted(betas: np.ndarray, accepted: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The ladder between the same ends whose neighbours would accept these shares of their swaps.

    With Gaussian energies, erfc⁻¹ of a pair's share is a length that adds up along β. The ends fix
    the total, so only the wanted lengths' proportions can be met.
    """
    have, want = (np.cumsum([0, *erfcinv(shares)]) for shares in (accepted, wanted))
    return np.interp(want / want[-1], have / have[-1], betas)


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    quoted = yaml.safe_load(Path(options["quotations"]).read_bytes())
    table1 = np.ravel(quoted["table1"]) / quoted["sweeps"]
    data = jobs.data_in(given.datasets, options["settings"]["dataset"])
    cold, hot = np.triu_indices(options["settings"]["chains"], 1)

    def accepted(settings: dict[str, Any], seeds: Sequence[int]) -> np.ndarray:
        counts = [jobs.run(settings, seed, data)["accepted"] for seed in seeds]
        return np.mean(counts, axis=0)

    for candidate in jobs.grid_points(options["settings"]):
        seeds = count(options["first_seed"])
        wanted = table1[::-1] if candidate.get("mirrored") else table1
        even = betas = np.linspace(1, 0, candidate["chains"])
        for step in options["fit_steps"]:
            own = list(islice(seeds, options["runs_a_step"]))
            shares = accepted(candidate | {"ladder": betas}, own)[hot == cold + 1]
            betas = betas + step * (refitted(betas, shares / candidate["updates"], wanted) - betas)
        unused = list(islice(seeds, max(options["pt_runs"], options["ptee_runs"])))
        for name, ladder in (("even", even), ("fitted", betas.round(3))):
            for rings in (1, *options["rings"]):
                own = unused[: options["pt_runs" if rings == 1 else "ptee_runs"]]
                counts = accepted(candidate | {"ladder": ladder, "rings": rings}, own)
                yield {
                    "settings": json.dumps(candidate, sort_keys=True),
                    "ladder": name,
                    "betas": jobs.in_one_cell(ladder),
                    "rings": rings,
                    "seeds": jobs.in_one_cell(own),
                    "accepted": jobs.in_one_cell(counts.round()),
                }
