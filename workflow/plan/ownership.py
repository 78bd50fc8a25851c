"""Keep a second study file of the same name out of the first one's folder."""

from pathlib import Path

from workflow.errors import StudyError
from workflow.plan.study import Study, built_in

RECORD = "study-file.txt"


def check(study: Study, folder: Path) -> None:
    """Refuse another study file's folder. If that file is gone, the study may have been moved."""
    if not (folder / RECORD).exists():
        return
    owner = Path((folder / RECORD).read_text("utf-8", "surrogateescape")).resolve()
    if owner.is_file() and not owner.samefile(study.path):
        raise StudyError(
            f"{folder}/ holds the results of {owner}; give {study.path} another name, "
            "or delete that folder"
        )


def record(study: Study, folder: Path) -> None:
    if study.name in built_in():  # no other file may have its name
        return
    # Relative where it can be, so that a copy of the working folder owns its copy of the results.
    here = Path.cwd()
    path = study.path.relative_to(here) if study.path.is_relative_to(here) else study.path
    folder.mkdir(parents=True, exist_ok=True)
    (folder / RECORD).write_text(str(path), "utf-8", "surrogateescape")
