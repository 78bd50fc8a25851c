"""The default `train`, with its best model after each round."""

import time
import warnings
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from benchmarks.race import legs
from benchmarks.race.course import Course
from benchmarks.race.legs import Point
from tempered_rbm import RBM, train
from tempered_rbm.auto.rounds import Rounds
from tempered_rbm.data.dataset import TableRows
from workflow.plan.digests import AUTO, CORE, code_digest

NAME = "tempered-rbm"


def run(course: Course) -> list[Point]:
    """The last point is the end of the whole call, with its closing check."""
    version = code_digest(*CORE, *AUTO)[:12]
    return legs.kept(f"{course.name}-{NAME}-{version}", lambda: _points(course))


def _points(course: Course) -> Iterator[Point]:
    models: list[tuple[float, RBM]] = []
    keep = Rounds._keep

    def keep_and_note(rounds: Rounds, *arguments: Any) -> None:
        keep(rounds, *arguments)
        models.append((time.process_time() - started, rounds._run.model))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        _compile(course)
        started = time.process_time()
        with patch.object(Rounds, "_keep", keep_and_note):
            done = train(_rows(course, course.train), validation=_rows(course, course.validation))
        models.append((time.process_time() - started, done.model))
    for seconds, model in models:
        yield {"entrant": NAME, "seconds": seconds, "hidden": model.hidden} | course.scores(model)


def _compile(course: Course) -> None:
    for sampler in "auto", "pcd":
        rows = _rows(course, course.train[:200])
        course.scores(train(rows, sampler, preset="auto", hidden=16, updates=20).model, steps=5)


def _rows(course: Course, units: Any) -> Any:
    return TableRows(units, course.name, course.columns)
