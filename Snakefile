# Replicate Ji and Zhang (2014), or run a study of your own: see docs/workflow.md.

from snakemake.utils import min_version

min_version("9.0")


include: "workflow/rules/common.smk"
include: "workflow/rules/publication.smk"


# Published summaries are never rebuilt: no rule that could write them is even defined.
if not ONLY_DRAWS:

    include: "workflow/rules/job.smk"
    include: "workflow/rules/datasets.smk"
    include: "workflow/rules/runs.smk"
    include: "workflow/rules/measurements.smk"

    onstart:
        if workflow.local_exec:
            # Snakemake 9's rate limit, which no option lifts, wakes the scheduler once a second
            # for every job that has ended. After a hundred jobs, that takes most of a core.
            workflow.scheduler.job_rate_limiter = None
        ownership.record(STUDY, Path(DATA))


include: "workflow/rules/present.smk"


rule all:
    default_target: True
    input:
        summaries=study_summaries(),
        presentation=presentation(),
