"""Small tables for the tests of the commands."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

QUICK = "--sampler pcd --steps 2 --hidden 6 --updates 1500 --no-check"
BRIEF = "--sampler cd --steps 1 --hidden 2 --updates 2 --no-check"


def boats(rows, seed=0):
    """Three columns of words that mostly agree."""
    random = np.random.default_rng(seed)
    kind = random.integers(3, size=rows)

    def noisy(*levels):
        slips = random.random(rows) < 0.1
        return np.array(levels)[np.where(slips, random.integers(3, size=rows), kind)]

    columns = {"boat": noisy("yacht", "barge", "canoe"), "water": noisy("sea", "canal", "lake")}
    return pd.DataFrame(columns | {"drive": noisy("sail", "motor", "paddle")})


def fish(rows, seed=0):
    """A word, two related measurements, a fee that is mostly 0, and a time."""
    random = np.random.default_rng(seed)
    size = random.normal(size=rows)
    return pd.DataFrame(
        {
            "age": np.where(size + random.normal(0, 0.4, rows) > 0, "adult", "young"),
            "length": (60 + 8 * size + random.normal(0, 2, rows)).round(1),
            "grams": np.exp(7 + 0.3 * size + random.normal(0, 0.08, rows)).astype(int),
            "fee": np.where(size > 0.4, random.lognormal(2, 1, rows).round(2), 0),
            "caught": pd.Timestamp("2023-05-01") + pd.to_timedelta(np.arange(rows), "h"),
        }
    )


def save(name, frame, **how):
    frame.to_csv(name, index=False, **how)


def cells(name, **how):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return [*csv.reader(file, **how)]
