# Figures, tables and verdicts, from the summaries alone. See report/outputs.yaml.

import hashlib

from workflow.report.catalogue import FIGURE_NAMES, OUTPUTS, TABLE_NAMES, file_names

WRITES_PAGES = DATA == "data/published"

for name in STUDY["outputs"]:
    if name not in OUTPUTS:
        raise WorkflowError(f"{STUDY['path']}: unknown output '{name}'; use {', '.join(OUTPUTS)}")


def presentation(folder):
    """Every file that presents the study."""
    files = [f"{folder}/{file}" for name in STUDY["outputs"] for file in file_names(name)]
    return files + [f"{LOGS}/pages.done"] * WRITES_PAGES


def files_digest(names):
    text = "\0".join((ROOT / "workflow" / name).read_text("utf-8") for name in names)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def available(stem, *experiments):
    """Published results may lack a table so far; any other study builds what is asked for."""
    paths = summary(stem, *experiments)
    return [path for path in paths if Path(path).exists() or not STUDY["published"]]


def summaries_of(wildcards):
    entry = OUTPUTS[wildcards.name]
    files = {stem: available(stem, *entry.get("experiments", [])) for stem in entry["reads"]}
    # study.json says which runs are missing, which can only happen among published results.
    return files | ({"study": summary("study")} if STUDY["published"] else {})


def build_options(wildcards):
    options = ["--preview"] if STUDY["preview"] else []
    for stem, paths in summaries_of(wildcards).items():
        options += [f"--{stem}", *paths]
    return options


def build_digest(wildcards):
    entry = OUTPUTS[wildcards.name]
    code = code_digest("workflow.report.build", entry["module"])
    return code + files_digest(entry.get("files", []))


def in_report(path, category):
    return report(
        path,
        caption="../report/caption.rst",
        category=category,
        labels=lambda wildcards: {"Title": OUTPUTS[wildcards.name]["title"]},
    )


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
        "{PYTHON} -m workflow.report.build {wildcards.name} {FIGURES:q} {params.options:q}"
        " > {log:q} 2>&1"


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
        "{PYTHON} -m workflow.report.build {wildcards.name} {FIGURES:q} {params.options:q}"
        " > {log:q} 2>&1"


if WRITES_PAGES:

    # The pages are not outputs: Snakemake would delete README.md before the job, or on its failure.
    rule pages:
        input:
            [available(stem) for stem in ("runs", "curves", "swaps", "timing", "datasets")],
            summary("study"),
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
                    "report/replication.md.jinja",
                    "report/verdicts.md.jinja",
                ]
            ),
        shell:
            "{PYTHON} -m workflow.report.pages > {log:q} 2>&1"
