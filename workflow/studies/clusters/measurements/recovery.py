"""Hold models of clustered sets against their generator, and AIS and `sample` against them."""

import zlib
from collections.abc import Iterator
from typing import Any

import h5py

from tempered_rbm import ais, load_run, sample
from workflow.datasets.bernoulli_mixture import BernoulliMixture
from workflow.jobs import judge
from workflow.plan.measurements import Given, Needs

KEYS = {
    "experiments": {"$ref": "#/$defs/texts"},
    "ais_steps": {"$ref": "#/$defs/count"},
    "sampled": {"$ref": "#/$defs/texts"},  # the variants whose models `sample` is tried on
    "samples": {"$ref": "#/$defs/count"},
}
REQUIRED = tuple(KEYS)


def needs(options: dict[str, Any]) -> Needs:
    return Needs(experiments=options["experiments"], split=True)


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    for trained in given.runs:
        plan, run = trained.plan, load_run(trained.file)
        with h5py.File(given.datasets / f"{plan.dataset}.h5") as file:
            if "cluster_means" not in file:
                raise ValueError(f"recovery needs a data set of kind clusters, not {plan.dataset}")
            train, test = file["train"][()], file["test"][()]
            generator = BernoulliMixture(file["cluster_shares"][()], file["cluster_means"][()])
        exact, seed = judge.Enumerated(run.model), zlib.crc32(plan.id.encode())
        truth = exact.rows()
        shares, score = generator.shares_among(truth), exact.log_likelihood(train)
        found, ais_warnings = judge.with_warnings(ais, run, steps=options["ais_steps"], seed=seed)
        best_on_test = generator.log_likelihood(test)
        row = {
            "run": plan.id,
            "clusters": len(generator.shares),
            "generator_test_log_likelihood": best_on_test,
            "shortfall": generator.log_likelihood(train) - score,
            "test_shortfall": best_on_test - exact.log_likelihood(test),
            "gain": score - judge.independent_log_likelihood(train),
            "generator_shares": judge.as_text(generator.shares),
            "model_shares": judge.as_text(shares),
            "share_error": judge.total_variation(shares, generator.shares),
            "ais_steps": options["ais_steps"],
            "ais_error": found.log_z - exact.log_z,
            "ais_low_error": found.low - exact.log_z,
            "ais_high_error": found.high - exact.log_z,
            "ais_warnings": ais_warnings,
        }
        if plan.point.variant in options["sampled"]:
            rows, warned = judge.with_warnings(sample, run, "auto", options["samples"], seed)
            errors = generator.shares_among(rows) - shares, rows.mean(axis=0) - truth.mean(axis=0)
            error = max(float(abs(each).max()) for each in errors)
            row |= {"samples": len(rows), "sample_error": error, "sample_warnings": warned}
        yield row
