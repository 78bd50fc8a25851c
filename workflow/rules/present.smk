# Figures, tables and verdicts, from the summaries alone. See report/outputs.yaml.


include: "outputs.smk"


report: "../report/workflow.rst"


rule figure:
    input:
        unpack(summaries_of),
    output:
        in_report(f"{FIGURES}/{{name}}.png", "Figures"),
        f"{FIGURES}/{{name}}.pdf",
    log:
        f"{LOGS}/figure/{{name}}.log",
    wildcard_constraints:
        name=one_of(FIGURE_NAMES),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        options=build_options,
        code=build_digest,
        caption=lambda w: OUTPUTS[w.name]["caption"],
    shell:
        "python -m workflow.report.build {wildcards.name} {params.options:q} > {log:q} 2>&1"


rule table:
    input:
        unpack(summaries_of),
    output:
        in_report(f"{FIGURES}/{{name}}.html", "Tables"),
        f"{FIGURES}/{{name}}.csv",
        f"{FIGURES}/{{name}}.md",
    log:
        f"{LOGS}/table/{{name}}.log",
    wildcard_constraints:
        name=one_of(TABLE_NAMES),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        options=build_options,
        code=build_digest,
        title=lambda w: OUTPUTS[w.name]["title"],
        caption=lambda w: OUTPUTS[w.name]["caption"],
    shell:
        "python -m workflow.report.build {wildcards.name} {params.options:q} > {log:q} 2>&1"


if WRITES_PAGES:

    # The pages are not outputs: Snakemake would delete README.md before the job, or on its failure.
    rule pages:
        input:
            [available(stem) for stem in ("runs", "curves", "swaps", "timing", "datasets")],
            summary("study"),
            [*published_apart("beyond", ["runs", "coverage", "both_ways"]).values()],
        output:
            touch(f"{LOGS}/pages.done"),
        log:
            f"{LOGS}/pages.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            code=code_digest("workflow.report.pages"),
            text=files_digest(
                [
                    "claims.yaml",
                    "quotations.yaml",
                    "report/outputs.yaml",
                    "report/beyond.md.jinja",
                    "report/replication.md.jinja",
                    "report/summary.md.jinja",
                    "report/verdicts.md.jinja",
                ]
            ),
        shell:
            "python -m workflow.report.pages > {log:q} 2>&1"
