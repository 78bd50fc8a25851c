"""From a request to a run's rows, sampler and settings, and how those differ from a saved run's.

What the request leaves open comes from the first of these that has it: the run's own file, the
command line's defaults, the run that is continued, the preset, and the option's declaration.
"""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any, NamedTuple

from .. import checks
from ..data import Dataset
from ..runs.options import OPTIONS, Settings
from ..runs.run import Run
from ..samplers import SAMPLERS, Sampler, describe
from ..samplers.identity import Recorded
from . import auto
from .request import Request
from .schedule import continues

ADAM_RATE = 0.003  # its steps have about this size whatever the gradient's
_SNAPSHOTS, _MOST_SNAPSHOTS = 10, 100_000


class Plan(NamedTuple):
    """A request with nothing left open."""

    data: Dataset  # the rows to train on
    held_out: Dataset | None
    sampler: Sampler
    settings: Settings


def resolved(whole: Dataset, request: Request, saved: Run | None = None) -> Plan:
    """`saved` is the run that is already in the file, if any."""
    if saved and request.preset not in (None, saved.settings.preset):
        saved = None  # the request is for another kind of run, which this one cannot complete
    given: dict[str, Any] = request.options | _size_of_first_model(request, whole)
    if saved:
        given = {name: getattr(saved.settings, name) for name in OPTIONS} | given
    given = {name: value for name, value in request.defaults.items() if name in OPTIONS} | given
    sampler = _sampler(request, saved, whole.units, given)
    if isinstance(init := request.init, Run) and (
        continues(init, sampler) or (request.sampler is None and _has_code(init))
    ):
        given = _carried_over(init, given) | given
    elif request.sampler is None and not saved:
        given["preset"] = "auto"
    data, held_out = _divided(whole, request, saved, given.get("preset"))
    if given.get("optimizer") == "adam":
        given.setdefault("learning_rate", ADAM_RATE)
    if given.get("preset") == "auto" and not saved:
        given = auto.settings(data, given) | given
    settings = Settings(**given)
    if request.passes is not None:
        settings = replace(settings, updates=request.passes * -(-data.rows // settings.batch_size))
    first_model = request.first_model
    settings = replace(
        settings,
        snapshots=_snapshot_updates(request.snapshots, settings.updates, saved),
        init=first_model.digest if first_model else saved.settings.init if saved else None,
        validation=held_out.digest if held_out else None,
        held_out=whole.rows - data.rows,
    )
    return Plan(data, held_out, sampler, settings)


def with_options(sampler: Sampler, options: Mapping[str, Any]) -> Sampler:
    for name in options:
        checks.one_of(f"an option of {type(sampler).__name__}", name, _option_names(sampler))
    return replace(sampler, **options) if options else sampler


def _option_names(sampler: Sampler) -> list[str]:
    return [field.name for field in fields(sampler) if field.init]


def _has_code(run: Run) -> bool:
    return not isinstance(run.sampler, Recorded)


def _sampler(request: Request, saved: Run | None, columns: int, given: dict[str, Any]) -> Sampler:
    asked, init, options = request.sampler, request.init, dict(request.sampler_options)
    if isinstance(asked, Sampler):
        sampler = asked
    elif saved and _has_code(saved) and _leaves_open(request, saved):
        sampler = saved.sampler
    elif asked is None and isinstance(init, Run) and _has_code(init):
        sampler = init.sampler
    elif asked is None or request.preset:
        sampler = auto.sampler(asked or "auto", columns, given)
    else:
        sampler = SAMPLERS[asked]()
        names = _option_names(sampler)
        options = {k: value for k, value in request.defaults.items() if k in names} | options
    if request.from_flags:
        for flag in sorted(options.keys() - _option_names(sampler)):
            name = describe(sampler)["name"]
            warnings.warn(f"--{flag} does not apply to the sampler {name}; ignored", stacklevel=1)
            del options[flag]
    return with_options(sampler, options)


def _leaves_open(request: Request, saved: Run) -> bool:
    """A preset leaves the whole sampler open, and a name leaves its options open."""
    if request.sampler in (None, request.preset):
        return True
    return (request.sampler, request.preset) == (
        describe(saved.sampler)["name"],
        saved.settings.preset,
    )


def _size_of_first_model(request: Request, data: Dataset) -> dict[str, int]:
    if not (model := request.first_model):
        return {}
    if model.visible != data.units:
        raise ValueError(f"init has {model.visible} visible units, and data {data.units} columns")
    if (hidden := request.options.get("hidden", model.hidden)) != model.hidden:
        raise ValueError(f"init has {model.hidden} hidden units, not hidden={hidden}")
    return {"hidden": model.hidden}


def _carried_over(run: Run, given: dict[str, Any]) -> dict[str, Any]:
    carried = {name: getattr(run.settings, name) for name in OPTIONS if OPTIONS[name].carried}
    if given.get("optimizer", run.settings.optimizer) != run.settings.optimizer:
        del carried["learning_rate"]  # which suits only its own optimiser
    if run.settings.preset not in OPTIONS["preset"].choices:
        del carried["preset"]
    return carried


def _divided(
    data: Dataset, request: Request, saved: Run | None, preset: str | None
) -> tuple[Dataset, Dataset | None]:
    """The rows to train on, and those to validate on."""
    if request.validation is not None:
        return data, request.validation or None
    earlier = saved or request.init
    if isinstance(earlier, Run) and earlier.data_digest == data.digest:
        count = earlier.settings.held_out
    else:  # a first model may have seen any row
        count = auto.rows_to_hold_out(data) if preset == "auto" and not request.init else 0
    return data.split(count) if count else (data, None)


def _snapshot_updates(snapshots: Any, updates: int, saved: Run | None) -> tuple[int, ...]:
    if snapshots is None and saved:
        return saved.settings.snapshots
    if isinstance(snapshots, Iterable):
        return tuple(sorted({checks.whole("a snapshot", at, 0, updates) for at in snapshots}))
    wanted = _SNAPSHOTS if snapshots is None else snapshots
    count = checks.whole("snapshots", wanted, 0, _MOST_SNAPSHOTS)
    return tuple(sorted({updates * i // count for i in range(count + 1)})) if count else ()


def refuse_another_run(saved: Run, plan: Plan, path: object) -> None:
    def identity(sampler: Sampler, settings: Settings) -> dict[str, Any]:
        options = describe(sampler)
        name, shadowed = options.pop("name"), options.keys() & {"sampler", *vars(settings)}
        options = {f"sampler.{k}" if k in shadowed else k: value for k, value in options.items()}
        return {"sampler": name} | asdict(settings) | {"preset": None} | options

    theirs, ours = identity(saved.sampler, saved.settings), identity(plan.sampler, plan.settings)
    changed = [name for name in ours if name in theirs and theirs[name] != ours[name]]
    if "updates" in changed and "snapshots" in changed:
        changed.remove("snapshots")  # they follow the updates
    differences = [f"{name}={theirs[name]!r}, not {ours[name]!r}" for name in changed]
    if saved.data_digest != plan.data.digest:
        differences.append("other data")
    if differences:
        raise another_run(path, differences)


def another_run(path: object, differences: list[str]) -> ValueError:
    return ValueError(
        f"{path} holds a run with other settings or data ({'; '.join(differences)}); "
        "it was left as it is, so choose another path or delete it"
    )
