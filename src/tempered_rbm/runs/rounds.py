"""What a run records of each round of the preset "auto"."""

from collections.abc import Sequence
from dataclasses import dataclass

# What the rounds choose, unless the caller has fixed it.
CHOSEN = "sampler", "hidden", "updates", "learning_rate", "weight_decay", "l1"

# Each move, by its name in a run file, with what it does to the best model so far.
MOVES = {
    "independent": "independent units",
    "init": "the model that it was given",
    "first": "a first model",
    "first_ladder": "the same again, with a ladder",
    "balance": "the clusters' shares corrected",
    "clusters": "a hidden unit for each cluster",
    "unaided": "chains without a ladder",
    "ladder": "a ladder",
    "grow": "more hidden units",
    "more_l1": "more L1 penalty",
    "less_l1": "less L1 penalty",
    "more_decay": "more weight decay",
    "less_decay": "less weight decay",
    "faster": "a higher rate",
    "slower": "a lower rate",
    "longer": "more updates",
    "afresh": "many updates from a fresh start",
    "settle": "a ladder at a low rate",
    "all_rows": "the held-out rows too",
}


@dataclass(frozen=True)
class Round:
    """A stretch of training with fixed settings, and what came of it. Scores are in nats a row."""

    move: str
    hidden: int
    updates: int
    learning_rate: float
    weight_decay: float
    l1: float
    ladder: bool

    measured: bool = False  # all below is known only then
    score: float = 0.0  # of the held-out rows or, if there are none, of the training rows
    error: float = 0.0  # the standard error that log Z gives it
    gap: float = 0.0  # how much more the training rows gain over independent units
    corrected: float = 0.0  # what correcting the modes' weights gained
    modes: int = 1  # that hold data
    memory: float = 0.0  # how far Gibbs chains stay in them, from 0 to 1
    skewed: bool = False  # whether a column's frequency is clearly not the data's
    work: float = 0.0  # counted in operations, and given in seconds of a typical core
    kept: bool = False  # whether its model became the run's

    @property
    def cautious(self) -> float:
        """A poor estimate of log Z flatters."""
        return self.score - self.error


def last_kept(rounds: Sequence[Round]) -> int:
    """The number of the round whose model is the run's."""
    return max(number for number, each in enumerate(rounds) if each.kept)


def last_trained(rounds: Sequence[Round]) -> Round:
    """The round that trained the run's model, which later ones may have corrected."""
    return [each for each in rounds if each.kept and each.move != "balance"][-1]


def is_judged(rounds: Sequence[Round], number: int) -> bool:
    """Whether that round's model has not learnt from the rows that scored it."""
    has_learnt = any(each.kept and each.move == "all_rows" for each in rounds[:number])
    return not has_learnt and rounds[number].move != "all_rows"


def last_judged(rounds: Sequence[Round]) -> Round:
    return [each for at, each in enumerate(rounds) if each.kept and is_judged(rounds, at)][-1]


def end_of(rounds: Sequence[Round], number: int) -> int:
    """The update at which that round ends, counting those of all the rounds before."""
    return sum(each.updates for each in rounds[: number + 1])
