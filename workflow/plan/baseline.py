"""Find the variant that a study names as its `baseline`."""

from collections.abc import Mapping, Sequence

from workflow.errors import StudyError, located, unknown
from workflow.plan.runs import GridPoint, PlannedRun
from workflow.plan.study import Study


def baseline_runs(study: Study, runs: Mapping[str, PlannedRun]) -> list[str]:
    """The id of the first run at each of the baseline's grid points, in every experiment."""
    firsts = [r for r in runs.values() if r.seed == study.experiments[r.experiment].seeds[0]]
    found: list[str] = []
    for name, experiment in study.experiments.items():
        if wanted := experiment.baseline or study.baseline:
            own = [run for run in firsts if run.experiment == name]
            with located(f"experiments/{name}"):
                matches = _matches(wanted, own)
                if experiment.baseline and not matches:
                    raise unknown("baseline", wanted, _names(own))
            found += [run.id for run in matches]
    if study.baseline and not any(_answers_to(study.baseline, run.point) for run in firsts):
        raise unknown("baseline", study.baseline, _names(firsts))
    return found


def _answers_to(name: str, point: GridPoint) -> bool:
    others = point.label, point.family, point.settings["sampler"].lower(), point.own_rule
    return name == point.variant or name.lower() in others


def _matches(name: str, runs: Sequence[PlannedRun]) -> list[PlannedRun]:
    """The runs that a name stands for: a variant of that name, or else the plainest sampler."""
    alike = [run for run in runs if _answers_to(name, run.point)]
    named = [run for run in alike if run.point.variant == name]
    plain = [run for run in alike if not (run.point.variant or run.point.own_rule)]
    matches = named or plain or alike
    if len({run.rivals for run in matches}) > len({run.dataset for run in matches}):
        raise StudyError(
            f"the baseline '{name}' could be any of {', '.join(_names(matches))}; "
            "name a variant that has one sampler and size"
        )
    return matches


def _names(runs: Sequence[PlannedRun]) -> list[str]:
    return list(dict.fromkeys(r.point.variant or r.point.own_rule or r.point.label for r in runs))
