# Training and evaluation, and the tidy tables that figures and verdicts read.

SHARED_THREADS = resources.shared_threads(PLAN, CORES, Path(DATA))


use rule job as train with:
    input:
        datasets=lambda w: dataset_files(PLAN.training[w.job].datasets),
        chosen=chosen_files,
    output:
        runs=directory(f"{DATA}/runs/{{job}}"),
    log:
        f"{LOGS}/train/{{job}}.log",
    # Figures and tables come later, and so fill the cores that the last runs leave idle.
    priority: 1
    threads: lambda w: experiment_of(w.job).threads or SHARED_THREADS.get(f"runs/{w.job}", 1)
    params:
        module="train",
        job=lambda w: making(
            run_folders([w.job]),
            f"{DATA}/checkpoints",
            f"{DATA}/datasets",
            *chosen_files(w),
            runs=[run.as_plain() for run in PLAN.training[w.job].runs],
            code=PLAN.library_code(w.job),
            study_folder=str(STUDY.path.parent) if PLAN.own_files(w.job) else "",
            progress=has_long_runs(PLAN.training[w.job]),
            unchanged=PLAN.own_files(w.job),
        ),
        # A change in these runs the job again, but it finds its checkpoints and trains nothing.
        code=lambda w: code_digest(
            *AUTO * any(run.point.check for run in PLAN.training[w.job].runs),
            *RUNS,
            "workflow/jobs/train.py",
        ),


use rule job as evaluate with:
    input:
        runs=lambda w: run_folders(PLAN.evaluation[w.job].training_jobs),
        datasets=lambda w: dataset_files(PLAN.evaluation[w.job].datasets),
    output:
        scores=f"{DATA}/evaluations/{{job}}.h5",
    log:
        f"{LOGS}/evaluate/{{job}}.log",
    # Score a finished run before training another, so that it can be published.
    priority: 2
    threads: lambda w: experiment_of(w.job).threads or SHARED_THREADS.get(f"evaluations/{w.job}.h5", 1)
    params:
        module="evaluate",
        job=lambda w: making(
            [f"{DATA}/evaluations/{w.job}.h5"],
            f"{DATA}/datasets",
            *run_folders(PLAN.evaluation[w.job].training_jobs),
            evaluation=experiment_of(w.job).evaluation,
        ),
        code=lambda w: code_digest(
            *CORE, *RUNS, "workflow/jobs/evaluate.py", "workflow/jobs/choose.py"
        ),


use rule job as choose with:
    input:
        evaluations=evaluation_files,
        datasets=lambda w: dataset_files(PLAN.expected(w.experiment).sources),
    output:
        chosen=f"{DATA}/chosen/{{experiment}}.json",
    log:
        f"{LOGS}/choose/{{experiment}}.log",
    # It is quick, and tuned runs wait for it.
    priority: 2
    localrule: True
    params:
        module="choose",
        job=lambda w: making(
            [f"{DATA}/chosen/{w.experiment}.json"],
            f"{DATA}/datasets",
            *evaluation_files(w),
            score=EXPERIMENTS[w.experiment].choose_by,
            expected=vars(PLAN.expected(w.experiment)),
        ),
        code=lambda w: code_digest(*RUNS, "workflow/jobs/choose.py"),


use rule job as summarise with:
    input:
        evaluations=evaluation_files,
        datasets=lambda w: dataset_files(PLAN.expected(w.experiment).sources),
    output:
        parts=part_files(["{experiment}"], RUN_TABLES),
    log:
        f"{LOGS}/summarise/{{experiment}}.log",
    params:
        module="summarise",
        job=lambda w: making(
            [f"{DATA}/parts/{w.experiment}"],
            f"{DATA}/datasets",
            *evaluation_files(w),
            name=w.experiment,
            experiment=vars(EXPERIMENTS[w.experiment]),
            expected=vars(PLAN.expected(w.experiment)),
        ),
        code=lambda w: code_digest(*RUNS, "workflow/jobs", "workflow/results", *SPREADSHEETS),


use rule job as combine with:
    input:
        parts=part_files(EXPERIMENTS, RUN_TABLES) + part_files(DATASETS, DATASET_TABLES),
        datasets=dataset_files(DATASETS),
    output:
        tables=[f"{DATA}/{stem}.csv" for stem in (*RUN_TABLES, "followups", *DATASET_TABLES)],
        about=f"{DATA}/study.json",
    log:
        f"{LOGS}/combine.log",
    params:
        module="combine",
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
