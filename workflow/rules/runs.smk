# Training and evaluation. A job reads its settings, as JSON, from standard input.


rule train:
    input:
        datasets=lambda w: dataset_files(PLAN.training[w.job].datasets),
        chosen=chosen_files,
    output:
        runs=directory(f"{DATA}/runs/{{job}}"),
    log:
        f"{LOGS}/train/{{job}}.log",
    wildcard_constraints:
        job=job_of(PLAN.training),
    # Figures and tables come later, and so fill the cores that the last runs leave idle.
    priority: 1
    conda:
        ENV
    threads: lambda w: THREADS(PLAN.training[w.job])
    resources:
        mem_mb=memory(lambda w: cost.memory_mb(STUDY, PLAN.training[w.job].runs)),
        runtime=minutes(
            lambda w: cost.minutes_allowed(
                cost.training_seconds(STUDY, PLAN.training[w.job].runs, trial.step_seconds)
            )
        ),
    params:
        job=lambda w: making(
            run_folders([w.job]),
            f"{DATA}/checkpoints",
            f"{DATA}/datasets",
            *chosen_files(w),
            runs=[run.as_plain() for run in PLAN.training[w.job].runs],
            code=PLAN.library_code(w.job),
            study_folder=str(STUDY.path.parent) if PLAN.own_files(w.job) else "",
            progress=cost.are_long(STUDY, PLAN.training[w.job].runs),
            unchanged=PLAN.own_files(w.job),
        ),
        # A change in these runs the job again, but it finds its checkpoints and trains nothing.
        code=lambda w: code_digest(
            *AUTO * any(run.point.check for run in PLAN.training[w.job].runs),
            *RUNS,
            "workflow/jobs/train.py",
        ),
    shell:
        "NUMBA_NUM_THREADS={threads} python -m workflow.jobs train"
        " < {params.job:q} 2>&1 >> {log:q} | tee -ia {log:q} >&2"


rule evaluate:
    input:
        runs=lambda w: run_folders(PLAN.evaluation[w.job].training_jobs),
        datasets=lambda w: dataset_files(PLAN.evaluation[w.job].datasets),
    output:
        scores=f"{DATA}/evaluations/{{job}}.h5",
    log:
        f"{LOGS}/evaluate/{{job}}.log",
    wildcard_constraints:
        job=job_of(PLAN.evaluation),
    # Score a finished run before training another, so that it can be published.
    priority: 2
    conda:
        ENV
    threads: lambda w: THREADS(PLAN.evaluation[w.job])
    resources:
        mem_mb=memory(lambda w: cost.memory_mb(STUDY, PLAN.evaluation[w.job].runs)),
        runtime=minutes(
            lambda w: cost.minutes_allowed(
                cost.evaluation_seconds(STUDY, PLAN.evaluation[w.job].runs)
            )
        ),
    params:
        job=lambda w: making(
            [f"{DATA}/evaluations/{w.job}.h5"],
            f"{DATA}/datasets",
            *run_folders(PLAN.evaluation[w.job].training_jobs),
            evaluation=experiment_of(w.job).evaluation,
        ),
        code=lambda w: code_digest(
            *CORE, *RUNS, "workflow/jobs/evaluate.py", "workflow/jobs/choose.py"
        ),
    shell:
        "NUMBA_NUM_THREADS={threads} python -m workflow.jobs evaluate"
        " < {params.job:q} 2>&1 | tee -i {log:q} >&2"


rule choose:
    input:
        evaluations=evaluation_files,
        datasets=lambda w: dataset_files(PLAN.expected(w.experiment).sources),
    output:
        chosen=f"{DATA}/chosen/{{experiment}}.json",
    log:
        f"{LOGS}/choose/{{experiment}}.log",
    wildcard_constraints:
        experiment=one_of(EXPERIMENTS),
    # It is quick, and tuned runs wait for it.
    priority: 2
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=memory(summary_mb),
        runtime=minutes(SUMMARY_MINUTES),
    params:
        job=lambda w: making(
            [f"{DATA}/chosen/{w.experiment}.json"],
            f"{DATA}/datasets",
            *evaluation_files(w),
            score=EXPERIMENTS[w.experiment].choose_by,
            expected=vars(PLAN.expected(w.experiment)),
        ),
        code=lambda w: code_digest(*RUNS, "workflow/jobs/choose.py"),
    shell:
        "python -m workflow.jobs choose < {params.job:q} > {log:q} 2>&1"
