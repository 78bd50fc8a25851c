"""A scikit-learn estimator that can stand in for `BernoulliRBM`."""

import operator
import time
import warnings
from collections.abc import Callable
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    from scipy.special import expit
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import check_array, check_random_state
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "TemperedRBM needs scikit-learn 1.6 or later; install tempered-rbm with its extra, "
        "as tempered-rbm[sklearn]"
    ) from error

from .. import checks
from ..annealing import ais
from ..annealing.likelihood import log_likelihood
from ..data import binarize
from ..data.dataset import Dataset
from ..data.summary import Summary
from ..exact import exact_log_z, is_enumerable
from ..fitting import carry_out
from ..model import RBM, Doubles
from ..runs import migrations
from ..runs.options import OPTIONS, Settings
from ..samplers import CD, PCD, SAMPLERS, Sampler
from ..samplers.identity import checked
from ..training.request import Request
from ..training.settings import with_options
from ..training.start import first_model
from .online import OnlineLoop, _Progress, online_plan, pooled
from .saturation import WATCHED_ROWS, _Ranges, updated_ranges, warn_of_saturation
from .scores import pseudo_likelihood

# Pickled estimators name `_Progress` and `_Ranges` as classes of this module.
__all__ = ["TemperedRBM"]

_ROUNDING = 1e-6  # a scaler can overshoot [0, 1] by this much, which deserves no warning
_DEFAULTS = {"learning_rate": 0.1, "batch_size": 10, "n_iter": 10, "l1": 0.0}  # "auto" tunes these
_PENALTIES = "weight_decay", "l1", "student"
_OPTIONS = "learning_rate", "batch_size", "centred", "optimizer", *_PENALTIES, "student_scale"
_PARAMETERS = operator.attrgetter("n_components", "n_iter", "verbose", "sampler", *_OPTIONS)
_LEARNED = "components_", "intercept_visible_", "intercept_hidden_", "h_samples_"


