# What a study asks for beside its runs: the table of each measurement, and its best model.


use rule job as measure with:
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
    # Like `evaluate`, this finishes what is trained before more is begun.
    priority: 2
    threads: lambda w: CORES if PLAN.measuring[w.table].needs.every_core else 1
    params:
        module="measure",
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
            MEASUREMENTS[w.table],
            MEASUREMENTS[w.table].parents[1],
            without=("kinds", "figures", "tables", "pages"),
        ),
        own_code=lambda w: PLAN.measuring[w.table].own_code,


use rule job as join with:
    input:
        parts=lambda w: measured_files(w.table, PLAN.measuring[w.table].parts),
    output:
        table=f"{DATA}/{{table}}.csv",
        origin=f"{DATA}/measured/{{table}}.origin",
    log:
        f"{LOGS}/{{table}}.log",
    localrule: True
    params:
        module="join",
        job=lambda w: making(
            [f"{DATA}/{w.table}.csv", f"{DATA}/measured/{w.table}.origin"],
            *measured_files(w.table, PLAN.measuring[w.table].parts),
            origin=PLAN.origin_of_measurement(w.table),
        ),
        code=lambda w: code_digest("workflow/jobs/join.py", "workflow/results", *SPREADSHEETS),


if STUDY.best_mnist:
    BEST_RUN = f"{DATA}/runs/{PLAN.runs[STUDY.best_mnist].job}/{STUDY.best_mnist}.h5"

    use rule job as best_mnist with:
        input:
            runs=os.path.dirname(BEST_RUN),
        output:
            model=f"{DATA}/best-mnist.h5",
        log:
            f"{LOGS}/best_mnist.log",
        params:
            module="final_model",
            job=making([f"{DATA}/best-mnist.h5"], BEST_RUN),
            code=lambda w: code_digest(*CORE, "workflow/jobs/final_model.py"),
