"""`train` and its arguments."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from .atomic import PathLike
from .data import Dataset
from .fitting import carry_out
from .model import RBM
from .runs.options import OPTIONS
from .runs.run import Run
from .samplers import Sampler
from .tables import Columns, is_frame
from .tables.columns import TableRows
from .training.driver import Conduct
from .training.request import Request


def train(
    data: ArrayLike | TableRows,
    sampler: Sampler | str | None = None,
    *,
    categorical: Sequence[str | int] | str = (),
    weights: ArrayLike | str | Literal[False] | None = None,
    counts: ArrayLike | None = None,
    sampler_options: Mapping[str, Any] | None = None,
    hidden: int | None = None,
    updates: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    final_learning_rate: float | None = None,
    rate_schedule: str | None = None,
    seed: int | None = None,
    weight_scale: float | None = None,
    centred: bool | None = None,
    start: str | None = None,
    settling: float | None = None,
    optimizer: str | None = None,
    weight_decay: float | None = None,
    l1: float | None = None,
    student: float | None = None,
    student_scale: float | None = None,
    rounded: bool | None = None,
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
        NaN is a gap. A DataFrame may also hold ids, words and a few whole numbers, as
        docs/data-files.md describes. The run keeps its `columns`.
    categorical : the names of columns whose every value is a level, or "all".
    weights : the name of a column of row weights, or a weight for each row. The sequences of an
        alignment from `read_table` are weighted at 80% identity, unless this is False.
        A row with a weight is still one observation.
    counts : a whole number for each row, which then stands for so many observations.
    sampler : the source of negative samples. Each row of a batch has its own chain or ladder.
        "auto", the default, trains in rounds, and chooses what you leave open by held-out rows.
    sampler_options : options to lay over that sampler, such as {"chains": 4}.
    hidden, updates, batch_size : the numbers of hidden units, gradient steps and rows a step.
        Without "auto" they default to 100, 10,000 and 10.
    learning_rate, final_learning_rate : the rate moves from the one, by default 0.01, to the other,
        by default 0.
    rate_schedule : "linear", the default, or "peaked", which "auto" takes. A peaked rate rises from
        0 over the first twentieth of the updates, and falls with the square of those that are left.
    seed : fixes the first weights, the order of the rows and every draw. The default is 0.
    path : an HDF5 file for checkpoints. The same call again resumes from it; a file of other
        settings or data is refused. Ctrl-C and SIGTERM write a checkpoint first.
    weight_scale : the standard deviation of the random first weights, by default 0.01.
    centred : use the centred gradient. By default only "auto" does.
    snapshots : the updates at which to record the model and the chains' energies, or how many
        evenly spaced ones to record beside update 0. The default is 10. Where "auto" chooses the
        number of updates, a count gives one after each round.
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
    effort : multiplies the work that "auto" may spend, which is at most about two minutes.
    one_hot : False keeps "auto" from taking adjacent bits, of which exactly one is on in every row,
        as one categorical column. The run's `grouped` lists those that it took.
    check : at the end, compare the model's samples with the data, and warn of what is wrong. The
        findings are in the run's `advice`. The model is the same with False, since "auto" makes
        the check anyway where it may have to correct the shares of the data's clusters.
    validation : held-out rows. They are scored after each tenth of the updates, and the run's
        `model` is the one that scored best. Settling starts from the best so far. Without them,
        "auto" holds out some of `data`; with False its last round takes those in too.
    init : a model to start from, or a run. With that run's sampler, its chains carry on, and so do
        the settings that you leave open, but for the number of updates.
    optimizer : "sgd" (the default), "momentum" or "adam", whose rate defaults to 0.003.
    weight_decay, l1 : take weight_decay ΣW²/2 + l1 Σ|W| from the mean log-likelihood.
    student, student_scale : take student Σ log(student_scale² + W²) / 2 from it too. This
        heavy-tailed penalty shrinks small weights and spares large ones. "auto" chooses both.
    rounded : let the chains and the gradient use numbers rounded to 16 bits, which about halves a
        large update's time. The model keeps its floats. It applies to SGD with CD, PCD, PT or PTEE,
        and by default only "auto" does it.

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
    first_model = getattr(init, "model", init)
    columns = getattr(first_model, "columns", None)
    rows, columns = _rows(data, "data", columns, categorical, weights, counts)
    held_out: Any = validation
    if validation is not None and validation is not False:
        columns_or_bits = columns or Columns.of_bits(rows.units)
        unweighted = False if weights is False else None
        held_out, _ = _rows(validation, "validation", columns_or_bits, (), unweighted)
    request = Request(
        sampler=sampler,
        sampler_options=sampler_options or {},
        options={name: arguments[name] for name in OPTIONS},
        snapshots=snapshots,
        validation=held_out,
        init=init,
        metadata=metadata or {},
        columns=columns,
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


def _rows(
    data: Any,
    name: str,
    columns: Columns | None,
    categorical: Any,
    weights: Any,
    counts: Any = None,
) -> tuple[Dataset, Columns | None]:
    """A table is coded as the `columns` say, if there are any yet. An array holds units."""
    if isinstance(data, TableRows):
        return data, data.coding
    is_option = weights is None or weights is False or isinstance(weights, str)
    option: Any = weights if is_option else False
    numbers: Any = None if is_option else weights
    if is_frame(data) and hasattr(numbers, "reindex") and not numbers.index.equals(data.index):
        numbers = numbers.reindex(data.index)
    if is_frame(data) or len(categorical) or option or (columns and columns.coded(data)):
        from .tables.coding import as_frame, encode  # which load pandas

        table = encode(as_frame(data), columns, categorical=categorical, weights=option)
        if counts is None:
            return table.dataset(name, numbers), table.columns
        data, columns = table.values, table.columns
        numbers = table.training_weights() if numbers is None else numbers
    units, widths = (sum(columns.sizes), columns.widths) if columns else (None, None)
    return Dataset(data, name, units, widths, numbers, counts), columns
