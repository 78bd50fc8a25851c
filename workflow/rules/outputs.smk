# Which summaries and which code each figure, table and page depends on.

from functools import cache

from workflow.plan.catalogue import FIGURE_NAMES, OUTPUTS, TABLE_NAMES
from workflow.plan.study import PUBLISHED, published_together
from workflow.results.files import files_of
from workflow.results.schema import STUDIES

WRITES_PAGES = ONLY_DRAWS and any(study.publication.sections for study in SELECTION.studies)
# Below figures/. Asking for a published file draws it, whichever study is selected.
PLACES = [FIGURES.removeprefix("figures/"), PUBLISHED]


def study_summaries():
    """The summaries of the whole study, and its best model."""
    names = ["study.json"]
    if not ONLY_DRAWS:
        names += [f"{table}.csv" for table in STUDY.measurements]
        names += ["best-mnist.h5"] if STUDY.best_mnist else []
    return [f"{DATA}/{name}" for name in names]


def study_to_publish(wildcards):
    if ONLY_DRAWS or STUDY.preview:
        raise WorkflowError("Publish a full-size study that was trained here, such as 'paper'.")
    return str(STUDY.path)


def presentation():
    """Every file that presents the selected studies."""
    outputs = [OUTPUTS[name] for study in SELECTION.studies for name in study.outputs]
    files = [f"{FIGURES}/{file}" for output in outputs for file in output.file_names]
    return files + [f"{LOGS}/pages.done"] * WRITES_PAGES


def parts_of(stem, experiments):
    """Just these experiments' files of one table, so that a figure waits for no others."""
    if stem in MEASUREMENTS:
        return [f"{DATA}/{stem}.csv"] if stem in STUDY.measurements else []
    names = experiments
    if stem in DATASET_TABLES:
        names = sorted({p.settings["dataset"] for name in experiments for p in PLAN.points[name]})
    return part_files(names, [stem])


def is_published(wildcards):
    return ONLY_DRAWS or wildcards.place == PUBLISHED


@cache
def selection_for(place):
    return from_config({"study": PUBLISHED}) if place == PUBLISHED else SELECTION


def summaries_of(wildcards):
    output = OUTPUTS[wildcards.name]
    if not is_published(wildcards):
        wanted = [name for name in output.experiments or EXPERIMENTS if name in EXPERIMENTS]
        return {stem: parts_of(stem, wanted) for stem in output.reads}
    study = selection_for(wildcards.place).study_that_draws(output.name)
    folder = Path("data", study.publication.data)
    files = {stem: files_of(stem, folder) for stem in output.reads}
    # study.json says which runs are missing, which can only happen among published results.
    files["study"] = folder.glob("study.json")
    return {stem: list(map(str, paths)) for stem, paths in files.items()}


def code_stamp(wildcards):
    """A file that is newer than a published output until this checkout's code has drawn it.

    Snakemake notices a changed parameter only by its records, of which a fresh clone has none.
    """
    if not is_published(wildcards):
        return []
    # In a folder of its own, since Snakemake lists a folder once and misses what comes later.
    stamp = Path(".snakemake", "stamps", wildcards.place, wildcards.name, "code")
    text = f"{drawing_digest(OUTPUTS[wildcards.name].module)} {OUTPUTS[wildcards.name]}"
    if not stamp.exists() or stamp.read_text("utf-8") != text:
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.write_text(text, "utf-8")
    return [str(stamp)]


def table_category(wildcards):
    """The report opens with the tables of verdicts: see workflow.rst."""
    return "Verdicts" if OUTPUTS[wildcards.name].title.startswith("Verdicts") else "Tables"


def in_report(path, category):
    return report(
        path,
        caption="caption.rst",
        category=category,
        labels=lambda wildcards: {"Title": OUTPUTS[wildcards.name].title},
    )
