"""Expand an experiment's variants into grid points, and check the settings of each."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from tempered_rbm import load_run
from tempered_rbm.runs.options import OPTIONS
from tempered_rbm.samplers import Tempered
from tempered_rbm.samplers.identity import rule_name
from workflow.errors import StudyError, unknown
from workflow.plan import digests, samplers, study_file
from workflow.plan.origin import stamp
from workflow.plan.own_code import Reference
from workflow.plan.runs import OWN_OPTION, Experiment, GridPoint

REQUIRED = ("dataset", "hidden", "updates", "batch_size", "learning_rate")
SHORT_AXIS = {"dataset": "", "learning_rate": "lr", "rings": "r"}  # in a run's id

Settings = Mapping[str, Any]


def count_points(experiment: Experiment) -> int:
    grids = [_grid(experiment.settings, variant) for variant in experiment.variants]
    return sum(math.prod(map(len, grid.values())) for grid in grids)


def grid_points(
    experiment: Experiment, tuned: Sequence[GridPoint], folder: Path
) -> list[GridPoint]:
    """Every point of every variant. `tuned` are the points that the experiment is `tuned_on`."""
    points = []
    for variant in experiment.variants:
        grid = _grid(experiment.settings, variant)
        for values in itertools.product(*grid.values()):
            varied = dict(zip(grid, values, strict=True))
            points.append(_point(experiment, variant, varied, tuned, folder))
    name, uses = Counter(point.name for point in points).most_common(1)[0]
    if uses > 1:
        raise StudyError(f"two variants are both '{name}'; give each its own name")
    return points


def flattened(layers: Sequence[Settings], folder: Path) -> list[dict[str, Any]]:
    """Check layers of settings, of which later ones override, and flatten each one's `options`."""
    merged = {key: value for layer in layers for key, value in layer.items()}
    schema = study_file.schema()["$defs"]["settings"]
    study_file.check(merged, schema)
    for key in filter(OPTIONS.get, merged):
        try:
            OPTIONS[key].checked(merged[key])
        except ValueError as error:
            raise StudyError(str(error)) from None
    if merged.get("learning_rate") == 0:
        raise StudyError("learning_rate must be above 0, or the runs would learn nothing")
    if "sampler" not in merged:
        raise _missing("sampler")
    name = merged["sampler"]
    options = samplers.option_keys(name, folder)
    known = options | {OWN_OPTION + option: key for option, key in options.items()}
    known |= {key: key for key in [*schema["properties"], *OPTIONS] if key != "seed"}
    flat: list[dict[str, Any]] = []
    for layer in layers:
        flat.append({})
        for key, value in layer.items():
            if key == "options":
                if stray := [option for option in value if option not in options]:
                    raise unknown(f"option of '{name}':", stray[0], options)
                flat[-1] |= {options[option]: each for option, each in value.items()}
            elif key not in known:
                choices = [each for each in known if not each.startswith(OWN_OPTION)]
                raise StudyError(f"with the sampler '{name}': {unknown('key', key, choices)}")
            elif key != "grid":
                flat[-1][known[key]] = value
    return flat


def own_code(settings: Settings, folder: Path) -> str:
    """A digest of the user's code and run file that these settings name; empty if none."""
    files = own_files(settings, folder)
    # The library knows a pairing rule by its text, and refuses a checkpoint of another.
    functions = [each.load(folder) for each in samplers.own_functions(settings).values()]
    rules = [rule_name(getattr(each, "py_func", each)) for each in functions]
    return stamp([*files.values()], rules) if files else ""


def own_files(settings: Settings, folder: Path) -> dict[str, str]:
    """The digest of each of the user's files that these settings name, or that lies beside one."""
    named = [Reference.parse(settings["sampler"]), *samplers.own_functions(settings).values()]
    modules = [Path(file) for each in named if each and (file := each.module(folder).__file__)]
    files = [file for module in modules for file in digests.files_beside(module)]
    return {str(file): digests.file_digest(file) for file in files + _init(settings, folder)}


def _init(settings: Settings, folder: Path) -> list[Path]:
    if "init" not in settings:
        return []
    if not (path := folder / settings["init"]).is_file():
        raise StudyError(f"init: the run file '{path}' does not exist")
    return [path]


