# Data sets, one HDF5 file each.


# The file itself is no output: Snakemake would delete a copy that was put there by hand.
use rule job as fetch with:
    output:
        touch(f"{DATA}/fetched/{{sha256}}"),
    log:
        f"{LOGS}/fetch/{{sha256}}.log",
    localrule: True  # compute nodes often have no internet
    params:
        module="fetch",
        job=lambda w: job_file(address=DOWNLOADS[w.sha256], sha256=w.sha256),


# A user's file is no input, because Snakemake would take braces in its path for a wildcard.
use rule job as dataset with:
    input:
        lambda w: [f"{DATA}/fetched/{sha256}" for sha256 in DATASETS[w.dataset].downloads],
    output:
        rows=dataset_files(["{dataset}"]),
        tables=part_files(["{dataset}"], DATASET_TABLES),
    log:
        f"{LOGS}/dataset/{{dataset}}.log",
    # `publish` needs every data set, so none waits behind a long run.
    priority: 2
    params:
        module="dataset",
        job=lambda w: making(
            dataset_files([w.dataset]) + part_files([w.dataset], DATASET_TABLES),
            *DATASETS[w.dataset].contents,
            kind=DATASETS[w.dataset].kind,
            options=DATASETS[w.dataset].options,
            source=DATASETS[w.dataset].stamp,
            unchanged=DATASETS[w.dataset].contents,
        ),
        code=lambda w: code_digest(
            *CORE,
            *TABLES * (DATASETS[w.dataset].kind == "file"),
            "workflow/jobs/dataset.py",
            "workflow/datasets",
            f"workflow/datasets/kinds/{DATASETS[w.dataset].kind}.py",
            without=("kinds",),
        ),
