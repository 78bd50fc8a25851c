# Figures, tables and verdicts, from the summaries alone. The files outputs.yaml list them.


report: "workflow.rst"


rule figure:
    input:
        unpack(summaries_of),
        stamp=code_stamp,
    output:
        png=in_report("figures/{place}/{name}.png", "Figures"),
        pdf="figures/{place}/{name}.pdf",
        csv=in_report("figures/{place}/{name}.csv", "Numbers"),
    log:
        f"{LOGS}/figure/{{place}}/{{name}}.log",
    wildcard_constraints:
        place=one_of(PLACES),
        name=one_of(FIGURE_NAMES),
    conda:
        ENV
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        job=lambda w: job_file(paths=summaries_of(w), about={} if is_published(w) else PLAN.about()),
        code=lambda w: drawing_digest(OUTPUTS[w.name].module),
        texts=lambda w: (OUTPUTS[w.name].title, OUTPUTS[w.name].caption),
    shell:
        "python -m workflow.present.build {wildcards.name} figures/{wildcards.place:q}"
        " < {params.job:q} > {log:q} 2>&1"


use rule figure as table with:
    output:
        html=in_report("figures/{place}/{name}.html", table_category),
        csv=in_report("figures/{place}/{name}.csv", "Numbers"),
        markdown="figures/{place}/{name}.md",
        latex="figures/{place}/{name}.tex",
    log:
        f"{LOGS}/table/{{place}}/{{name}}.log",
    wildcard_constraints:
        place=one_of(PLACES),
        name=one_of(TABLE_NAMES),


if WRITES_PAGES:

    # The pages are not outputs: Snakemake would delete README.md before the job, or on its failure.
    rule pages:
        input:
            summaries=[
                str(file)
                for study in published_together()
                for file in sorted(Path("data", study.publication.data).glob("*"))
                if file.suffix in (".csv", ".json")
            ],
        output:
            touch(f"{LOGS}/pages.done"),
        log:
            f"{LOGS}/pages.log",
        conda:
            ENV
        resources:
            mem_mb=memory,
            runtime=minutes,
        params:
            code=lambda w: code_digest(
                WORKFLOW, *STUDIES.glob("*/*.yaml"), *STUDIES.rglob("*.jinja")
            ),
        shell:
            "python -m workflow.present.pages > {log:q} 2>&1"
