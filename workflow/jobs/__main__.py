"""Run a job: `python -m workflow.jobs MODULE` calls that module's `main`.

The JSON object on standard input holds its keyword arguments, but for:

paths       its other arguments, since a command line holds only so many
outputs     those of the paths that it writes, by way of the folder `drafts`
unchanged   the digest that each of the user's files had when the job was planned
"""

import importlib
import json
import sys
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any

from workflow.jobs.drafts import drafts_of
from workflow.plan.digests import file_digest


def _imported(name: str, with_own_code: bool) -> ModuleType:
    # A toy job trains for about three seconds, so start-up counts. Numba imports these two whenever
    # they are installed. Only a user's code, which comes with the study's folder, might use them.
    if name in ("train", "evaluate") and not with_own_code:
        sys.modules.update(dict.fromkeys(["scipy", "cffi"]))  # type: ignore[arg-type]
    return importlib.import_module(f"workflow.jobs.{name}")


def _check_unchanged(files: dict[str, str]) -> None:
    for path, planned in files.items():
        if file_digest(Path(path)) != planned:
            raise ValueError(f"{path} has changed since Snakemake started; run it again")


def _run(name: str, job: dict[str, Any]) -> None:
    paths = list(map(Path, job.pop("paths", ())))
    outputs, unchanged = list(map(Path, job.pop("outputs", ()))), job.pop("unchanged", {})
    with ExitStack() as stack:
        drafts = stack.enter_context(drafts_of(outputs, Path(job.pop("drafts")))) if outputs else {}
        module = _imported(name, bool(job.get("study_folder")))
        _check_unchanged(unchanged)
        module.main(*(drafts.get(path, path) for path in paths), **job)
        _check_unchanged(unchanged)


try:
    _run(sys.argv[1], json.load(sys.stdin))
except (ValueError, OSError, FloatingPointError) as error:
    sys.exit(": ".join(["error", *getattr(error, "__notes__", []), str(error)]))
except KeyboardInterrupt:
    sys.exit("interrupted; the same command carries on from here")
