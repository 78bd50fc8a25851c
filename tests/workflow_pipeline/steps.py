"""The first jobs of a study, called in this process."""

from workflow.jobs import dataset, train


def make_dataset(file, source, parts=None):
    tables = [(parts or file.parent) / f"{stem}.csv" for stem in ("datasets", "examples")]
    dataset.main(file, *tables, kind=source.kind, options=source.options, source=source.stamp)


def train_all(plan, folder, datasets, core=""):
    runs = [run.as_plain() for run in plan.runs.values()]
    job = {"code": {"core": core, "auto": ""}, "study_folder": str(folder), "progress": False}
    train.main(folder / "runs", folder / "checkpoints", datasets, runs=runs, **job)
