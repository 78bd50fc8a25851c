"""Statistics of the rows of `Results.swaps_of`: a row for each run and pair of chains."""

import numpy as np
import pandas as pd


def mean_over_offers(swaps: pd.DataFrame, column: str) -> pd.Series:
    """For each seed, the mean of a column over all swaps offered, not over pairs."""
    totals = (swaps[column] * swaps["attempted"]).groupby(swaps["seed"]).sum()
    return totals / swaps.groupby("seed")["attempted"].sum()


def chain_probability(swaps: pd.DataFrame, chain: int) -> pd.Series:
    """For each seed, the mean probability of the swaps offered to a chain (0 is the coldest)."""
    involved = (swaps["cold"] == chain) | (swaps["hot"] == chain)
    return mean_over_offers(swaps[involved], "probability")


def per_sweep(swaps: pd.DataFrame, counts: pd.Series) -> pd.Series:
    """For each seed, the total of `counts` divided by the number of sweeps."""
    return (counts / swaps["sweeps"]).groupby(swaps["seed"]).sum()


def crossings(swaps: pd.DataFrame, chain: int) -> pd.Series:
    """For each seed, the swaps per sweep between chains up to `chain` and the hotter ones.

    A round trip crosses each step of the ladder twice, so the least crossed step limits them.
    """
    across = (swaps["cold"] <= chain) & (swaps["hot"] > chain)
    return per_sweep(swaps, swaps["accepted"] * across)


def accepted_matrix(swaps: pd.DataFrame, sweeps: float) -> np.ndarray:
    """A symmetric matrix of each pair's accepted swaps in `sweeps` sweeps, averaged over runs."""
    chains = int(swaps["chains"].max())
    upper = np.zeros((chains, chains))
    pairs = swaps["cold"].to_numpy(int), swaps["hot"].to_numpy(int)
    np.add.at(upper, pairs, (swaps["accepted"] / swaps["sweeps"]).to_numpy(float))
    return (upper + upper.T) * sweeps / swaps["run"].nunique()
