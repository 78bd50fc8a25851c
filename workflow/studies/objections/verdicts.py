"""The verdicts of the study `objections`: how they are reached, and how tables show them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from workflow.present.effects import Effect, mean_effect
from workflow.studies.paper.claims import criterion_of, load_rules, widened_level
from workflow.studies.paper.criteria import REPLICATED

RULES = yaml.safe_load(Path(__file__).with_name("rules.yaml").read_text("utf-8"))


@dataclass(frozen=True)
class Verdict:
    claim: str
    effect: Effect
    unit: str
    verdict: str
    note: str = ""

    def __str__(self) -> str:
        return f"{self.effect.with_unit(self.unit)}, {self.verdict}"


def judge(claim: str, ptee: pd.DataFrame, pt: pd.DataFrame, comparisons: int = 1) -> Verdict:
    """One of the paper's claims by its own rule, on runs that were scored exactly.

    The verdict allows for the number of `comparisons`, and the interval that is shown does not.
    """
    rules = load_rules()
    rule, criterion = rules["claims"][claim], criterion_of(rules, claim)
    of, against = (runs.set_index("seed")[rule["measure"]] for runs in (ptee, pt))
    if rule["measure"] == "swap_probability":  # each chain is a part of the claim
        parts = [gain for _, gain in (100 * (numbers_in(of) - numbers_in(against))).items()]
    else:
        parts = [of - against]
    widened = [mean_effect(part, widened_level(rules, comparisons)) for part in parts]
    deciding, note = criterion.deciding(widened, rule.get("needs", 1)), ""
    if len(parts) > 1:
        holding = sum(criterion.judge(effect) == REPLICATED for effect in widened)
        note = f"Holds for {holding} of {len(parts)} chains; needs {rule['needs']}."
    effect = mean_effect(parts[deciding], rules["level"])
    return Verdict(claim, effect, rule["unit"], criterion.judge(widened[deciding]), note)


def numbers_in(cells: pd.Series) -> pd.DataFrame:
    """A column for each of the numbers that every cell lists."""
    return cells.str.split(expand=True).astype(float)


def verdict_columns(verdicts: Iterable[Verdict]) -> dict[str, Any]:
    """The verdicts as cells of one CSV row."""
    columns: dict[str, Any] = {}
    for each in verdicts:
        columns |= each.effect.columns(each.claim)
        columns |= {f"{each.claim}_verdict": each.verdict, f"{each.claim}_note": each.note}
    return columns
