# Publishing results in the repository, and checking them. Neither rule trains the study.


# What it publishes is no input: it takes the runs that are finished and waits for no others.
rule publish:
    input:
        datasets=(
            [] if ONLY_DRAWS else dataset_files(DATASETS) + part_files(DATASETS, DATASET_TABLES)
        ),
    log:
        f"{LOGS}/publish.log",
    localrule: True
    conda:
        ENV
    threads: CORES
    params:
        study=study_to_publish,
        folders=[DATA, f"data/{STUDY.publication.data}"],
        snakemake=lambda w: [sys.executable, "-m", "snakemake", "-s", workflow.main_snakefile],
    shell:
        "(python -m workflow.publishing.publish {params.study:q} {params.folders:q}"
        " && {params.snakemake:q} --cores {threads} --forceall --keep-going --quiet rules"
        " --config study={params.study:q} published=true) 2>&1 | tee {log:q}"


rule verify:
    log:
        f"{LOGS}/verify.log",
    conda:
        ENV
    threads: CORES
    resources:
        mem_mb=lambda w, attempt: attempt * resources.requested_mb(500 * CORES, 0),
        runtime=lambda w, attempt: attempt * (30 if SELECTION.verify_count else 24 * 60),
    params:
        job=lambda w, threads: json.dumps(
            {"count": SELECTION.verify_count, "seed": SELECTION.verify_seed, "cores": threads}
        ),
        studies=lambda w: [str(study.path) for study in SELECTION.studies],
    shell:
        "python -m workflow.publishing.verify {params.studies:q}"
        " <<< {params.job:q} 2>&1 | tee {log:q}"