@cache
def _hidden_units(run_file: Path, content: str) -> int:
    """`content` is the file's digest, so that a file that has changed is read again."""
    try:
        return load_run(run_file).model.hidden
    except (ValueError, OSError) as error:
        raise StudyError(f"init: {error}") from None


def _missing(key: str) -> StudyError:
    return StudyError(f"'{key}' is missing; give it in settings or in each variant")


def _grid(shared: Settings, variant: Settings) -> dict[str, list[Any]]:
    fixed = [*variant, *variant.get("options", {})]
    fixed += [OWN_OPTION + option for option in variant.get("options", {})]
    inherited = {k: v for k, v in shared.get("grid", {}).items() if k not in fixed}
    return inherited | variant.get("grid", {})


def _point(
    experiment: Experiment,
    variant: Settings,
    varied: Settings,
    tuned: Sequence[GridPoint],
    folder: Path,
) -> GridPoint:
    shared, variant, varied = flattened([experiment.settings, variant, varied], folder)
    settings = shared | variant | varied
    label, tuned_as = settings.pop("name", None), settings.pop("tuned_as", None)
    if tuned_as:
        samplers.sampler_class(tuned_as, folder)
    for file in _init(settings, folder):
        hidden = _hidden_units(file, digests.file_digest(file))
        if settings.setdefault("hidden", hidden) != hidden:
            raise StudyError(f"init has {hidden} hidden units, not {settings['hidden']}")
    check, preset = settings.pop("check", True), samplers.preset_of(settings)
    for key in ("dataset",) if preset else REQUIRED:
        if key not in settings and not (tuned and key == "learning_rate"):
            raise _missing(key)
    name = settings["sampler"]
    options = samplers.option_keys(name, folder)
    size_option = samplers.sampler_class(name, folder).size_option
    if name in samplers.BUILT_IN and isinstance(settings.get("ladder"), list):
        settings.setdefault(size_option, len(settings["ladder"]))
    # What tuning will choose is not known yet, so any point of its grid stands in.
    alike = [point for point in tuned if point.settings["sampler"] == name]
    stand_ins = {axis: point.settings[axis] for point in alike[:1] for axis in point.axes}
    try:
        sampler = samplers.make_sampler(settings, folder)
    except StudyError:
        sampler = samplers.make_sampler(stand_ins | settings, folder)

    reference = Reference.parse(name)
    family = _path_safe(reference.name) if reference else name
    size = getattr(sampler, size_option) if size_option else None
    if preset and name in samplers.BUILT_IN and isinstance(sampler, Tempered):
        size = settings.get(size_option)  # the preset's own may depend on the data
    if "check" in varied:
        raise StudyError("'check' changes no run, so it cannot be in a grid")
    axes = [k for k in varied if k not in ("name", "dataset", "sampler", options.get(size_option))]
    functions = samplers.own_functions(settings)
    own_rule = "-".join(found.name for key, found in functions.items() if key not in axes)
    borrowed = preset if preset != name and "preset" not in axes else None
    words = [label or "", f"{family}{size or ''}", own_rule, borrowed or ""]
    for key in sorted({*axes, *({"dataset"} & {*variant, *varied})}):
        value = functions[key].name if key in functions else settings[key]
        words.append(f"{SHORT_AXIS.get(key, key.removeprefix(OWN_OPTION))}{value}")

    updates, verify_at = settings.get("updates"), experiment.verify_at
    return GridPoint(
        name=_path_safe("-".join(words)),
        variant=label,
        settings=settings,
        axes=axes,
        family=family,
        size_option=size_option,
        size=size,
        tempered=isinstance(sampler, Tempered),
        gibbs_steps=sampler.gibbs_steps,
        snapshots=_snapshots(experiment, updates) if updates else experiment.extra_snapshots,
        verify_at=min(verify_at, updates) if verify_at and updates else verify_at,
        tuned_as=tuned_as,
        own_rule=_path_safe(own_rule),
        own_code=own_code(settings, folder),
        check=check,
        unplaced_snapshots=0 if updates else experiment.snapshots,
    )


def _snapshots(experiment: Experiment, updates: int) -> list[int]:
    count = experiment.snapshots
    even = {math.ceil(updates * step / count) for step in range(1, count + 1)}
    return sorted(even | {at for at in experiment.extra_snapshots if at <= updates})


def _path_safe(text: str) -> str:
    return re.sub(r"[^a-z0-9_.]+", "-", text.lower()).strip("-.")
