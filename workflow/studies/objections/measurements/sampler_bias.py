"""How far the toy trainer's samplers settle from the model's distribution, in total variation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tempered_rbm import RBM, load_run
from tempered_rbm.kernels.randomness import Stream, normals, stream_key
from workflow.plan.measurements import Given, Needs
from workflow.plan.study_file import closed
from workflow.studies.objections.toy_trainer.tempering import Tempering
from workflow.studies.objections.toy_trainer.trainer import sample, sampler_from
from workflow.studies.objections.toy_trainer.transition_matrix import settled, visible_distribution

_COUNT = {"$ref": "#/$defs/count"}
_COUNTS = {"$ref": "#/$defs/counts"}
_SAMPLERS = {"type": "object", "additionalProperties": {"type": "object"}}
_TINY = {"models": _COUNT, "scale": {"type": "number"}, "samplers": _SAMPLERS}
_TRAINED = {"file": {"type": "string"}, "steps": _COUNTS, "seeds": _COUNT, "samplers": _SAMPLERS}
KEYS = {"tiny": closed(_TINY, tuple(_TINY)), "trained": closed(_TRAINED, tuple(_TRAINED))}
REQUIRED = tuple(KEYS)


def needs(options: dict[str, Any]) -> Needs:
    return Needs(files=[options["trained"]["file"]])


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    tiny, trained = options["tiny"], options["trained"]
    for seed in range(tiny["models"]):
        drawn = tiny["scale"] * normals(stream_key(seed, Stream.WEIGHTS), 8).astype(float)
        model = RBM(drawn[:4].reshape(2, 2), drawn[4:6], drawn[6:])
        for name, settings in tiny["samplers"].items():
            error = settled(model, Tempering(**settings)) - visible_distribution(model)
            yield _row("transition matrix", name, seed, error)
    model = load_run(trained["file"]).model
    exact = visible_distribution(model)
    for name, settings in trained["samplers"].items():
        for seed in range(trained["seeds"]):
            states = sample(model, sampler_from(settings), max(trained["steps"]), seed)
            for steps in trained["steps"]:
                error = np.bincount(states[:steps], minlength=len(exact)) / steps - exact
                yield _row("samples", name, seed, error) | {"steps": steps}


def _row(method: str, sampler: str, seed: int, error: np.ndarray) -> dict[str, Any]:
    return {"method": method, "sampler": sampler, "seed": seed, "distance": abs(error).sum() / 2}
