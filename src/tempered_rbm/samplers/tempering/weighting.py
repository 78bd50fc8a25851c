"""Which chains of a ladder stand for the model in the gradient, and with what weight."""

from ...kernels.compiler import inlined
from ...kernels.layout import Floats, Negatives
from .swaps import Ladders, chance_between

_NEGLIGIBLE = 1e-9  # smaller weights are dropped: their products would be slow subnormals


@inlined
def choose_negatives(ladders: Ladders, negatives: Negatives) -> None:
    count, used = negatives.rows.shape
    for ladder in range(count):
        weights = negatives.weights[ladder]
        _chances_of_ending_coldest(ladders, ladder, weights)
        for chain in range(used):
            negatives.rows[ladder, chain] = ladders.rows[ladder, chain]
            weights[chain] = weights[chain] / count if weights[chain] > _NEGLIGIBLE else 0.0


@inlined
def _chances_of_ending_coldest(ladders: Ladders, ladder: int, chance: Floats) -> None:
    """Write each state's chance of reaching β = 1 in one more, virtual, sweep from hot to cold.

    Brakel, Dieleman & Schrauwen 2012 weight the hotter chains by their importance ratios through
    virtual swaps. Averaging over a whole exact sweep does so without bias, even for one ladder.
    """
    chance[-1] = 1.0
    for cold in range(len(chance) - 2, -1, -1):
        stays = 0.0
        for state in range(cold + 1, len(chance)):
            moves = chance[state] * chance_between(ladders, ladder, cold, cold + 1, state)
            stays += chance[state] - moves
            chance[state] = moves if moves > _NEGLIGIBLE else 0.0
        chance[cold] = stays
