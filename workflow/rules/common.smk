# The selected study, and the names that every stage uses.

import json
import os
import re
import shlex
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from tempered_rbm.atomic import replacing
from workflow.errors import StudyError
from workflow.plan import announcement, cost, ownership, resources
from workflow.plan.digests import AUTO, CORE, INFERENCE, RUNS, SPREADSHEETS, TABLES
from workflow.plan.digests import ROOT, WORKFLOW, code_digest, drawing_digest
from workflow.plan.origin import stamp
from workflow.plan.plan import Plan
from workflow.plan.selection import from_config
from workflow.results.schema import DATASET_TABLES, MEASUREMENTS, RUN_TABLES

try:
    SELECTION = from_config(config)
    STUDY, ONLY_DRAWS = SELECTION.studies[0], SELECTION.only_draws
    # Planning runs the user's code, which published summaries do without.
    PLAN = None if ONLY_DRAWS else Plan(STUDY)
    if not ONLY_DRAWS:
        ownership.check(STUDY, Path("data", STUDY.name))
except StudyError as error:
    raise WorkflowError(str(error)) from None

DATASETS, EXPERIMENTS = STUDY.datasets, STUDY.experiments
DOWNLOADS = {k: v for source in DATASETS.values() for k, v in source.downloads.items()}
DATA = f"data/{STUDY.publication.data if ONLY_DRAWS else STUDY.name}"
FIGURES = f"figures/{STUDY.publication.figures if ONLY_DRAWS else STUDY.name}"
LOGS = f".snakemake/logs/{STUDY.publication.data}" if ONLY_DRAWS else f"{DATA}/logs"
ENV = str(WORKFLOW / "envs" / "workflow.yaml")
CORES = workflow.resource_settings.cores or 1
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
PYTHON = "python" if IN_CONDA else shlex.quote(sys.executable)

CODE_PATH = shlex.quote(os.pathsep.join([str(ROOT), str(ROOT / "src")]))

# `python` in a rule runs this checkout's code, the code that was digested, whatever is installed.
# The interpreter is no parameter of the rules, so that a new environment retrains nothing.
# Bytecode is kept, beside the compiled kernels, or each short job would compile our code again.
shell.prefix(
    "set -euo pipefail; export PYTHONPATH={CODE_PATH} PYTHONDONTWRITEBYTECODE=; "
    'python() {{ command {PYTHON} "$@"; }}; '
)


def announce(record):
    """A log filter that adds our announcement before Snakemake's own list of the jobs to run.

    `onstart` would be too late for a dry run, which never calls it.
    """
    if hasattr(record, "stats"):
        logger.removeFilter(announce)
        jobs = [pending(job) for job in workflow.dag.needrun_jobs() if job.name != "all"]
        # These two choose their own work once they have started.
        rules_to_run = {job.rule for job in jobs}
        if rules_to_run.isdisjoint(("verify", "publish")):
            logger.info(announcement.announcement(PLAN, jobs, CORES, Path(DATA)))
    return True


def pending(job):
    reason = workflow.dag.reason(job)
    has_new_input = bool(reason.updated_input or reason.updated_input_run)
    return announcement.Pending(job.name, job.wildcards_dict, has_new_input, job.threads)


logger.addFilter(announce)


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=one_of(DATASETS),
    experiment=one_of(EXPERIMENTS),
    job=f"(?:{one_of(EXPERIMENTS)})/[^/]+",  # there may be too many to list
    table=one_of(STUDY.measurements),
    sha256=one_of(DOWNLOADS),


def job_file(**job):
    """A job's standard input, in a file named by its content. As a parameter, the name reruns a
    job whose settings change, and keeps its command short however many runs it has.
    """
    text = json.dumps(job, sort_keys=True)
    path = Path(".snakemake", "job-files", f"{stamp(text)}.json")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(text)
    return str(path)


def making(outputs, *inputs, **settings):
    """The file of a job whose `main` takes these paths. They are spelled out beside the rule's
    own, because Snakemake overlooks a change in a parameter that takes `input` or `output`.
    """
    paths = [*outputs, *inputs]
    return job_file(paths=paths, outputs=outputs, drafts=f"{DATA}/drafts", **settings)


def memory(wildcards, attempt, rulename):
    """Like its time, a job's memory grows when it is retried."""
    data_mb = resources.estimate(PLAN, rulename, dict(wildcards)).data_mb
    return attempt * resources.requested_mb(data_mb, len(PLAN.runs) if PLAN else 0)


def minutes(wildcards, attempt, rulename):
    return attempt * resources.estimate(PLAN, rulename, dict(wildcards)).minutes_allowed


def dataset_files(names):
    return [f"{DATA}/datasets/{name}.h5" for name in names]


def part_files(names, stems):
    """Each experiment and data set has its own part of a table."""
    return [f"{DATA}/parts/{name}/{stem}.csv" for name in names for stem in stems]


def run_folders(jobs):
    return [f"{DATA}/runs/{job}" for job in jobs]


def experiment_of(job):
    return EXPERIMENTS[job.partition("/")[0]]


def chosen_files(wildcards):
    return [f"{DATA}/chosen/{name}.json" for name in experiment_of(wildcards.job).tuned_on]


def evaluation_files(wildcards):
    jobs = [job for job in PLAN.evaluation.values() if job.experiment == wildcards.experiment]
    return [f"{DATA}/evaluations/{job.name}.h5" for job in jobs]


def has_long_runs(job):
    return cost.of_runs(STUDY, job.runs).training_seconds > resources.LONG_SECONDS * len(job.runs)


def measured_files(table, parts):
    return [f"{DATA}/measured/{table}/{part}.csv" for part in parts]


include: "outputs.smk"
