# Tidy tables: all that figures and verdicts read.


rule summarise:
    input:
        evaluations=evaluation_files,
        datasets=lambda w: dataset_files(PLAN.expected(w.experiment).sources),
    output:
        parts=part_files(["{experiment}"], RUN_TABLES),
    log:
        f"{LOGS}/summarise/{{experiment}}.log",
    wildcard_constraints:
        experiment=one_of(EXPERIMENTS),
    conda:
        ENV
    resources:
        mem_mb=memory(summary_mb),
        runtime=minutes(SUMMARY_MINUTES),
    params:
        job=lambda w: making(
            [f"{DATA}/parts/{w.experiment}"],
            f"{DATA}/datasets",
            *evaluation_files(w),
            name=w.experiment,
            keeping=vars(Keeping.of(EXPERIMENTS[w.experiment])),
            expected=vars(PLAN.expected(w.experiment)),
        ),
        code=lambda w: code_digest(*RUNS, "workflow/jobs", "workflow/results", *SPREADSHEETS),
    shell:
        "python -m workflow.jobs summarise < {params.job:q} > {log:q} 2>&1"


rule combine:
    input:
        parts=part_files(EXPERIMENTS, RUN_TABLES) + part_files(DATASETS, DATASET_TABLES),
        datasets=dataset_files(DATASETS),
    output:
        tables=[f"{DATA}/{stem}.csv" for stem in (*RUN_TABLES, "followups", *DATASET_TABLES)],
        about=f"{DATA}/study.json",
    log:
        f"{LOGS}/combine.log",
    conda:
        ENV
    resources:
        mem_mb=memory(summary_mb),
        runtime=minutes(SUMMARY_MINUTES),
    params:
        job=lambda w: making(
            [DATA],
            f"{DATA}/parts",
            f"{DATA}/datasets",
            experiments=list(EXPERIMENTS),
            expected=[vars(PLAN.expected(name)) for name in EXPERIMENTS],
            datasets=list(DATASETS),
            follow_ups=STUDY.follow_ups,
            about=PLAN.about(),
        ),
        code=lambda w: code_digest(*RUNS, "workflow/jobs", "workflow/results", *SPREADSHEETS),
    shell:
        "python -m workflow.jobs combine < {params.job:q} > {log:q} 2>&1"
