# The selected study, and the names that every stage uses.

import json
import os
import re
import shlex
import sys

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from workflow.pipeline import cost
from workflow.pipeline.digests import ROOT, code_digest
from workflow.pipeline.plan import Plan
from workflow.pipeline.study import (
    MEASUREMENTS,
    StudyError,
    from_config,
    own_files,
    published_folder,
)

try:
    STUDY = from_config(config)
    PLAN = Plan(STUDY)
except StudyError as error:
    raise WorkflowError(str(error)) from None

EXPERIMENTS = STUDY["experiments"]
FOLDER = published_folder(STUDY) if STUDY["published"] else STUDY["name"]
DATA = f"data/{FOLDER}"
# Our own published studies share a folder, where the names of their outputs tell them apart.
FIGURES = "figures/published" if FOLDER == "published/beyond" else f"figures/{FOLDER}"
LOGS = f".snakemake/logs/{FOLDER}" if STUDY["published"] else f"{DATA}/logs"
ENV = str(ROOT / "workflow" / "envs" / "workflow.yaml")

IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
PYTHON = "python" if IN_CONDA else shlex.quote(sys.executable)

CODE_PATH = shlex.quote(os.pathsep.join([str(ROOT), str(ROOT / "src")]))

# `python` in a rule runs this checkout's code, the code that was digested, whatever is installed.
# The interpreter is no parameter of the rules, so that a new environment retrains nothing.
shell.prefix(
    'set -euo pipefail; export PYTHONPATH={CODE_PATH}; python() {{ command {PYTHON} "$@"; }}; '
)


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


def data_folder(wildcards):
    return DATA


def experiment_of(wildcards):
    return EXPERIMENTS[wildcards.job.partition("/")[0]]


def dataset_files(runs):
    return sorted({f"{DATA}/datasets/{run['settings']['dataset']}.h5" for run in runs})


def evaluation_files(*experiments):
    return [
        f"{DATA}/evaluations/{job}.h5" for name in experiments for job in PLAN.evaluations(name)
    ]


def training_job(wildcards):
    runs = PLAN.training[wildcards.job]
    return json.dumps(
        {
            "runs": runs,
            "code": code_digest("workflow.pipeline.train"),
            "progress": cost.training_seconds(PLAN, runs) > 30 * len(runs),
        },
        sort_keys=True,
    )


def datasets_of_kind(*kinds):
    return [name for name, dataset in STUDY["datasets"].items() if dataset["kind"] in kinds]


def dataset_job(wildcards):
    return json.dumps({"dataset": STUDY["datasets"][wildcards.dataset]}, sort_keys=True)


def own_file_versions(wildcards):
    files = own_files(STUDY["datasets"][wildcards.dataset])
    return [f"{file.stat().st_size} bytes at {file.stat().st_mtime_ns}" for file in files]


def summary(stem, *experiments):
    """The files that hold one table for these experiments, or for all if none is named.

    Each experiment and data set has its own part, so that a figure waits only for what it shows.
    """
    names = [name for name in experiments or EXPERIMENTS if name in EXPERIMENTS]
    if stem == "study":
        return [f"{DATA}/study.json"]
    if stem in MEASUREMENTS:
        return [f"{DATA}/{stem}.csv"] if stem in STUDY else []
    if STUDY["published"]:
        later = [name in PLAN.follow_ups() and stem == "runs" for name in names]
        return sorted({f"{DATA}/{'followups' if each else stem}.csv" for each in later})
    if stem in ("datasets", "examples"):
        runs = [run for run in PLAN.runs.values() if run["experiment"] in names]
        names = sorted({run["settings"]["dataset"] for run in runs})
    return [f"{DATA}/parts/{name}/{stem}.csv" for name in names]


def study_tables():
    """The summaries of the whole study."""
    return [f"{DATA}/study.json", *(file for stem in MEASUREMENTS for file in available(stem))]


def dataset_parts():
    return [
        f"{DATA}/parts/{name}/{stem}.csv"
        for name in STUDY["datasets"]
        for stem in ("datasets", "examples")
    ]


def timing_datasets(wildcards):
    return sorted({f"{DATA}/datasets/{case['dataset']}.h5" for case in PLAN.timed})


def publish_job(wildcards):
    if STUDY["published"] or STUDY["preview"]:
        raise WorkflowError("Publish a full-size study that was trained here, such as 'paper'.")
    return json.dumps({"study": STUDY["path"]})
