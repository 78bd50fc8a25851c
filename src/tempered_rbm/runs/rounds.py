"""What a run records of each round of the preset "auto"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..samplers import Sampler

# What the rounds choose, unless the caller has fixed it.
CHOSEN = "sampler", "hidden", "updates", "learning_rate", "student", "student_scale"
# The long run makes no more at an effort of 1, without a ladder and with one.
AMPLE_UPDATES, AMPLE_LADDER_UPDATES = 20_000, 7000

# Each kind of round, by its name in a run file.
MOVES = {
    "independent": "independent units",
    "init": "the model that it was given",
    "first": "a first model",
    "ladder": "a ladder",
    "slower": "a lower rate",
    "faster": "a higher rate",
    "weaker": "a weaker penalty",
    "stronger": "a stronger penalty",
    "clusters": "a hidden unit for each cluster",
    "long": "a long run",
    "settle": "more updates at a low rate",
    "all_rows": "the held-out rows too",
    "balance": "the clusters' shares corrected",
}


@dataclass(frozen=True)
class Recipe:
    """What "auto" derives from the data at the start. A resumed run reads it from its file."""

    ladder: Sampler  # for the rounds that have one
    hidden: int  # of the long run, at most
    trial_hidden: int
    learning_rate: float  # this and the penalty are those of the first round
    student: float
    student_scale: float
    budget: float  # in seconds of a typical core
    held_out: int  # how many of the data's rows are held out
    ends_on_all_rows: bool
    earlier_rounds: int = 0  # how many of the rounds an earlier release made


@dataclass(frozen=True)
class Round:
    """A stretch of training with fixed settings, and what came of it. Scores are in nats a row."""

    move: str  # the kind of round, a key of `MOVES`
    hidden: int
    updates: int
    learning_rate: float
    weight_decay: float
    l1: float
    student: float
    student_scale: float
    ladder: bool  # whether it uses a tempered sampler
    favoured: bool = False  # whether it is kept if the scores cannot tell it from the best so far

    measured: bool = False  # whether it has been scored; the fields below are its results
    score: float = 0.0  # of the held-out rows or, if there are none, of the training rows
    error: float = 0.0  # the standard error of the score that comes from estimating log Z
    overfit: float = 0.0  # the training rows' gain over independent units, minus the held-out rows'
    corrected: float = 0.0  # the score that reweighting the modes gained on the training rows
    active: int = 0  # hidden units that the penalty has not switched off
    modes: int = 1  # how many of the model's modes have training rows in them
    autocorrelation: float = 0.0  # of Gibbs chains that start in those modes, from 0 to 1
    skewed: bool = False  # whether the closing check found a wrong frequency or share
    work: float = 0.0  # counted in operations, and given in seconds of a typical core
    kept: bool = False  # whether its model became the run's

    def unmeasured(self) -> "Round":
        """Return the same settings without their results."""
        names = "score", "error", "overfit", "corrected", "autocorrelation", "work"
        zeros: dict[str, Any] = dict.fromkeys(names, 0.0)
        return replace(self, measured=False, skewed=False, kept=False, **zeros)


def last_kept(rounds: Sequence[Round]) -> int:
    """The number of the round whose model is the run's."""
    return max(number for number, each in enumerate(rounds) if each.kept)


def last_trained(rounds: Sequence[Round]) -> Round:
    """The round that trained the run's model, which later ones may have corrected."""
    return [each for each in rounds if each.kept and each.move != "balance"][-1]


def is_judged(rounds: Sequence[Round], number: int) -> bool:
    """Whether that round was scored on rows that its model had not been trained on."""
    has_learnt = any(each.kept and each.move == "all_rows" for each in rounds[:number])
    return not has_learnt and rounds[number].move != "all_rows"


def last_judged(rounds: Sequence[Round]) -> Round:
    """The last kept round whose score is of rows that it had not been trained on."""
    return [each for at, each in enumerate(rounds) if each.kept and is_judged(rounds, at)][-1]


def end_of(rounds: Sequence[Round], number: int) -> int:
    """The update at which that round ends, counting those of all the rounds before."""
    return sum(each.updates for each in rounds[: number + 1])
