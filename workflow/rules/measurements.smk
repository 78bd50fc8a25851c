# What a study asks for beside its runs: the table of each measurement, and its best model.


rule measure:
    input:
        runs=lambda w: run_folders(PLAN.measuring[w.table].jobs_of(w.part)),
        datasets=lambda w: dataset_files(
            PLAN.measured_datasets(w.table, PLAN.measuring[w.table].jobs_of(w.part))
        ),
        files=lambda w: list(PLAN.measuring[w.table].needs.files),
    output:
        measured_files("{table}", ["{part}"]),
    log:
        f"{LOGS}/{{table}}/{{part}}.log",
    wildcard_constraints:
        table=one_of(PLAN.measuring),
    # Like `evaluate`, this finishes what is trained before more is begun.
    priority: 2
    conda:
        ENV
    threads: lambda w: CORES if PLAN.measuring[w.table].needs.every_core else 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(30),
    params:
        job=lambda w: making(
            measured_files(w.table, [w.part]),
            f"{DATA}/datasets",
            *run_folders(PLAN.measuring[w.table].jobs_of(w.part)),
            table=w.table,
            options=STUDY.measurements[w.table],
            study_folder=str(STUDY.path.parent),
        ),
        code=lambda w: code_digest(
            *CORE,
            *AUTO,
            *INFERENCE,
            *TABLES * PLAN.measuring[w.table].needs.reads_tables,
            *RUNS,
            "workflow/datasets",
            *(f"workflow/jobs/{name}.py" for name in ("measure", "judge", "evaluate")),
            measurements.path_of(w.table).with_suffix(".yaml"),
            measurements.path_of(w.table).parents[1],
            without=("kinds", "figures", "tables", "pages"),
        ),
        own_code=lambda w: PLAN.measuring[w.table].own_code,
    shell:
        "NUMBA_NUM_THREADS={threads} python -m workflow.jobs measure"
        " < {params.job:q} 2>&1 | tee -i {log:q} >&2"


for table, measuring in PLAN.measuring.items():

    rule:
        name:
            table
        input:
            parts=measured_files(table, measuring.parts),
        output:
            table=f"{DATA}/{table}.csv",
            # For `publish` to tell whether the table is still the study's.
            origin=f"{DATA}/measured/{table}.origin",
        log:
            f"{LOGS}/{table}.log",
        localrule: True
        conda:
            ENV
        resources:
            mem_mb=memory(500),
            runtime=minutes(5),
        params:
            job=making([f"{DATA}/{table}.csv"], *measured_files(table, measuring.parts)),
            origin=PLAN.origin_of_measurement(table),
            code=lambda w: code_digest("workflow/jobs/join.py", "workflow/results", *SPREADSHEETS),
        shell:
            "python -m workflow.jobs join < {params.job:q} > {log:q} 2>&1;"
            " echo {params.origin} > {output.origin:q}"


if STUDY.best_mnist:

    rule best_mnist:
        input:
            runs=run_folders([PLAN.runs[STUDY.best_mnist].job]),
        output:
            model=f"{DATA}/best-mnist.h5",
        log:
            f"{LOGS}/best_mnist.log",
        conda:
            ENV
        resources:
            mem_mb=memory(500),
            runtime=minutes(5),
        params:
            job=making(
                [f"{DATA}/best-mnist.h5"],
                f"{DATA}/runs/{PLAN.runs[STUDY.best_mnist].job}/{STUDY.best_mnist}.h5",
            ),
            code=lambda w: code_digest(*CORE, "workflow/jobs/final_model.py"),
        shell:
            "python -m workflow.jobs final_model < {params.job:q} > {log:q} 2>&1"
