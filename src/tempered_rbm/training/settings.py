"""From the arguments of `train` to a run's settings, and how those differ from a saved run's."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from .. import checks
from ..data import Dataset
from ..engine.optimisers import OPTIMIZERS
from ..model import RBM
from ..presets import resolved
from ..runs.run import Run, Settings
from ..samplers import Sampler, describe
from .schedule import continues
from .start import STARTS

MAX_SNAPSHOTS = 100_000
_CARRIED = "batch_size", "centred", "settling", "weight_decay", "l1", "preset"


def settings_for(
    data: Dataset, sampler: Sampler | str, init: RBM | Run | None, **given: Any
) -> tuple[Sampler, Settings]:
    """Settings that are None come from the run that is continued, the preset or the defaults."""
    shape, model = (data.rows, data.units), init.model if isinstance(init, Run) else init
    if model:
        if model.visible != data.units:
            raise ValueError(
                f"init has {model.visible} visible units, and data {data.units} columns"
            )
        if given["hidden"] not in (None, model.hidden):
            raise ValueError(f"init has {model.hidden} hidden units, not hidden={given['hidden']}")
        given["hidden"] = model.hidden
    if isinstance(init, Run) and continues(init, resolved(sampler, shape, **given)[0]):
        given |= carried_over(init, given)
    sampler, chosen = resolved(sampler, shape, data=data, **given)
    updates = checks.whole("updates", chosen["updates"])
    return sampler, Settings(
        hidden=checks.whole("hidden", chosen["hidden"]),
        updates=updates,
        batch_size=checks.whole("batch_size", chosen["batch_size"]),
        learning_rate=checks.finite("learning_rate", chosen["learning_rate"], 0),
        final_learning_rate=checks.finite("final_learning_rate", given["final_learning_rate"], 0),
        seed=checks.whole("seed", given["seed"], 0, checks.MAX_SEED),
        weight_scale=checks.finite("weight_scale", given["weight_scale"], 0),
        centred=checks.flag("centred", chosen["centred"]),
        snapshots=_snapshot_updates(given["snapshots"], updates),
        start=checks.one_of("start", chosen["start"], STARTS),
        settling=checks.finite("settling", chosen["settling"], 0, 0.9),
        optimizer=checks.one_of("optimizer", chosen["optimizer"], OPTIMIZERS),
        weight_decay=checks.finite("weight_decay", chosen["weight_decay"], 0),
        l1=checks.finite("l1", chosen["l1"], 0),
        init=model.digest if model else None,
        preset=chosen["preset"],
    )


def carried_over(run: Run, given: dict[str, Any]) -> dict[str, Any]:
    """The run's settings that are not given. Its rate goes only with its optimiser."""
    same_optimiser = given.get("optimizer") in (None, run.settings.optimizer)
    names = _CARRIED + (("optimizer", "learning_rate") if same_optimiser else ())
    return {name: getattr(run.settings, name) for name in names if given.get(name) is None}


def _snapshot_updates(snapshots: Any, updates: int) -> tuple[int, ...]:
    if isinstance(snapshots, Iterable):
        return tuple(sorted({checks.whole("a snapshot", at, 0, updates) for at in snapshots}))
    count = checks.whole("snapshots", snapshots, 0, MAX_SNAPSHOTS)
    return tuple(sorted({updates * i // count for i in range(count + 1)})) if count else ()


def refuse_another_run(
    saved: Run, sampler: Sampler, settings: Settings, data: Dataset, path: object
) -> None:
    def identity(sampler: Sampler, settings: Settings) -> dict[str, Any]:
        options = describe(sampler)
        name, shadowed = options.pop("name"), options.keys() & {"sampler", *vars(settings)}
        options = {f"sampler.{k}" if k in shadowed else k: value for k, value in options.items()}
        return {"sampler": name} | asdict(settings) | {"preset": None} | options

    theirs, ours = identity(saved.sampler, saved.settings), identity(sampler, settings)
    changed = [name for name in ours if name in theirs and theirs[name] != ours[name]]
    if "updates" in changed and "snapshots" in changed:
        changed.remove("snapshots")  # they follow the updates
    differences = [f"{name}={theirs[name]!r}, not {ours[name]!r}" for name in changed]
    if saved.data_digest != data.digest:
        differences.append("other data")
    if differences:
        raise ValueError(
            f"{path} holds a run with other settings or data ({'; '.join(differences)}); "
            "it was left as it is, so choose another path or delete it"
        )
