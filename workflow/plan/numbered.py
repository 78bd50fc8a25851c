"""Expand a data set with a `count` into numbered ones, and its name into a grid of them."""

from typing import Any

from workflow.errors import StudyError

Members = dict[str, list[str]]  # the names that each counted data set stands for


def expanded(study: dict[str, Any]) -> dict[str, Any]:
    """The content of a study's file, as if it had listed every set: NAME-SEED for each seed."""
    datasets: dict[str, Any] = {}
    members: Members = {}
    for name, given in study["datasets"].items():
        if "count" not in given:
            datasets[name] = given
            continue
        first, options = given.get("seed", 0), {k: v for k, v in given.items() if k != "count"}
        if type(first) is not int:
            raise StudyError(f"datasets/{name}: seed must be a whole number, not {first!r}")
        seeds = range(first, first + given["count"])
        sets = {f"{name}-{seed}": options | {"seed": seed} for seed in seeds}
        if taken := [each for each in sets if each in study["datasets"]]:
            raise StudyError(f"datasets/{name}: its count makes a second '{taken[0]}'")
        datasets |= sets
        members[name] = list(sets)
    experiments = {
        name: given
        | {
            "settings": _over_members(given.get("settings", {}), members),
            "variants": [_over_members(variant, members) for variant in given["variants"]],
        }
        for name, given in study["experiments"].items()
    }
    return study | {"datasets": datasets, "experiments": experiments}


def _over_members(settings: dict[str, Any], members: Members) -> dict[str, Any]:
    grid = settings.get("grid", {})
    named = grid.get("dataset", [settings.get("dataset")])
    if not any(str(name) in members for name in named):
        return settings
    names = [each for name in named for each in members.get(str(name), [name])]
    others = {key: value for key, value in settings.items() if key != "dataset"}
    return others | {"grid": grid | {"dataset": names}}
