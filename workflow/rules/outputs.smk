# What the rules of present.smk need to know about each entry of report/outputs.yaml.

import hashlib
from pathlib import Path

from workflow.report.catalogue import FIGURE_NAMES, OUTPUTS, TABLE_NAMES, file_names

WRITES_PAGES = FIGURES == "figures/published"

for name in STUDY["outputs"]:
    if name not in OUTPUTS:
        raise WorkflowError(f"{STUDY['path']}: unknown output '{name}'; use {', '.join(OUTPUTS)}")


def presentation(folder):
    """Every file that presents the study."""
    files = [f"{folder}/{file}" for name in STUDY["outputs"] for file in file_names(name)]
    return files + [f"{LOGS}/pages.done"] * WRITES_PAGES


def files_digest(names):
    text = "\0".join((ROOT / "workflow" / name).read_text("utf-8") for name in names)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def available(stem, *experiments):
    """Published results may lack a table so far; any other study builds what is asked for."""
    paths = summary(stem, *experiments)
    return [path for path in paths if Path(path).exists() or not STUDY["published"]]


def published_apart(study, stems):
    """The tables, so far, of a study that is published beside the paper's."""
    folder = Path("data/published", study)
    files = {stem: folder / f"{stem}.csv" for stem in stems} | {"study": folder / "study.json"}
    return {stem: [str(file)] for stem, file in files.items() if file.exists()}


def summaries_of(wildcards):
    entry = OUTPUTS[wildcards.name]
    if STUDY["published"] and "study" in entry:
        return published_apart(entry["study"], entry["reads"])
    files = {stem: available(stem, *entry.get("experiments", [])) for stem in entry["reads"]}
    # study.json says which runs are missing, which can only happen among published results.
    return files | ({"study": summary("study")} if STUDY["published"] else {})


def build_options(wildcards):
    options = [FIGURES, "--preview"] if STUDY["preview"] else [FIGURES]
    for stem, paths in summaries_of(wildcards).items():
        options += [f"--{stem}", *paths]
    return options


def build_digest(wildcards):
    entry = OUTPUTS[wildcards.name]
    code = code_digest("workflow.report.build", entry["module"])
    return code + files_digest(entry.get("files", []))


def in_report(path, category):
    return report(
        path,
        caption="../report/caption.rst",
        category=category,
        labels=lambda wildcards: {"Title": OUTPUTS[wildcards.name]["title"]},
    )
