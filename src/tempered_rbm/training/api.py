"""`train` and its arguments."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from numpy.typing import ArrayLike

from ..atomic import PathLike
from ..data import Dataset
from ..model import RBM
from ..runs.options import OPTIONS
from ..runs.run import Run
from ..samplers import Sampler
from .driver import Conduct, carry_out
from .request import Request


def train(
    data: ArrayLike,
    sampler: Sampler | str | None = None,
    *,
    sampler_options: Mapping[str, Any] | None = None,
    hidden: int | None = None,
    updates: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    final_learning_rate: float | None = None,
    seed: int | None = None,
    weight_scale: float | None = None,
    centred: bool | None = None,
    start: str | None = None,
    settling: float | None = None,
    optimizer: str | None = None,
    weight_decay: float | None = None,
    l1: float | None = None,
    preset: str | None = None,
    effort: float | None = None,
    one_hot: bool | None = None,
    validation: ArrayLike | Literal[False] | None = None,
    init: RBM | Run | None = None,
    snapshots: int | Iterable[int] | None = None,
    metadata: dict[str, Any] | None = None,
    path: PathLike | None = None,
    threads: int = 1,
    checkpoint_seconds: float = 30.0,
    stop_after: int | None = None,
    progress: bool = False,
    check: bool = True,
) -> Run:
    """Train an RBM. The same arguments give the same bits on every machine.

    An argument that is None is left open. It comes from the run that is already at `path`, or else
    from the run `init`, the preset or the default.

    Parameters
    ----------
    data : (rows, visible) array of 0/1, or of probabilities, which are drawn from at each use.
    sampler : the source of negative samples. Each row of a batch has its own chain or ladder.
        "auto" is PT with the mixture reference, and chooses every setting that you leave open.
        It is the default.
    sampler_options : options to lay over that sampler, such as {"chains": 4}.
    hidden, updates, batch_size : the numbers of hidden units, gradient steps and rows a step.
        Without "auto" they default to 100, 10,000 and 10.
    learning_rate, final_learning_rate : the rate moves linearly from the one, by default 0.01, to
        the other, by default 0.
    seed : fixes the first weights, the order of the rows and every draw. The default is 0.
    path : an HDF5 file for checkpoints. The same call again resumes from it; a file of other
        settings or data is refused. Ctrl-C and SIGTERM write a checkpoint first.
    weight_scale : the standard deviation of the random first weights, by default 0.01.
    centred : use the centred gradient. By default only "auto" does.
    snapshots : the updates at which to record the model and the chains' energies, or how many
        evenly spaced ones to record beside update 0. The default is 10.
    threads : at most so many are used, as far as they pay. They never change the result.
    checkpoint_seconds : the time between checkpoints.
    stop_after : stop at this update of the full schedule, to be resumed later.
    progress : show a bar with the time left.
    metadata : notes of your own, kept with the run as JSON. A resumed run keeps its first ones.
    start : "random" weights and biases of 0, or "clusters", a mode for each cluster.
    settling : the last share of the updates, by default none, before which the rate has already
        fallen to a fiftieth. The run ends on the mean of that stretch's models, which weighs
        separate modes right.
    preset : "auto" takes that preset's settings for a sampler of your choice.
    one_hot : False keeps "auto" from taking adjacent bits, of which exactly one is on in every row,
        as one categorical column. The run's `grouped` lists those that it took.
    check : at the end, compare the model with the data's clusters, and warn of what is wrong. The
        findings are in the run's `advice`. It never changes the model.
    validation : held-out rows. They are scored after each tenth of the updates, and the run's
        `model` is the one that scored best. Settling starts from the best so far. Without them,
        "auto" holds out a tenth of `data`, if it has 50 rows; False trains on every row.
    init : a model to start from, or a run. With that run's sampler, its chains carry on, and so do
        the settings that you leave open, but for the number of updates.
    optimizer : "sgd" (the default), "momentum" or "adam", whose rate defaults to 0.003.
    weight_decay, l1 : take weight_decay ΣW²/2 + l1 Σ|W| from the mean log-likelihood. Only
        "auto" has any by default.

    Raises
    ------
    FloatingPointError
        If training diverges. The last checkpoint is left as it was.

    Examples
    --------
    >>> from tempered_rbm import PTEE
    >>> run = train([[0, 0, 1], [1, 1, 0]], PTEE(chains=4, rings=3), hidden=2, check=False)
    >>> run.model.weights.shape, run.swaps_accepted.shape
    ((3, 2), (4, 4))
    """
    arguments = locals()
    rows = Dataset(data)
    held_out: Any = validation
    if validation is not None and validation is not False:
        held_out = Dataset(validation, "validation", rows.units)
    request = Request(
        sampler=sampler,
        sampler_options=sampler_options or {},
        options={name: arguments[name] for name in OPTIONS},
        snapshots=snapshots,
        validation=held_out,
        init=init,
        metadata=metadata or {},
    )
    conduct = Conduct(
        path=path,
        threads=threads,
        checkpoint_seconds=checkpoint_seconds,
        stop_after=stop_after,
        progress=progress,
        check=check,
    )
    return carry_out(rows, request, conduct)
