# The rules that compute are made from this one. Each runs the module `params.module` of
# workflow/jobs, which reads its settings from the file `params.job`.
rule job:
    log:
        f"{LOGS}/job.log",
    conda:
        ENV
    resources:
        mem_mb=memory,
        runtime=minutes,
    shell:
        "NUMBA_NUM_THREADS={threads} python -m workflow.jobs {params.module}"
        " < {params.job:q} 2>&1 >> {log:q} | tee -ia {log:q} >&2"
