# Tidy tables: all that figures and verdicts read.

RUN_TABLES = ("runs", "curves", "swaps", "energies")
SUMMARY_KEYS = ("seeds", "choose_by", "all_curves", "detail_seeds")


rule summarise:
    input:
        lambda w: evaluation_files(w.experiment),
    output:
        [f"{DATA}/parts/{{experiment}}/{stem}.csv" for stem in RUN_TABLES],
    log:
        f"{LOGS}/summarise/{{experiment}}.log",
    wildcard_constraints:
        experiment=one_of(EXPERIMENTS),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        data=data_folder,
        job=lambda w: json.dumps(
            {
                "name": w.experiment,
                "experiment": {key: EXPERIMENTS[w.experiment][key] for key in SUMMARY_KEYS},
                "order": PLAN.grid_points[w.experiment],
            }
        ),
        code=code_digest("workflow.pipeline.summaries"),
    shell:
        "python -m workflow.pipeline summaries {params.data:q}/parts/{wildcards.experiment:q} {input:q}"
        " <<< {params.job:q} > {log:q} 2>&1"


rule describe:
    input:
        f"{DATA}/datasets/{{dataset}}.h5",
    output:
        f"{DATA}/parts/{{dataset}}/datasets.csv",
        f"{DATA}/parts/{{dataset}}/examples.csv",
    log:
        f"{LOGS}/describe/{{dataset}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        code=code_digest("workflow.pipeline.describe"),
    shell:
        "python -m workflow.pipeline describe {input:q} {output:q} <<< {{}} > {log:q} 2>&1"


rule combine:
    input:
        [summary(stem) for stem in RUN_TABLES],
        dataset_parts(),
    output:
        [f"{DATA}/{stem}.csv" for stem in (*RUN_TABLES, "followups", "datasets", "examples")],
        f"{DATA}/study.json",
    log:
        f"{LOGS}/combine.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        data=data_folder,
        job=lambda w: json.dumps(
            {
                "experiments": list(EXPERIMENTS),
                "datasets": list(STUDY["datasets"]),
                "follow_ups": PLAN.follow_ups(),
                "about": PLAN.about(),
            }
        ),
        code=code_digest("workflow.pipeline.combine"),
    shell:
        "python -m workflow.pipeline combine {params.data:q} <<< {params.job:q} > {log:q} 2>&1"


if "landscape" in STUDY:

    rule landscape:
        input:
            f"{DATA}/runs/{PLAN.trained_by[STUDY['landscape']['run']]}",
        output:
            f"{DATA}/landscape.csv",
        log:
            f"{LOGS}/landscape.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=500,
            runtime=5,
        params:
            run=STUDY["landscape"]["run"],
            code=code_digest("workflow.pipeline.landscape"),
        shell:
            "python -m workflow.pipeline landscape {output:q} {input:q}/{params.run:q}.h5"
            " <<< {{}} > {log:q} 2>&1"


if "timing" in STUDY:

    # The job uses one thread and claims every core, so that no other job disturbs it.
    rule timing:
        input:
            timing_datasets,
        output:
            f"{DATA}/timing.csv",
        log:
            f"{LOGS}/timing.log",
        conda:
            ENV
        threads: workflow.resource_settings.cores or 1
        resources:
            mem_mb=1000,
            runtime=30,
        params:
            data=data_folder,
            job=lambda w: json.dumps({"timing": STUDY["timing"]}, sort_keys=True),
            code=code_digest("workflow.pipeline.timing"),
        shell:
            "python -m workflow.pipeline timing {output:q} {params.data:q}/datasets"
            " <<< {params.job:q} 2>&1 | tee -i {log:q} >&2"
