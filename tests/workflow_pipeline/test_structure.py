"""Which code depends on which: the order of the packages, and what a digest takes in."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

from workflow.plan import digests
from workflow.plan.digests import CORE, LIBRARY, ROOT, WORKFLOW, bare_code, files_in

ORDER = ["results", "datasets", "plan", "jobs", "present", "studies", "publishing"]
MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in WORKFLOW.glob("*/**/*.py")
}


def imports_of(file):
    names = set()
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            names |= {name if name in MODULES else node.module for name in inner}
    return {MODULES[name] for name in names & MODULES.keys()} - {file}


GRAPH = {file: imports_of(file) for file in MODULES.values()}
EDGES = [
    [each.relative_to(WORKFLOW).parts for each in (file, to)]
    for file in GRAPH
    for to in GRAPH[file]
]


def test_packages_import_one_way_and_no_modules_form_a_cycle():
    assert WORKFLOW / "present/figures/curves.py" in GRAPH[WORKFLOW / "present/tables/report.py"]
    assert [(a, b) for a, b in EDGES if ORDER.index(b[0]) > ORDER.index(a[0])] == []
    TopologicalSorter(GRAPH).prepare()


def test_nothing_imports_from_a_studys_folder_but_the_objections_from_the_papers():
    crossing = {(a[:2], b[1]) for a, b in EDGES if b[0] == "studies" and a[:2] != b[:2]}
    assert crossing == {(("studies", "objections"), "paper")}


def test_the_core_has_every_sampler_and_nothing_that_is_built_on_it():
    files = files_in(*CORE)
    assert files_in(LIBRARY / "samplers", LIBRARY / "engine", LIBRARY / "model.py") <= files
    above = [LIBRARY / name for name in ("auto", "cli", "tables", "plots", "spreadsheets.py")]
    assert [file for file in files if any(map(file.is_relative_to, above))] == []


@pytest.mark.parametrize("job", ["train", "evaluate", "choose"])
def test_a_rule_that_names_single_files_names_all_that_its_job_imports(job):
    rule = (WORKFLOW / "rules/runs.smk").read_text().partition(f"as {job} with:")[2]
    named = re.findall(r'"(workflow/.+?)"', rule.partition("use rule")[0])
    files = files_in(*named, *digests.RUNS)
    assert WORKFLOW / f"jobs/{job}.py" in files
    # These two decide where a run is kept, and what the word for a passed check is.
    harmless = {WORKFLOW / "plan/checkpoints.py", WORKFLOW / "results/schema.py"}
    assert {to for file in files for to in GRAPH[file]} - files <= harmless


def test_a_figure_that_another_module_imports_is_in_every_drawings_digest():
    unshared = digests._unshared_drawings()
    assert WORKFLOW / "studies/paper/figures/fig3.py" in unshared
    assert unshared.isdisjoint(set().union(*GRAPH.values()))


SOURCE = '''
"""A module."""
def step(rate, kind="even"):
    """One step."""
    return rate * 2  # twice
'''


@pytest.mark.parametrize("old", ["A module", "One step", "twice", "even", "2"])
def test_only_comments_and_docstrings_are_no_code(old):
    edited = SOURCE.replace(old, "3").encode()
    assert (bare_code(edited) != bare_code(SOURCE.encode())) == (old in ("even", "2"))
