"""Works out a run's rows, sampler and settings from a request, and compares them with a saved run.

What the request leaves open comes from the first of these that has it: the run's own file, the
command line's defaults, the run that is continued, the preset, and the option's declaration.
"""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any, NamedTuple

from .. import checks
from ..data.dataset import Dataset
from ..data.one_hot import groups, with_one_hot_groups
from ..runs.options import OPTIONS, Settings
from ..runs.rounds import CHOSEN, Recipe
from ..runs.run import Run
from ..samplers import PT, SAMPLERS, Sampler, Tempered, describe
from ..samplers.identity import Recorded
from .request import Request
from .schedule import continues

ADAM_RATE = 0.003  # its steps have about this size whatever the gradient's
_SNAPSHOTS, _MOST_SNAPSHOTS = 10, 100_000


class Choices(NamedTuple):
    """The choices that come from the request, the run's own file and the run it continues."""

    data: Dataset  # all the rows, with the columns that the model will have
    sampler: Sampler  # with "auto", the sampler of those rounds that use a ladder
    options: dict[str, Any]
    in_rounds: bool  # whether "auto" is to choose the rest


class Plan(NamedTuple):
    """A request with every setting filled in, except those that "auto" will choose in rounds."""

    data: Dataset  # the rows to train on
    held_out: Dataset | None
    sampler: Sampler
    settings: Settings
    fixed: frozenset[str] = frozenset()  # what the rounds may not choose
    recipe: Recipe | None = None  # if there are rounds
    all_rows: Dataset | None = None  # if the last round trains on the held-out rows too


def choices(whole: Dataset, request: Request, saved: Run | None = None) -> Choices:
    """Merge the request with its fallbacks. `saved` is the run already in the file, if any."""
    if whole.is_all_gaps:
        raise ValueError("every cell of the data is a gap, so there is nothing to learn from")
    given: dict[str, Any] = request.options | _size_of_first_model(request, whole)
    if saved:
        given = {name: getattr(saved.settings, name) for name in OPTIONS} | given
    given = {name: value for name, value in request.defaults.items() if name in OPTIONS} | given
    sampler = _sampler(request, saved)
    if isinstance(init := request.init, Run) and (
        continues(init, sampler)
        or (request.sampler is None and not isinstance(init.sampler, Recorded))
        or request.sampler == init.settings.preset == "auto"
    ):
        given = _carried_over(init, given) | given
    elif request.sampler is None and not saved:
        given["preset"] = "auto"
    if given.get("optimizer") == "adam":
        given.setdefault("learning_rate", ADAM_RATE)
    # In release 2 "auto" had no rounds, so its saved runs are finished without them.
    in_rounds = given.get("preset") == "auto" and (not saved or bool(saved.rounds))
    widths = _widths(whole, request, saved, in_rounds and given.get("one_hot", True))
    return Choices(whole.grouped_as(widths), sampler, given, in_rounds)


def planned(chosen: Choices, request: Request, saved: Run | None = None) -> Plan:
    """Return the plan of a run without rounds."""
    data, held_out = divided(chosen.data, request, saved)
    return Plan(data, held_out, chosen.sampler, settled(chosen, request, saved, data, held_out))


def divided(data: Dataset, request: Request, saved: Run | None) -> tuple[Dataset, Dataset | None]:
    """Return the rows to train on, and those that the caller or an earlier run has held out.

    A model given as `init` may have seen any row, so only the split of its own run is reused.
    """
    if request.validation:
        return data, request.validation.grouped_as(data.widths)
    earlier = saved or (None if request.validation is False else request.init)
    if isinstance(earlier, Run) and earlier.data_digest == data.digest:
        for copies_together in (True, False) if earlier.settings.held_out else ():
            rest, held_out = data.split(earlier.settings.held_out, copies_together)
            if held_out.digest == earlier.settings.validation:
                return rest, held_out
    return data, None


