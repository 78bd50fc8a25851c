"""`train` and its arguments."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .atomic import PathLike
from .columns import Columns, is_table
from .data.dataset import Dataset, TableRows
from .fitting import carry_out
from .model import RBM
from .runs.file import load_run
from .runs.options import OPTIONS
from .runs.run import Run
from .samplers import Sampler
from .training.request import Request


def train(
    data: ArrayLike | TableRows,
    sampler: Sampler | str | None = None,
    *,
    categorical: Sequence[str | int] | str = (),
    numeric: Sequence[str | int] | str = (),
    ids: Sequence[str | int] | str = (),
    gaps: Sequence[str | float] | str | None = None,
    counts: ArrayLike | str | None = None,
    weights: ArrayLike | str | Literal[False] | None = None,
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
    from the run given as `init`, the preset or the default.

    Parameters
    ----------
    data : (rows, visible) array of 0/1, or of probabilities, which are drawn from at each use.
        NaN is a gap. A DataFrame may also hold numbers, words and ids, as
        docs/data-files.md describes. The run keeps its `columns`.
    categorical, numeric : the names of columns whose every value is a level, and of columns of
        measurements. Either may be "all".
    ids : the names of columns to carry to the results and keep out of the model.
    gaps : the codes for a missing cell, such as ["-", -99]. NaN and empty text are always gaps.
    weights : the name of a column of row weights, or a weight for each row. The sequences of an
        alignment from `read_table` are weighted at 80% identity, unless this is False.
        A row with a weight is still one observation.
    counts : the name of a column, or a whole number for each row. A row then stands for so many
        observations.
    sampler : the source of negative samples. Each row of a batch has its own chain or ladder.
        "auto", the default, trains in rounds, and chooses what you leave open by held-out rows.
    sampler_options : options that override those of that sampler, such as {"chains": 4}.
    hidden, updates, batch_size : the numbers of hidden units, gradient steps and rows per step.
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
    threads : the most to use; fewer are used if that is faster. They never change the result.
    checkpoint_seconds : the time between checkpoints.
    stop_after : stop at this update of the full schedule, to be resumed later.
    progress : show a bar with the time left.
    metadata : notes of your own, kept with the run as JSON. A resumed run keeps its first ones.
    start : "random" weights and biases of 0, or "clusters", a mode for each cluster.
    settling : the share of the updates, by default 0, that ends the run at a fiftieth of the rate
        or less. The result is the average of that stretch's models, which gives separate modes
        their right probabilities.
    preset : "auto" takes that preset's settings for a sampler of your choice.
    effort : multiplies the work that "auto" may spend, which is at most about two minutes.
    one_hot : False keeps "auto" from taking adjacent bits, of which exactly one is on in every row,
        as one categorical column. The run's `grouped` lists those that it took.
    check : at the end, compare the model's samples with the data, and warn of what is wrong. The
        findings are in the run's `advice`. The model is the same with False, since "auto" makes
        the check anyway where it may have to correct the shares of the data's clusters.
    validation : held-out rows. They are scored after each tenth of the updates, and the run's
        `model` is the one that scored best. Settling starts from the best so far. Without them,
        "auto" holds out some of `data`; with False its last round trains on those too.
    init : a model to start from, or a run. With that run's sampler, its chains carry on, and so do
        the settings that you leave open, except the number of updates.
    optimizer : "sgd" (the default), "momentum" or "adam", whose rate defaults to 0.003.
    weight_decay, l1 : subtract weight_decay ΣW²/2 + l1 Σ|W| from the mean log-likelihood.
    student, student_scale : subtract student Σ log(student_scale² + W²) / 2 from it too. This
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
    sampler_options, metadata = sampler_options or {}, metadata or {}
    arguments = dict(locals())  # most of them go to the `Request` under the same names
    columns = getattr(getattr(init, "model", init), "columns", None)
    said = {"categorical": categorical, "numeric": numeric, "ids": ids, "gaps": gaps}
    if not columns and hasattr(data, "columns") and path is not None and os.path.exists(path):
        columns = load_run(path).old_columns
    rows = _rows(data, "data", columns, said, weights=weights, counts=counts)
    if validation is not None and validation is not False:
        columns = rows.coding or Columns.of_bits(rows.units)
        unweighted = False if weights is False else None
        arguments["validation"] = _rows(validation, "validation", columns, {}, weights=unweighted)
    given = {each.name: arguments[each.name] for each in fields(Request) if each.name in arguments}
    return carry_out(rows, Request(options={name: arguments[name] for name in OPTIONS}, **given))


def _rows(
    data: Any, name: str, columns: Columns | None, said: dict[str, Any], **factors: Any
) -> Dataset:
    """Return the data as visible units. A table is coded by `columns`, if those are known.

    `said` has the caller's arguments about columns. Each of the `factors`, which are the weights
    and the counts, names a column or has numbers.
    """
    if isinstance(data, TableRows):
        return data
    numbers = {k: v for k, v in factors.items() if not isinstance(v, str | bool | None)}
    said = {k: v for k, v in (said | factors).items() if k not in numbers and v is not None}
    asks_for_table = any(np.size(value) and value is not False for value in said.values())
    if asks_for_table or is_table(data, columns):
        from .tables.frames import rows_of_frame  # which loads pandas

        return rows_of_frame(data, name, columns, said, numbers)
    return TableRows(data, name, columns, **numbers) if columns else Dataset(data, name, **numbers)
