# What the `beyond` study needs beside runs: checks of AIS, and its best model.


if "coverage" in STUDY:

    rule coverage:
        input:
            runs=[f"{DATA}/runs/{job}" for job in STUDY["coverage"]["jobs"]],
            datasets=[dataset_files(PLAN.training[job]) for job in STUDY["coverage"]["jobs"]],
        output:
            f"{DATA}/coverage.csv",
        log:
            f"{LOGS}/coverage.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=500,
            runtime=30,
        params:
            data=data_folder,
            job=lambda w: json.dumps({"steps": STUDY["coverage"]["steps"]}),
            code=code_digest("workflow.pipeline.coverage"),
        shell:
            "python -m workflow.pipeline coverage {output:q} {params.data:q}/datasets"
            " {input.runs:q} <<< {params.job:q} > {log:q} 2>&1"


if "both_ways" in STUDY:

    rule both_ways:
        input:
            STUDY["both_ways"]["file"],
            f"{DATA}/datasets/{STUDY['both_ways']['dataset']}.h5",
        output:
            f"{DATA}/both_ways.csv",
        log:
            f"{LOGS}/both_ways.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=500,
            runtime=30,
        params:
            job=lambda w: json.dumps({"steps": STUDY["both_ways"]["steps"]}),
            code=code_digest("workflow.pipeline.both_ways"),
        shell:
            "python -m workflow.pipeline both_ways {output:q} {input:q}"
            " <<< {params.job:q} 2>&1 | tee -i {log:q} >&2"


if "best_mnist" in STUDY:

    rule best_mnist:
        input:
            f"{DATA}/runs/{PLAN.trained_by[STUDY['best_mnist']]}",
        output:
            f"{DATA}/best-mnist.h5",
        log:
            f"{LOGS}/best_mnist.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=500,
            runtime=5,
        params:
            run=STUDY["best_mnist"],
            code=code_digest("workflow.pipeline.final_model"),
        shell:
            "python -m workflow.pipeline final_model {output:q} {input:q}/{params.run:q}.h5"
            " <<< {{}} > {log:q} 2>&1"
