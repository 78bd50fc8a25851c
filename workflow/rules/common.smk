# The selected study, and the names that every stage uses.

import json
import os
import re
import shlex
import sys
from dataclasses import asdict
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from tempered_rbm.atomic import replacing
from workflow.pipeline import cost, measurements, ownership
from workflow.pipeline.digests import ROOT, WORKFLOW, check_digest, code_digest
from workflow.pipeline.digests import files_digest, training_digest
from workflow.pipeline.errors import StudyError
from workflow.pipeline.grid import own_files
from workflow.pipeline.origin import stamp
from workflow.pipeline.plan import Plan
from workflow.pipeline.samplers import may_validate
from workflow.pipeline.selection import from_config
from workflow.results.schema import DATASET_TABLES, MEASURED_TABLES, RUN_TABLES

try:
    SELECTION = from_config(config)
    STUDY, ONLY_DRAWS = SELECTION.studies[0], SELECTION.only_draws
    # Planning runs the user's code, which published summaries do without.
    PLAN = None if ONLY_DRAWS else Plan(STUDY)
    if not ONLY_DRAWS:
        ownership.check(STUDY, Path("data", STUDY.name))
except StudyError as error:
    raise WorkflowError(str(error)) from None

EXPERIMENTS = STUDY.experiments
DOWNLOADS = {k: v for source in STUDY.datasets.values() for k, v in source.downloads.items()}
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


include: "jobs.smk"
include: "outputs.smk"