class TemperedRBM(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """`BernoulliRBM` with a choice of sampler and a true log-likelihood.

    Values between 0 and 1 are probabilities. Others are clipped to [0, 1], with a warning.
    Training warns if it leaves every feature saturated or constant.

    Parameters
    ----------
    n_components : the number of hidden units. With sampler="auto", None lets it choose.
    learning_rate : the constant step along the batch's mean gradient.
    batch_size : the rows of an update in `fit`, and the number of persistent chains or ladders.
    n_iter : the passes over the data in `fit`.
    verbose : print the pseudo-likelihood after each pass.
    random_state : an int, a RandomState or None.
    sampler : such as `PT(10)`, a name such as "pt", or "auto". None is `PCD(1)`. "auto" tunes
        whichever of `learning_rate`, `batch_size`, `n_iter` and the penalty are at their defaults,
        as `train` does. It ends by training on all rows and checking the model.
    centred : use the centred gradient. By default only "auto" does.
    optimizer, weight_decay, l1, student, student_scale : as in `train`. Adam needs a learning rate
        near 0.003. By default only `fit` with "auto" has a penalty, which is `student`.

    Attributes
    ----------
    components_ : (n_components, n_features) weights
    intercept_hidden_ : (n_components,) biases
    intercept_visible_ : (n_features,) biases
    h_samples_ : (batch_size, n_components) hidden states of the chains at β = 1

    Examples
    --------
    >>> X = [[0, 0, 1], [1, 1, 0]]
    >>> TemperedRBM(2, sampler="pt", random_state=0).fit_transform(X).shape
    (2, 2)
    """

    _watched: _Ranges | None = _Ranges()  # None once it has warned of saturated features
    # The last `partial_fit`'s loop, with the parameters and the attributes that it belongs to.
    _live: tuple[OnlineLoop, tuple[Any, ...], list[NDArray[Any]]] | None = None

    def __init__(
        self,
        n_components: int | None = 256,
        *,
        learning_rate: float = 0.1,
        batch_size: int = 10,
        n_iter: int = 10,
        verbose: int = 0,
        random_state: int | np.random.RandomState | None = None,
        sampler: Sampler | str | None = None,
        centred: bool | None = None,
        optimizer: str = "sgd",
        weight_decay: float | None = None,
        l1: float = 0.0,
        student: float | None = None,
        student_scale: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.n_iter = n_iter
        self.verbose = verbose
        self.random_state = random_state
        self.sampler = sampler
        self.centred = centred
        self.optimizer = optimizer
        self.weight_decay = weight_decay
        self.l1 = l1
        self.student = student
        self.student_scale = student_scale

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Train a new model on (n_samples, n_features) rows, in shuffled batches."""
        self._check_parameters()
        self._live = None
        rows = _clipped(validate_data(self, X, accept_sparse="csr"))
        data, request = Dataset(rows, "X"), self._request()
        request.options["seed"] = self._new_seed()
        if not self._is_auto:
            request.options["final_learning_rate"] = request.options["learning_rate"]
        if not self._is_auto or self.n_iter != _DEFAULTS["n_iter"]:
            request.passes = int(self.n_iter)
        if self.verbose:
            request.after_pass = self._printer(rows)
        run = carry_out(data, request)
        modes = run._data.modes if run._data else None
        seen = data.rows, data.means, data.summary().clusters, modes
        self._progress = _Progress(run.settings.seed, run.updates, run.sampler, run._state, *seen)
        self._set_learned(run.model, rows.dtype)
        self._watched = _Ranges()
        self._watch_features(rows, run.settings.centred, enough=2)
        return self

    def partial_fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Make one update from all the rows of X, carrying on from the attributes as they are."""
        loop = self._take_live_loop()
        if not loop:
            self._check_parameters()
        first = not hasattr(self, "components_")
        if not first and self._needs_no_validation(X):
            rows: Any = X
        else:
            rows = _clipped(validate_data(self, X, accept_sparse="csr", reset=first))
        data = Dataset(rows, "X", None if first else np.shape(self.components_)[-1])
        past = None if first else getattr(self, "_progress", None)
        seed = past.seed if past else self._new_seed()
        seen = pooled(data, past)
        if not (loop and loop.rows == data.rows):
            plan = online_plan(seen, self._request())
            model = _new_model(data, plan.settings, seed) if first else self.model_
            loop = OnlineLoop(model, plan, seed, data.rows)
            loop.carry_on(past, getattr(self, "h_samples_", []))
        loop.update(data, seen.means)
        sampler, model, state = loop.plan.sampler, loop.model, loop.saved()
        self._progress = _Progress(
            seed, loop.updates, sampler, state, seen.rows, seen.means, seen.summary().clusters
        )
        learned = self._set_learned(model, (rows if first else np.asarray(self.components_)).dtype)
        if isinstance(sampler, CD | PCD):  # a ladder's reference must be fitted to the new rows
            self._live = loop, _PARAMETERS(self), learned
        self._watch_features(rows, loop.plan.settings.centred, enough=WATCHED_ROWS)
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.floating]:
        """p(h = 1 | v) for each row."""
        return self._hidden_probabilities(_clipped(self._validated(X, (np.float64, np.float32))))

    def gibbs(self, v: ArrayLike) -> NDArray[np.bool_]:
        """The visible states one Gibbs step on from one state, or from rows of them."""
        check_is_fitted(self, "components_")
        if np.ndim(v) == 1:
            return self.gibbs(np.asarray(v)[None])[0]
        # This method's output has no column names and is fed back, so input may lack them.
        rows = self._validated(v) if hasattr(v, "columns") else check_array(v, accept_sparse="csr")
        if not hasattr(self, "random_state_"):
            self.random_state_ = check_random_state(self.random_state)
        on = self._hidden_probabilities(_clipped(rows))
        hidden = self.random_state_.uniform(size=on.shape) < on
        on = expit(hidden @ np.asarray(self.components_) + self.intercept_visible_)
        return self.random_state_.uniform(size=on.shape) < on

    def score_samples(self, X: ArrayLike) -> Doubles:
        """Each row's log pseudo-likelihood, estimated from one unit chosen at random."""
        rows = _clipped(self._validated(X))
        return pseudo_likelihood(rows, *self._parameters(), self.random_state)

    def log_likelihood(self, X: ArrayLike, log_z: float | None = None) -> Doubles:
        """log p(v) of each row, in nats. Probabilities are drawn once, with a fixed seed.

        Unless it is given, log Z is exact if that takes seconds at most, and otherwise from AIS.
        """
        rows, model = _clipped(self._validated(X)), self.model_
        rows = checks.matrix("X", rows, model.visible)
        if log_z is None and is_enumerable(model):
            log_z = exact_log_z(model)
        elif log_z is None:
            past = getattr(self, "_progress", None)
            log_z = ais(
                model, Summary(past.rows, past.means, past.clusters, past.modes) if past else None
            ).log_z
        drawn = (binarize(block, first_row=at.start) for at, block in checks.unit_blocks("X", rows))
        return np.concatenate([log_likelihood(model, block, log_z) for block in drawn])

    def score(self, X: ArrayLike, y: Any = None) -> float:
        """The mean of `log_likelihood`: what a grid search maximises by default."""
        return float(self.log_likelihood(X).mean())

    @property
    def model_(self) -> RBM:
        """A copy of the present parameters, for `sample`, `ais` and the rest of the library."""
        check_is_fitted(self, "components_")
        return RBM(*self._parameters())

    def set_params(self, **params: Any) -> Self:
        """Set parameters. The sampler's own are named as in `sampler__chains`."""
        nested = [name for name in params if name.startswith("sampler__")]
        if options := {name.removeprefix("sampler__"): params.pop(name) for name in nested}:
            sampler = params.get("sampler", self.sampler) or PCD(1)
            if sampler == "auto":
                raise ValueError(
                    f"the sampler 'auto' chooses its own options, so has no {nested[0]}"
                )
            if isinstance(sampler, str):
                sampler = SAMPLERS[checks.one_of("sampler", sampler, SAMPLERS)]()
            params["sampler"] = with_options(checked(sampler), options)
        return super().set_params(**params)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_live"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(migrations.estimator_state(state))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _check_parameters(self) -> None:
        if not (self._is_auto and self.n_components is None):
            checks.whole("n_components", self.n_components)
        OPTIONS["batch_size"].checked(self.batch_size)
        checks.whole("n_iter", self.n_iter, 0)
        if checks.finite("learning_rate", self.learning_rate) <= 0:
            raise ValueError(f"learning_rate must be above 0, not {self.learning_rate}")
        if not isinstance(self.verbose, bool | np.bool_):
            checks.whole("verbose", self.verbose, 0)

    @property
    def _is_auto(self) -> bool:
        return isinstance(self.sampler, str) and self.sampler == "auto"

    def _request(self) -> Request:
        options = {name: getattr(self, name) for name in _OPTIONS}
        options["hidden"] = self.n_components
        if self._is_auto:
            options = {k: value for k, value in options.items() if value != _DEFAULTS.get(k)}
        options["one_hot"] = False  # its attributes and methods are those of a model of bits
        sampler = PCD(1) if self.sampler is None else self.sampler
        return Request(
            sampler=sampler, options=options, snapshots=0, validation=False, check=self._is_auto
        )

    def _printer(self, rows: Any) -> Callable[[int, RBM], None]:
        started = time.perf_counter()

        def print_pass(number: int, model: RBM) -> None:
            nonlocal started
            parameters = model.weights, model.visible_bias, model.hidden_bias
            score = pseudo_likelihood(rows, *parameters, self.random_state).mean()
            print(
                f"[{type(self).__name__}] Iteration {number}, pseudo-likelihood = {score:.2f}, "
                f"time = {time.perf_counter() - started:.2f}s"
            )
            started = time.perf_counter()

        return print_pass

    def _validated(self, X: ArrayLike, dtype: Any = "numeric") -> Any:
        check_is_fitted(self, "components_")
        return validate_data(self, X, accept_sparse="csr", dtype=dtype, reset=False)

    def _needs_no_validation(self, X: Any) -> bool:
        """Return whether X is plainly valid. Validating a small batch costs several updates."""
        return (
            type(X) is np.ndarray
            and X.dtype.kind in "biuf"
            and X.shape[1:] == (getattr(self, "n_features_in_", None),)
            and not hasattr(self, "feature_names_in_")
            and X.size > 0
            and 0 <= X.min() <= X.max() <= 1
        )

    def _parameters(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Return W, c and b, uncopied. Biases that were never assigned are 0."""
        weights = np.transpose(self.components_)
        visible, hidden = (np.broadcast_to(0.0, units) for units in weights.shape)
        return (
            weights,
            np.asarray(getattr(self, "intercept_visible_", visible)),
            np.asarray(getattr(self, "intercept_hidden_", hidden)),
        )

    def _new_seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return checks.whole("random_state", self.random_state, 0, 2**32 - 1)
        return int(check_random_state(self.random_state).randint(2**63, dtype=np.int64))

    def _set_learned(self, model: RBM, like: np.dtype[Any]) -> list[NDArray[Any]]:
        """Set the public attributes to copies of the returned arrays, as float32 if `like` is."""
        state = self._progress.state
        samples = state["hidden"][state["rows"][:, 0]]
        learned = [model.weights.T, model.visible_bias, model.hidden_bias, samples]
        dtype = np.float32 if like == np.float32 else np.float64
        self.components_, self.intercept_visible_, self.intercept_hidden_, self.h_samples_ = (
            array.astype(dtype) for array in learned
        )
        return learned

    def _take_live_loop(self) -> OnlineLoop | None:
        """Return the last `partial_fit`'s loop, unless a parameter or attribute has changed since.

        A new loop costs several small updates. It is taken away, as a failed update would spoil it.
        """
        live, self._live = self._live, None
        if not live:
            return None
        loop, parameters, learned = live
        now = (getattr(self, name, ()) for name in _LEARNED)
        same_parameters = all(map(operator.is_, _PARAMETERS(self), parameters))
        return loop if same_parameters and all(map(np.array_equal, now, learned)) else None

    def _watch_features(self, rows: Any, centred: bool, enough: int) -> None:
        """Warn, once, if all features stay saturated or constant for `enough` rows in a row."""
        ranges = self._watched
        # While the features vary, they are checked only once in every `enough` rows.
        due = (self._progress.rows - 1) % enough < rows.shape[0]
        if ranges is None or not (ranges.rows or due):
            return
        ranges = updated_ranges(ranges, rows, self.components_.T, self.intercept_hidden_)
        self._watched = ranges
        if ranges.rows < enough or checks.is_binary(self._progress.means):  # or all rows are equal
            return
        self._watched = None
        penalties = [name for name in _PENALTIES if getattr(self, name)]
        warn_of_saturation(ranges.rows, penalties, centred)

    def _hidden_probabilities(self, rows: Any) -> NDArray[np.floating]:
        weights = np.transpose(self.components_)
        return expit(checks.matrix("X", rows, len(weights)) @ weights + self.intercept_hidden_)


def _new_model(data: Dataset, settings: Settings, seed: int) -> RBM:
    checks.fits_in_memory("the weights", 2 * data.units * settings.hidden)
    return first_model(data, settings.hidden, settings.weight_scale, seed, settings.start)


def _clipped(rows: Any) -> Any:
    """Return dense or sparse rows clipped to [0, 1]. They are copied only if that changes them."""
    low, high = float(rows.min()), float(rows.max())
    if low >= 0 and high <= 1:
        return rows
    if low < -_ROUNDING or high > 1 + _ROUNDING:
        warnings.warn(
            f"X has values from {low:g} to {high:g}; those outside [0, 1] are clipped to it. "
            "Scale X first, with MinMaxScaler(clip=True) or Binarizer",
            stacklevel=3,
        )
    rows = rows.copy()
    values = rows if isinstance(rows, np.ndarray) else rows.data
    values.clip(0, 1, out=values)
    return rows
