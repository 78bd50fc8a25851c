"""One entrant's training on one table. Finished legs are kept, so that a race can be resumed."""

import json
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import yaml

from benchmarks.race.course import Course
from benchmarks.race.trainers import PEERS, Recipe
from tempered_rbm import RBM, train
from tempered_rbm.data.dataset import TableRows
from workflow.plan.digests import AUTO, CORE, code_digest

OURS = "tempered-rbm"
SEEDS = 0, 1, 2
EFFORTS = 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1, 2, 4
_FOLDER = Path(__file__).resolve().parents[2] / "data" / "race"
RECIPES = Path(__file__).with_name("recipes.yaml")

Point = dict[str, Any]  # a model's scores, and the processor seconds that it took
Trained = tuple[RBM, float]  # a model, and those seconds


def best_peer(course: Course) -> Iterator[Point]:
    """Run the table's best peer at each of its lengths, with each seed."""
    recipes = yaml.safe_load(RECIPES.read_text())[course.name]
    for seconds, (peer, kind) in recipes["race"].items():
        recipe = Recipe(*recipes[peer][kind])
        for seed in SEEDS:
            training = partial(peer_trained, course, peer, recipe, seconds, seed)
            name = "-".join(map(str, [peer, seconds, seed, *recipe]))
            yield {"entrant": peer, "length": seconds, "seed": seed} | _kept(course, name, training)


def ours(course: Course, goal: float) -> Iterator[Point]:
    """Call `train` with each effort and seed, and no other setting.

    An effort above 1 is tried only while the median test score falls short of `goal`.
    """
    version = code_digest(*CORE, *AUTO)[:12]
    for sampler in "pt", "pcd":  # to compile the kernels
        _trained(course, course.train[:200], sampler=sampler, preset="auto", updates=20)
    for effort in EFFORTS:
        scores = []
        for seed in SEEDS:
            training = partial(_trained, course, course.train, effort=effort, seed=seed)
            point = _kept(course, f"{OURS}-{version}-{effort}-{seed}", training)
            scores.append(point["test"])
            yield {"entrant": OURS, "length": effort, "seed": seed} | point
        if effort >= 1 and median(scores) >= goal:
            return


def peer_trained(course: Course, peer: str, recipe: Recipe, seconds: float, seed: int) -> Trained:
    """The rate falls to 0 over the run. Set-up is not counted, nor PyTorch's compiling."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        trainer = PEERS[peer](course, recipe, seed)
        for _ in range(3):
            trainer.update(recipe.rate / 100)
    started = time.process_time()
    while (spent := time.process_time() - started) < seconds:
        trainer.update(recipe.rate * (1 - spent / seconds))
    return trainer.model(), spent


def _trained(course: Course, rows: Any, **options: Any) -> Trained:
    """The whole call counts, with its choice of settings and its closing check."""
    started = time.process_time()
    data = TableRows(rows, course.name, course.columns)
    held_out: Any = TableRows(course.validation, course.name, course.columns)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        run = train(data, validation=held_out, **options)
    return run.model, time.process_time() - started


def _kept(course: Course, name: str, training: Callable[[], Trained]) -> Point:
    path = _FOLDER / f"{course.name}-{name}.json"
    if not path.exists():
        model, seconds = training()
        point = {"seconds": seconds, "hidden": model.hidden} | course.scores(model)
        _FOLDER.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(point))
    return json.loads(path.read_text())
