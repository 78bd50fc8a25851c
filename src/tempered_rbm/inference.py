"""The public functions that use a trained model. Each takes a DataFrame or an array of units.

pandas is loaded only when a table comes through.
"""

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .annealing import likelihood
from .annealing.imputation import doubt_about, imputed
from .annealing.samples import sample_units
from .columns import is_table
from .model import RBM
from .runs.run import Run, model_and_summary
from .samplers import Sampler

if TYPE_CHECKING:
    from .tables.coding import Coded


def log_likelihood(model: RBM | Run, data: ArrayLike, log_z: float) -> Any:
    """log p(v) (equation 4) of each 0/1 row, in nats, given log Z from `exact_log_z` or `ais`.

    A row with gaps, which are NaN, is scored on its known cells. That is exact for few gaps or few
    hidden units, and is otherwise annealed to a standard error of about 0.02, or with a warning.
    A DataFrame is matched to the run's columns by name, and gives a Series with its index. There
    a number is scored by its bin, and a level that training never saw lowers its row's score.
    """
    rbm = model_and_summary(model, None)[0]
    if not (coded := _coded(rbm, data)):
        return likelihood.log_likelihood(model, data, log_z)

    scores = likelihood.log_likelihood(model, coded.values, log_z) + coded.penalties(rbm)
    return _by_row(data, scores, "log_likelihood")


def transform(model: RBM | Run, data: ArrayLike) -> Any:
    """p(h = 1 | v) for each row. A DataFrame is matched by name, and gives one with its index.

    Examples
    --------
    >>> transform(RBM([[0.0]], [0.0], [0.0]), [[1]])
    array([[0.5]])
    """
    rbm = model_and_summary(model, None)[0]
    return _by_row(data, rbm.hidden_probabilities(rbm.as_units(data)), "hidden")


def impute(
    model: RBM | Run,
    data: ArrayLike,
    seed: int = 0,
    *,
    progress: bool = False,
    unsure: list[int] | None = None,
    probabilities: bool = False,
) -> Any:
    """Fill each gap with p(v = 1 | the row's known cells), and keep the known cells.

    It is exact for a row with few gaps, or for a model with few hidden units. Any other row is
    annealed to a standard error of about 0.025. A warning names the rows where it fails.

    Parameters
    ----------
    model : an RBM, or a run, which brings what it has kept of its training data.
    data : (rows, visible) values of 0 and 1, with NaN for a gap. A gap in a categorical column
        is NaN in all its units, and each of them gets its level's probability.
        A DataFrame is matched by name and given back with its gaps filled: in a column of 0 and 1
        by their probabilities, in one of measurements by their means, and in any other by their
        most probable levels. A column of the run that it lacks is added and filled.
    probabilities : give a DataFrame a column for each level, which holds its probability.
    unsure : a list, to which the indices of all those rows are added.

    Examples
    --------
    >>> impute(RBM([[0.0], [0.0]], [0.0, 1.0], [0.0]), [[1, np.nan]]).round(2)
    array([[1.  , 0.73]])
    """
    coded = _coded(model_and_summary(model, None)[0], data, may_lack=True)
    rows, doubtful = imputed(model, coded.bits(seed) if coded else data, seed, progress)
    if unsure is not None:
        unsure.extend(doubtful)
    if doubtful:
        warnings.warn(doubt_about(doubtful, len(rows), first=0), stacklevel=2)
    if not coded:
        return rows
    from .tables.frames import filled_frame

    return filled_frame(coded, rows, probabilities)


def sample(
    model: RBM | Run,
    sampler: Sampler | str,
    n: int,
    seed: int = 0,
    *,
    burn_in: int = 1000,
    thin: int = 10,
    base: ArrayLike | None = None,
    threads: int = 1,
    given: Any = None,
    mixing: dict[str, Any] | None = None,
) -> Any:
    """Draw n rows: a DataFrame if the run's columns have names or levels, and else units of 0/1.

    Up to 100 independent chains, or ladders, give one row each in turn.

    Parameters
    ----------
    model : an RBM, or a run, which brings what it has kept of its training data.
    sampler : "auto" tempers towards a mixture of the model's modes, and warns if it has not mixed.
        A sampler of your choice is run as it is, unchecked; CD then samples as PCD does.
    burn_in : the sampler's moves before the first row. A ladder adapts only during these. "auto"
        makes four times as many for a model that mixes slowly and is far wider than its modes.
    thin : its moves between two rows of one chain.
    base : the training data, for the sampler's reference to be fitted to.
    given : the columns to hold fixed, as in {"colour": "red", "mass": 4.2}; or one row of units,
        with NaN for those to draw.
    mixing : a dictionary, in which "auto" reports `mixed`, `round_trips`, `barrier` and the like.

    Examples
    --------
    >>> sample(RBM([[0.0], [0.0]], [50.0, -50.0], [0.0]), "auto", 2)
    array([[1, 0],
           [1, 0]], dtype=uint8)
    """
    rbm, summary = model_and_summary(model, base)
    row, held = (None, {}) if given is None else _given_units(rbm, given)
    units = sample_units(rbm, summary, sampler, n, seed, burn_in, thin, threads, row, mixing)
    if not rbm.columns or not (rbm.columns.names or any(rbm.columns.levels)):
        return units
    from .tables.frames import sampled_frame

    return sampled_frame(rbm.columns, units, seed, held)


def _coded(model: RBM, data: Any, may_lack: bool = False) -> "Coded | None":
    """Code a table as the model's units. Return None for an array that holds units already."""
    if not is_table(data, model.columns):
        return None
    from .tables.frames import encode_frame

    return encode_frame(data, model.table_columns, may_lack=may_lack)


def _given_units(model: RBM, given: Any) -> tuple[Any, dict[int, float]]:
    """Return one row of units, with NaN for those to draw, and any given numbers by column."""
    columns = model.table_columns
    if hasattr(given, "iloc"):
        if given.ndim == 2 and len(given) != 1:
            raise ValueError(f"given must be one row, not {len(given)}")
        row = given.astype(object).iloc[0] if given.ndim == 2 else given
        row = row.drop([each.name for each in columns.unmodelled], errors="ignore")
        given = dict(row.where(row.notna(), None)) if columns.names else [*row]
    if not isinstance(given, Mapping):
        return model.as_units(np.ma.atleast_2d(given)), {}
    from .tables.decoding import given_row

    return given_row(columns, given)


def _by_row(data: Any, values: np.ndarray, name: str) -> Any:
    """Return the rows' `values`, with the index of `data` if that is a DataFrame."""
    if not (hasattr(data, "iloc") and hasattr(data, "columns")):
        return values
    import pandas as pd

    if values.ndim == 1:
        return pd.Series(values, data.index, name=name)
    return pd.DataFrame(values, data.index, [f"{name}_{at + 1}" for at in range(values.shape[1])])
