"""What Snakemake's `--config` asks for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workflow.errors import StudyError, unknown
from workflow.plan.study import PUBLISHED, Study, built_in, load, published_together

CONFIG_KEYS = ("study", "published", "verify", "verify_seed")
DEFAULT_STUDY = "paper"
DEFAULT_VERIFY = 100


@dataclass(frozen=True)
class Selection:
    studies: Sequence[Study]  # all that are drawn; the other rules are about the first
    only_draws: bool  # from published summaries
    verify_count: int | None  # None for every run
    verify_seed: int | None

    def study_that_draws(self, output: str) -> Study:
        return next((study for study in self.studies if output in study.outputs), self.studies[0])


def from_config(config: Mapping[str, Any]) -> Selection:
    for key in config:
        if key not in CONFIG_KEYS:
            raise unknown("--config key", key, CONFIG_KEYS)
    choice = _as_typed(config.get("study", DEFAULT_STUDY))
    published = str(config.get("published", False)).lower()
    if published not in ("true", "false"):
        raise StudyError(f"published must be true or false, not '{published}'")
    count, seed = str(config.get("verify", DEFAULT_VERIFY)), str(config.get("verify_seed", ""))
    if not re.fullmatch(r"all|[1-9][0-9]*", count):
        raise StudyError(f"verify must be 'all' or a number of runs, not '{count}'")
    if not re.fullmatch(r"[0-9]*", seed):
        raise StudyError(f"verify_seed must be a whole number, not '{seed}'")
    studies = published_together() if choice == PUBLISHED else [load(choice)]
    only_draws = choice == PUBLISHED or published == "true"
    for source in () if only_draws else studies[0].datasets.values():
        if absent := [file for file in source.files if not file.is_file()]:
            raise StudyError(
                f"{studies[0].path}: the data file '{absent[0].resolve()}' does not exist"
            )
    return Selection(
        studies, only_draws, None if count == "all" else int(count), int(seed) if seed else None
    )


def _as_typed(study: object) -> str:
    """Snakemake reads a name such as 2024_01 or 1.50 as a number, and keeps only that."""
    if isinstance(study, str):
        return study
    from snakemake.cli import parse_config  # only Snakemake's own process gets here

    names = [*built_in(), *(path.name for path in Path().iterdir() if path.is_file())]
    alike = {
        name for name in names if repr(parse_config([f"study={name}"])["study"]) == repr(study)
    }
    if len(alike) > 1:
        raise StudyError(
            f"Snakemake reads {' and '.join(sorted(alike))} alike; give the file's path"
        )
    return alike.pop() if alike else str(study)
