"""The verdict on each claim, with every part of the compound ones."""

from dataclasses import astuple

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results
from workflow.studies.paper.claims import Claim, judge_claims


def _part_columns(claim: Claim) -> dict[str, object]:
    """A compound claim's parts side by side, so that the CSV keeps one row a claim."""
    columns: dict[str, object] = {}
    for at, part in enumerate(claim.parts if len(claim.parts) > 1 else [], start=1):
        value, low, high, count = astuple(part.effect)
        own = {"effect": value, "low": low, "high": high, "count": count, "verdict": part.verdict}
        columns |= {f"part{at}": part.name} | {f"part{at}_{key}": own[key] for key in own}
    return columns


def tabulate(results: Results) -> Tabulation:
    claims = judge_claims(results)
    rows = pd.DataFrame(
        {
            "claim": name,
            "statement": claim.statement,
            "measured": claim.measured,
            "deciding_part": claim.deciding.name,
            "effect": claim.deciding.effect.value,
            "low": claim.deciding.effect.low,
            "high": claim.deciding.effect.high,
            "unit": claim.unit,
            "count": claim.deciding.effect.count,
            "needed": claim.needed,
            "verdict": claim.verdict,
            "note": claim.note,
        }
        | _part_columns(claim)
        for name, claim in claims.items()
    )
    verdicts = pd.DataFrame(
        {
            "Claim": f"{name}: {claim.statement}",
            "Measured": claim.measured,
            "Effect [95% interval]": claim.found,
            "n": claim.deciding.effect.count,
            "Needed": claim.needed,
            "Verdict": claim.verdict,
            "Note": claim.note,
        }
        for name, claim in claims.items()
    )
    parts = pd.DataFrame(
        {
            "Claim": name,
            "Part": part.name,
            "Effect [95% interval]": part.effect.with_unit(claim.unit),
            "n": part.effect.count,
            "Verdict": part.verdict,
        }
        for name, claim in claims.items()
        if len(claim.parts) > 1
        for part in claim.parts
    )
    return Tabulation(rows, [verdicts, "The parts of the compound claims:", parts])
