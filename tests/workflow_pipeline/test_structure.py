"""Which code depends on which: the order of the packages, and what a digest takes in."""

from graphlib import TopologicalSorter

import pytest

from workflow.plan.digests import BYSTANDERS, LIBRARY, WORKFLOW, bare_code, files_run_by, imports_of

ORDER = ["results", "datasets", "plan", "jobs", "present", "studies", "publishing"]
MODULES = sorted(WORKFLOW.glob("*/**/*.py"))
GRAPH = {file: [to for to in imports_of(file) if to in MODULES and to != file] for file in MODULES}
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


def test_training_depends_on_every_sampler_and_on_nothing_downstream():
    files = files_run_by("workflow.jobs.train", leave_out=BYSTANDERS)
    assert {*LIBRARY.glob("samplers/**/*.py"), *LIBRARY.glob("engine/[!_]*.py")} <= files
    downstream = LIBRARY / "cli", LIBRARY / "readers", WORKFLOW / "results", WORKFLOW / "present"
    assert [file for file in files if any(map(file.is_relative_to, downstream))] == []


SOURCE = '''
"""A module."""
def step(rate, kind="even"):
    """One step."""
    return rate * 2  # twice
'''


@pytest.mark.parametrize("old", ["A module", "One step", "twice", "even", "2"])
def test_only_comments_and_docstrings_are_no_code(old):
    assert (bare_code(SOURCE.replace(old, "3")) != bare_code(SOURCE)) == (old in ("even", "2"))
