# Data sets, one HDF5 file each.


# The file itself is no output: Snakemake would delete a copy that was put there by hand.
rule fetch:
    output:
        touch(f"{DATA}/fetched/{{sha256}}"),
    log:
        f"{LOGS}/fetch/{{sha256}}.log",
    wildcard_constraints:
        sha256=one_of(DOWNLOADS),
    localrule: True  # compute nodes often have no internet
    conda:
        ENV
    resources:
        mem_mb=memory(500),
        runtime=minutes(60),
    params:
        job=lambda w: job_file(address=DOWNLOADS[w.sha256], sha256=w.sha256),
    shell:
        "python -m workflow.jobs fetch < {params.job:q} 2>&1 | tee {log:q} >&2"


# A user's file is no input, because Snakemake would take braces in its path for a wildcard.
rule dataset:
    input:
        lambda w: [f"{DATA}/fetched/{sha256}" for sha256 in DATASETS[w.name].downloads],
    output:
        rows=dataset_files(["{name}"]),
        tables=part_files(["{name}"], DATASET_TABLES),
    log:
        f"{LOGS}/dataset/{{name}}.log",
    wildcard_constraints:
        name=one_of(DATASETS),
    # `publish` needs every data set, so none waits behind a long run.
    priority: 2
    conda:
        ENV
    resources:
        mem_mb=memory(lambda w: 500 + cost.dataset_mb(DATASETS[w.name])),
        runtime=minutes(lambda w: 60 if DATASETS[w.name].kind == "file" else 10),
    params:
        job=lambda w: making(
            dataset_files([w.name]) + part_files([w.name], DATASET_TABLES),
            *DATASETS[w.name].contents,
            kind=DATASETS[w.name].kind,
            options=DATASETS[w.name].options,
            source=DATASETS[w.name].stamp,
            unchanged=DATASETS[w.name].contents,
        ),
        code=lambda w: code_digest(
            *CORE,
            *TABLES * (DATASETS[w.name].kind == "file"),
            "workflow/jobs/dataset.py",
            "workflow/datasets",
            f"workflow/datasets/kinds/{DATASETS[w.name].kind}.py",
            without=("kinds",),
        ),
    shell:
        "python -m workflow.jobs dataset < {params.job:q} 2>&1 | tee {log:q} >&2"