def settled(
    chosen: Choices, request: Request, saved: Run | None, data: Dataset, held_out: Dataset | None
) -> Settings:
    """Return the settings, with the defaults for whatever is still open."""
    settings, first_model, rows = Settings(**chosen.options), request.first_model, chosen.data.rows
    if request.passes is not None:
        settings = replace(settings, updates=request.passes * -(-rows // settings.batch_size))
    is_open = chosen.in_rounds and "updates" not in fixed_by(request, saved)
    return replace(
        settings,
        snapshots=_snapshot_updates(
            request.snapshots, None if is_open else settings.updates, saved
        ),
        init=first_model.digest if first_model else saved.settings.init if saved else None,
        validation=held_out.digest if held_out else None,
        held_out=rows - data.rows,
    )


def fixed_by(request: Request, saved: Run | None) -> frozenset[str]:
    return frozenset(saved._fixed) if saved else request.fixed


def with_options(sampler: Sampler, options: Mapping[str, Any]) -> Sampler:
    for name in options:
        checks.one_of(f"an option of {type(sampler).__name__}", name, _option_names(sampler))
    return replace(sampler, **options) if options else sampler


def preset_sampler(name: str) -> Sampler:
    """Return the named sampler, with the options of "auto" if it is tempered. "auto" gives PT."""
    kind = PT if name == "auto" else SAMPLERS[name]
    if not issubclass(kind, Tempered):
        return kind()
    return kind(4, reference="mixture", adaptive=True, weighted=True)


def _option_names(sampler: Sampler) -> list[str]:
    return [field.name for field in fields(sampler) if field.init]


def _has_sampler(run: Run) -> bool:
    """Whether the run used one sampler throughout, and that sampler can be used again."""
    return not isinstance(run.sampler, Recorded) and (not run.rounds or "sampler" in run._fixed)


def _sampler(request: Request, saved: Run | None) -> Sampler:
    asked, init, options = request.sampler, request.init, dict(request.sampler_options)
    if isinstance(asked, Sampler):
        sampler = asked
    elif saved and _has_sampler(saved) and _fits_saved_sampler(request, saved):
        sampler = saved.sampler
    elif saved and saved._recipe and asked in (None, "auto"):
        sampler = saved._recipe.ladder
    elif asked is None and isinstance(init, Run) and _has_sampler(init):
        sampler = init.sampler
    elif asked is None or request.preset:
        sampler = preset_sampler(asked or "auto")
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


def _fits_saved_sampler(request: Request, saved: Run) -> bool:
    """Whether the request fits the saved sampler: it names none, a preset or the same one."""
    same = describe(saved.sampler)["name"], saved.settings.preset
    return request.sampler in (None, request.preset) or (request.sampler, request.preset) == same


def _size_of_first_model(request: Request, data: Dataset) -> dict[str, int]:
    if not (model := request.first_model):
        return {}
    if model.visible != data.units:
        raise ValueError(f"init has {model.visible} visible units, and data {data.units} columns")
    if (hidden := request.options.get("hidden", model.hidden)) != model.hidden:
        raise ValueError(f"init has {model.hidden} hidden units, not hidden={hidden}")
    return {"hidden": model.hidden}


def _widths(data: Dataset, request: Request, saved: Run | None, one_hot: bool) -> tuple[int, ...]:
    """The units per column: the saved or given model's, or the data's with any one-hot groups."""
    if saved and saved.data_digest == data.digest:
        return saved.model.widths
    if not (model := request.first_model):
        return with_one_hot_groups(data) if one_hot else data.widths
    if not set(groups(data.widths)) <= set(groups(model.widths)):
        raise ValueError("init has other categorical columns than the data")
    if model.widths != data.widths and request.options.get("one_hot") is False:
        raise ValueError("init takes some of these bits as one column, so one_hot cannot be False")
    return model.widths


def _carried_over(run: Run, given: dict[str, Any]) -> dict[str, Any]:
    carried = {name: getattr(run.settings, name) for name in OPTIONS if OPTIONS[name].carried}
    if given.get("optimizer", run.settings.optimizer) != run.settings.optimizer:
        del carried["learning_rate"]  # which suits only its own optimiser
    if run.settings.preset not in OPTIONS["preset"].choices:
        del carried["preset"]
    return carried


def _snapshot_updates(snapshots: Any, updates: int | None, saved: Run | None) -> tuple[int, ...]:
    """The updates to record. If "auto" chooses `updates`, it is None, and a count gives none."""
    if snapshots is None and saved:
        return saved.settings.snapshots
    if isinstance(snapshots, Iterable):
        return tuple(
            sorted({checks.whole("a snapshot", at, 0, updates or 2**53) for at in snapshots})
        )
    wanted = _SNAPSHOTS if snapshots is None else snapshots
    count = checks.whole("snapshots", wanted, 0, _MOST_SNAPSHOTS)
    if not count or updates is None:
        return ()
    return tuple(sorted({updates * i // count for i in range(count + 1)}))


def refuse_another_run(saved: Run, plan: Plan, request: Request) -> None:
    """Raise an error that lists the differences, unless the plan is that of the saved run."""

    def identity(sampler: Sampler, settings: Settings) -> dict[str, Any]:
        options = describe(sampler)
        name, shadowed = options.pop("name"), options.keys() & {"sampler", *vars(settings)}
        options = {f"sampler.{k}" if k in shadowed else k: value for k, value in options.items()}
        return {"sampler": name} | asdict(settings) | {"preset": None, "held_out": None} | options

    chosen = {*CHOSEN, "all_rows"} - plan.fixed if saved.rounds and plan.recipe else set()
    theirs = identity(plan.sampler if "sampler" in chosen else saved.sampler, saved.settings)
    ours = identity(plan.sampler, plan.settings)
    changed = [name for name in ours if name in theirs and theirs[name] != ours[name]]
    if saved.rounds:  # its settings are those of its best round, which a request need not repeat
        changed = [name for name in changed if name not in OPTIONS or name in request.fixed]
    chose_rows = saved.rounds and (saved.finished or saved.settings.held_out)
    if "validation" in changed and chose_rows and not request.validation:
        changed.remove("validation")
    if "updates" in changed and "snapshots" in changed:
        changed.remove("snapshots")  # they follow the updates
    differences = [f"{name}={theirs[name]!r}, not {ours[name]!r}" for name in changed]
    if asked := sorted(chosen & request.fixed - set(changed)):
        differences.append(f"it left {', '.join(asked)} to auto")
    if bool(saved.rounds) != bool(plan.recipe):
        differences.append(f"preset={saved.settings.preset!r}, not {plan.settings.preset!r}")
    if saved.columns and plan.data.coding:
        differences += saved.columns.differences(plan.data.coding)
    if saved.data_digest != plan.data.digest:
        differences.append("other data")
    if differences:
        raise ValueError(
            f"{request.path} holds a run with other settings or data ({'; '.join(differences)}); "
            "it was left as it is, so choose another path or delete it"
        )
