"""Filled cells and samples of tables with numbers and words, beside scikit-learn's imputers.

It trains its own runs by the public functions, so that the bins come from training rows alone.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer

from tempered_rbm import impute, read_table, sample, train
from workflow.datasets import fetch
from workflow.plan.measurements import Given, Needs

KEYS = {
    "tables": {"type": "object"},  # by name, a `path` and, for an address, its `sha256`
    "seeds": {"type": "array", "items": {"$ref": "#/$defs/whole"}},
    "neighbours": {"$ref": "#/$defs/counts"},
}
REQUIRED = tuple(KEYS)
TEST_SHARE, HIDDEN_SHARE, SAMPLES = 0.25, 0.2, 5000


class Quiz:
    """Rows with a fifth of their known cells hidden, and the rows from which to learn them."""

    def __init__(self, table: pd.DataFrame, numbers: list[str], seed: int) -> None:
        random = np.random.default_rng(seed)
        shuffled, cut = table.iloc[random.permutation(len(table))], int(TEST_SHARE * len(table))
        self.answers, self.training, self.numbers = shuffled[:cut], shuffled[cut:], numbers
        self.words = [name for name in table if name not in numbers]
        self.asked = self.answers.notna() & (random.random(self.answers.shape) < HIDDEN_SHARE)
        self.rows = self.answers.mask(self.asked)

    def marks(self, filled: pd.DataFrame) -> dict[str, float]:
        """Each column's root mean square error in standard deviations, averaged, and the hits."""
        errors = (filled[self.numbers] - self.answers[self.numbers])[self.asked]
        relative = (errors**2).mean() ** 0.5 / self.training[self.numbers].std()
        hits = (filled[self.words] == self.answers[self.words]).to_numpy()
        asked = self.asked[self.words].to_numpy()
        return {"number_error": relative.mean(), "word_accuracy": hits[asked].mean()}

    def filled_by(self, imputer: Any, one_hot: bool) -> pd.DataFrame:
        """It gets standardised numbers, and a word as a column for each level or as a number."""
        table, known = pd.concat([self.training, self.rows]), self.training[self.numbers]
        parts = {name: (table[[name]] - known[name].mean()) / known[name].std() for name in known}
        words = {name: table[name].astype("category").cat for name in self.words}
        for name, word in words.items():
            part = pd.get_dummies(table[name]) if one_hot else word.codes.to_frame(name)
            parts[name] = part.astype(float).mask(table[name].isna())
        coded = pd.concat(parts, axis=1)
        coded[:] = imputer.fit_transform(coded.to_numpy())
        filled = {n: coded[n, n] * known[n].std() + known[n].mean() for n in self.numbers}
        for name, word in words.items():
            cells, last = coded[name].to_numpy(), len(word.categories) - 1
            codes = cells.argmax(axis=1) if one_hot else cells[:, 0].round().clip(0, last)
            filled[name] = word.categories[codes.astype(int)]
        return pd.DataFrame(filled, table.index).loc[self.rows.index]


def needs(options: dict[str, Any]) -> Needs:
    return Needs(reads_tables=True, seconds=20 * len(options["tables"]) * len(options["seeds"]))


def measure(options: dict[str, Any], given: Given) -> Iterator[dict[str, Any]]:
    for name, source in options["tables"].items():
        table = read_table(_obtained(source, given.study_folder))
        numbers = [each for each in table.select_dtypes("number") if table[each].nunique() > 12]
        for seed in options["seeds"]:
            about, quiz = {"dataset": name, "seed": seed}, Quiz(table, numbers, seed)
            with warnings.catch_warnings(action="ignore"):
                for model, ways in _rivals(options, seed).items():
                    yield about | {"model": model} | _best_marks(quiz, ways, seed)
                run = train(quiz.training, seed=seed)
                marks = quiz.marks(impute(run, quiz.rows))
                drawn = sample(run, "auto", SAMPLES, seed)
            yield about | {"model": "auto"} | marks | _of_samples(quiz, drawn)


def _obtained(source: dict[str, str], folder: Path) -> Path:
    if fetch.is_address(source["path"]):
        return fetch.obtain(source["path"], source["sha256"])
    return folder / source["path"]


def _rivals(options: dict[str, Any], seed: int) -> dict[str, list[tuple[Any, bool]]]:
    """The ways to run each: its imputer, and whether that gets the words one-hot."""
    trees = HistGradientBoostingRegressor(max_iter=50, max_depth=3, min_samples_leaf=10)
    boosted = IterativeImputer(trees, max_iter=3, skip_complete=True, random_state=seed)
    neighbours = [KNNImputer(n_neighbors=count) for count in options["neighbours"]]
    return {
        "nearest neighbours": [(imputer, True) for imputer in neighbours],
        "boosted trees": [(boosted, False), (boosted, True)],
    }


def _best_marks(quiz: Quiz, ways: list[tuple[Any, bool]], seed: int) -> dict[str, float]:
    """A quiz among the training rows chooses one way for the numbers, and one for the words."""
    trial = Quiz(quiz.training, quiz.numbers, seed)
    tried = pd.DataFrame([trial.marks(trial.filled_by(*way)) for way in ways])
    chosen = {
        "number_error": tried["number_error"].idxmin(),
        "word_accuracy": tried["word_accuracy"].idxmax(),
    }
    marks = {at: quiz.marks(quiz.filled_by(*ways[at])) for at in {*chosen.values()}}
    return {name: marks[at][name] for name, at in chosen.items()}


def _of_samples(quiz: Quiz, drawn: pd.DataFrame) -> dict[str, float]:
    """The worst rank correlation beyond two standard errors, and the shares of copied rows."""
    ours, theirs = (rows[quiz.numbers].corr("spearman") for rows in (drawn, quiz.training))
    noise = 2 * (1 - theirs**2) * np.sqrt(1 / len(drawn) + 1 / len(quiz.training))
    known = {*quiz.training.dropna().itertuples(index=False, name=None)}

    def copies(rows: pd.DataFrame) -> float:
        return float(np.mean([row in known for row in rows.itertuples(index=False, name=None)]))

    return {
        "correlation_error": max(0.0, ((ours - theirs).abs() - noise).max(axis=None)),
        "copies": copies(drawn),
        "held_out_copies": copies(quiz.answers),
    }
