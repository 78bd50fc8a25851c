# Replicate Ji and Zhang (2014), or run a study of your own: see docs/workflow.md.

from snakemake.utils import min_version

min_version("9.0")


include: "workflow/rules/common.smk"
include: "workflow/rules/publication.smk"


# Published summaries are never rebuilt: no rule that could write them is even defined.
if not STUDY["published"]:

    include: "workflow/rules/datasets.smk"
    include: "workflow/rules/runs.smk"
    include: "workflow/rules/summaries.smk"
    include: "workflow/rules/beyond.smk"

    if workflow.is_main_process:
        logger.info(cost.announcement(PLAN, workflow.resource_settings.cores or 1))


include: "workflow/rules/present.smk"


rule all:
    default_target: True
    input:
        study_tables(),
        [f"{DATA}/best-mnist.h5"] if "best_mnist" in STUDY and not STUDY["published"] else [],
        presentation(FIGURES),
