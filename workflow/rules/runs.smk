# Training and evaluation. A job reads its settings, as JSON, from standard input.


rule train:
    input:
        datasets=lambda w: dataset_files(PLAN.training[w.job]),
        chosen=lambda w: [f"{DATA}/chosen/{name}.json" for name in experiment_of(w)["tuned_on"]],
    output:
        directory(f"{DATA}/runs/{{job}}"),
    log:
        f"{LOGS}/train/{{job}}.log",
    wildcard_constraints:
        job=one_of(PLAN.training),
    conda:
        ENV
    threads: lambda w: experiment_of(w)["threads"]
    resources:
        mem_mb=lambda w: cost.memory_mb(PLAN, PLAN.training[w.job]),
        runtime=lambda w: cost.minutes_allowed(cost.training_seconds(PLAN, PLAN.training[w.job])),
    params:
        data=data_folder,
        job=training_job,
    shell:
        "NUMBA_NUM_THREADS={threads} python -m workflow.pipeline train {output:q}"
        " {params.data:q}/checkpoints/{wildcards.job:q} {params.data:q}/datasets {input.chosen:q}"
        " <<< {params.job:q} 2>&1 >> {log:q} | tee -ia {log:q} >&2"


rule evaluate:
    input:
        runs=lambda w: [f"{DATA}/runs/{job}" for job in PLAN.trainings(w.job)],
        datasets=lambda w: dataset_files(PLAN.evaluation[w.job]),
    output:
        f"{DATA}/evaluations/{{job}}.h5",
    log:
        f"{LOGS}/evaluate/{{job}}.log",
    wildcard_constraints:
        job=one_of(PLAN.evaluation),
    # Score a finished run before training another, so that it can be published.
    priority: 1
    conda:
        ENV
    threads: lambda w: experiment_of(w)["threads"]
    resources:
        mem_mb=lambda w: cost.memory_mb(PLAN, PLAN.evaluation[w.job]),
        runtime=lambda w: cost.minutes_allowed(
            cost.evaluation_seconds(PLAN, PLAN.evaluation[w.job])
        ),
    params:
        data=data_folder,
        job=lambda w: json.dumps({"evaluation": experiment_of(w)["evaluation"]}, sort_keys=True),
        code=code_digest("workflow.pipeline.evaluate"),
    shell:
        "NUMBA_NUM_THREADS={threads} python -m workflow.pipeline evaluate {output:q}"
        " {params.data:q}/datasets {input.runs:q} <<< {params.job:q} 2>&1 | tee -i {log:q} >&2"


rule choose:
    input:
        lambda w: evaluation_files(w.experiment),
    output:
        f"{DATA}/chosen/{{experiment}}.json",
    log:
        f"{LOGS}/choose/{{experiment}}.log",
    wildcard_constraints:
        experiment=one_of(EXPERIMENTS),
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        job=lambda w: json.dumps({"score": EXPERIMENTS[w.experiment]["choose_by"]}),
        code=code_digest("workflow.pipeline.choose"),
    shell:
        "python -m workflow.pipeline choose {output:q} {input:q}"
        " <<< {params.job:q} > {log:q} 2>&1"
