"""Each training option, declared once.

The checks, the command line's flags, the study schema and the run file all follow from here. The
command line's help reads it, so it loads no NumPy.
"""

from dataclasses import dataclass, field, fields
from typing import Any

from ..samplers.registry import PRESETS


@dataclass(frozen=True)
class Option:
    """One argument of `train`. A bound of None means that there is none."""

    name: str  # in `train`, in flags, in study files and in run files, so it can never change
    kind: type  # int, float, bool or str
    default: Any  # unless a preset, a continued run or the run's own file has a value
    help: str
    lowest: float | None = None
    highest: float | None = None
    choices: tuple[str, ...] = ()
    carried: bool = False  # whether a run that continues another takes it over

    def checked(self, value: Any) -> Any:
        """The value as Python's own type. Raises a ValueError that names the option."""
        from .. import checks  # which loads NumPy

        if self.kind is bool:
            return checks.flag(self.name, value)
        if self.kind is str:
            return checks.one_of(self.name, value, self.choices)
        bounds: dict[str, Any] = {"lowest": self.lowest, "highest": self.highest}
        number = checks.whole if self.kind is int else checks.finite
        return number(self.name, value, **{k: v for k, v in bounds.items() if v is not None})


def _option(name: str, kind: type, default: Any, help: str, **rules: Any) -> Any:
    option = Option(name, kind, default, help, **rules)
    return field(default=default, metadata={"option": option}, compare=name != "preset")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Every setting of a run. With the sampler and the data, they fix its result bit for bit."""

    hidden: int = _option("hidden", int, 100, "hidden units", lowest=1)
    updates: int = _option("updates", int, 10_000, "parameter updates", lowest=1)
    batch_size: int = _option("batch_size", int, 10, "rows an update", lowest=1, carried=True)
    learning_rate: float = _option(
        "learning_rate", float, 0.01, "the first learning rate", lowest=0, carried=True
    )
    final_learning_rate: float = _option(
        "final_learning_rate", float, 0.0, "the last learning rate", lowest=0
    )
    rate_schedule: str = _option(
        "rate_schedule",
        str,
        "linear",
        "a peaked rate first rises from 0, and then falls with the square of the updates left",
        choices=("linear", "peaked"),
        carried=True,
    )
    seed: int = _option("seed", int, 0, "fixes every random draw", lowest=0, highest=2**64 - 1)
    weight_scale: float = _option(
        "weight_scale", float, 0.01, "the standard deviation of the first weights", lowest=0
    )
    centred: bool = _option("centred", bool, False, "use the centred gradient", carried=True)
    start: str = _option(
        "start",
        str,
        "random",
        "small weights, or a mode for each of the data's clusters",
        choices=("random", "clusters"),
    )
    settling: float = _option(
        "settling",
        float,
        0.0,
        "the last share of the updates, whose models are averaged at a low rate",
        lowest=0,
        highest=0.9,
        carried=True,
    )
    optimizer: str = _option(
        "optimizer",
        str,
        "sgd",
        "how the gradient moves the parameters",
        choices=("sgd", "momentum", "adam"),
        carried=True,
    )
    weight_decay: float = _option(
        "weight_decay",
        float,
        0.0,
        "the penalty on half the squared weights",
        lowest=0,
        carried=True,
    )
    l1: float = _option(
        "l1", float, 0.0, "the penalty on the weights' sizes", lowest=0, carried=True
    )
    student: float = _option(
        "student",
        float,
        0.0,
        "the heavy-tailed penalty, which shrinks small weights and spares large ones",
        lowest=0,
        carried=True,
    )
    student_scale: float = _option(
        "student_scale",
        float,
        0.3,
        "the size of weight beyond which that penalty fades",
        lowest=0.001,
        highest=1000,
        carried=True,
    )
    rounded: bool = _option(
        "rounded",
        bool,
        False,
        "let the chains see weights that are rounded to 16 bits, which is faster",
        carried=True,
    )
    effort: float = _option(
        "effort", float, 1.0, "multiplies the work that auto may spend", lowest=0.001, highest=1000
    )
    one_hot: bool = _option(
        "one_hot",
        bool,
        True,
        "let auto take adjacent bits, of which exactly one is on in every row, as one column",
        carried=True,
    )
    preset: str | None = _option(
        "preset",
        str,
        None,
        "chooses the settings that are left open, for any sampler",
        choices=PRESETS,
        carried=True,
    )

    # These follow from other arguments of `train`.
    snapshots: tuple[int, ...] = ()
    init: str | None = None  # the digest of the first model, if it was given
    validation: str | None = None  # the digest of the held-out rows
    held_out: int = 0  # how many of them were taken from the data


OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in fields(Settings) if each.metadata
}
