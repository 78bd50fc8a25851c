"""The peers, as makers of updates. All work in float32 and start from the columns' frequencies."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.peers import one_thread_torch
from benchmarks.race.course import Course
from tempered_rbm import RBM

Floats = NDArray[np.float32]


class Recipe(NamedTuple):
    rate: float
    hidden: int
    batch: int
    chains: int = 0  # scikit-learn lacks this and the rest
    steps: int = 1
    decay: float = 0.0


class Trainer(NamedTuple):
    update: Callable[[float], None]  # at this learning rate
    model: Callable[[], RBM]


class _Units:
    """A course's rows. Beside categories, every column is padded to the same number of levels."""

    def __init__(self, course: Course) -> None:
        self.widths = course.columns.widths
        widths = np.array(self.widths or [1] * course.train.shape[1])
        self.levels = int(widths.max())
        self._real = (np.arange(self.levels) < widths[:, None]).ravel()
        self._bits = np.flatnonzero((widths == 1) & (self.levels > 1)) * self.levels
        self.rows = np.zeros((len(course.train), len(self._real)), np.float32)
        self.rows[:, self._real] = course.train
        self.rows[:, self._bits + 1] = 1 - self.rows[:, self._bits]  # such a bit has two levels
        self.means = (self.rows.sum(0) + 0.5) / (len(self.rows) + 1)
        self.log_odds = np.log(self.means / (1 - self.means))

    def model(self, weights: Floats, visible_bias: Floats, hidden_bias: Floats) -> RBM:
        """States that are no rows of the table lose their mass, which can only help a peer."""
        terms = np.column_stack([weights.reshape(len(self._real), -1), visible_bias.ravel()])
        off = terms[self._bits + 1]
        terms[self._bits] -= off
        terms = terms[self._real]
        return RBM(terms[:, :-1], terms[:, -1], hidden_bias + off[:, :-1].sum(0), self.widths)


def pytorch(course: Course, recipe: Recipe, seed: int) -> Trainer:
    """Centred PCD, written plainly."""
    torch, units = one_thread_torch(), _Units(course)
    torch.manual_seed(seed)
    data, means = torch.tensor(units.rows), torch.tensor(units.means)
    weights, hidden_bias = 0.01 * torch.randn(len(means), recipe.hidden), torch.zeros(recipe.hidden)
    visible_bias = means.log() if units.widths else torch.tensor(units.log_odds)
    hidden_means = torch.full((recipe.hidden,), 0.5)
    signs = torch.tensor([1 / recipe.batch] * recipe.batch + [-1 / recipe.chains] * recipe.chains)

    def coins(probabilities: Any) -> Any:
        return torch.rand_like(probabilities).lt_(probabilities)

    def draw_visible(fields: Any) -> Any:
        if not units.widths:
            return coins(fields.sigmoid_())
        sums = fields.view(len(fields), -1, units.levels).softmax(2).cumsum_(2)
        chosen = torch.searchsorted(sums, torch.rand(*sums.shape[:2], 1) * sums[:, :, -1:])
        return torch.zeros_like(sums).scatter_(2, chosen, 1.0).view(len(fields), -1)

    chains = coins(hidden_means.expand(recipe.chains, -1).contiguous())

    def update(rate: float) -> None:
        for _ in range(recipe.steps):
            v = draw_visible(torch.addmm(visible_bias, chains, weights.T))
            p = torch.addmm(hidden_bias, v, weights).sigmoid_()
            chains.copy_(coins(p))
        batch = data[torch.randint(len(data), (recipe.batch,))]
        batch_p = torch.addmm(hidden_bias, batch, weights).sigmoid_()
        left = (torch.cat([batch, v]) - means) * signs[:, None]
        right = torch.cat([batch_p, p]) - hidden_means
        shrink = rate * recipe.decay
        visible_slope = left.sum(0) - (right @ hidden_means) @ left
        hidden_slope = signs @ right - (left @ means) @ right
        visible_bias.add_(visible_slope, alpha=rate).addmv_(weights, hidden_means, alpha=shrink)
        hidden_bias.add_(hidden_slope, alpha=rate).addmv_(weights.T, means, alpha=shrink)
        weights.addmm_(left.T, right, beta=1 - shrink, alpha=rate)
        hidden_means.lerp_(batch_p.mean(0), 0.01)

    parameters = weights, visible_bias, hidden_bias
    return Trainer(update, lambda: units.model(*(each.numpy() for each in parameters)))


def rbms(course: Course, recipe: Recipe, seed: int) -> Trainer:
    """The calls of its `train`, without the rewriting of an HDF5 file at each update."""
    torch, units = one_thread_torch(), _Units(course)
    from rbms.bernoulli_bernoulli.classes import BBRBM
    from rbms.potts_bernoulli.classes import PBRBM
    from rbms.potts_bernoulli.utils import ensure_zero_sum_gauge
    from rbms.training.pcd import fit_batch_pcd

    torch.manual_seed(seed)
    data, row_weights = torch.tensor(units.rows), torch.ones(recipe.batch)
    if units.widths:
        data = data.view(len(data), -1, units.levels).argmax(2).float()
    kind = PBRBM if units.widths else BBRBM
    model = kind.init_parameters(
        recipe.hidden, SimpleNamespace(data=data), "cpu", torch.float32, var_init=0.01
    )
    model.init_grad()
    optimizer = torch.optim.SGD(model.parameters(), recipe.rate, maximize=True)
    chains = model.init_chains(recipe.chains)

    @torch.no_grad()
    def update(rate: float) -> None:
        nonlocal chains
        optimizer.param_groups[0]["lr"] = rate
        batch = data[torch.randint(len(data), (recipe.batch,))], row_weights
        chains, _ = fit_batch_pcd(
            batch, chains, model, recipe.steps, beta=1.0, lambda_l2=recipe.decay / 2
        )
        optimizer.step()
        if units.widths:
            ensure_zero_sum_gauge(model)

    return Trainer(update, lambda: units.model(*(each.numpy() for each in model.parameters())))


def scikit_learn(course: Course, recipe: Recipe, seed: int) -> Trainer:
    """The update inside its `fit`: a chain for each row of a batch, one step and no decay."""
    from sklearn.neural_network import BernoulliRBM

    units, random = _Units(course), np.random.default_rng(seed)
    rbm = BernoulliRBM(
        recipe.hidden, learning_rate=0.001, batch_size=recipe.batch, random_state=seed
    )
    rbm.partial_fit(units.rows[: recipe.batch])
    rbm.components_ = rbm.components_.astype(np.float32)
    rbm.h_samples_ = rbm.h_samples_.astype(np.float32)
    rbm.intercept_hidden_ = rbm.intercept_hidden_.astype(np.float32)
    rbm.intercept_visible_ = units.log_odds.astype(np.float32)

    def update(rate: float) -> None:
        rbm.learning_rate = rate
        rbm._fit(units.rows[random.integers(len(units.rows), size=recipe.batch)], rbm.random_state_)

    return Trainer(
        update,
        lambda: units.model(rbm.components_.T, rbm.intercept_visible_, rbm.intercept_hidden_),
    )


PEERS = {"PyTorch": pytorch, "rbms": rbms, "scikit-learn": scikit_learn}
