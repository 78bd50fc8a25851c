"""The verdict on each claim, with every part and every case of those that have several."""

from dataclasses import replace

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results
from workflow.studies.paper.claims import Claim, Part, judge_claims


def _listed_parts(claim: Claim) -> list[Part]:
    """The parts of all of a claim's cases, or none if its one row already says everything."""
    if not claim.cases:
        return claim.parts if len(claim.parts) > 1 else []
    return [
        replace(part, name=f"{part.name}, {name}" + " †" * case.after_the_fact)
        for name, case in claim.cases.items()
        for part in case.parts
    ]


def _part_columns(claim: Claim) -> dict[str, object]:
    """A claim's parts side by side, so that the CSV keeps one row a claim."""
    columns: dict[str, object] = {}
    for at, part in enumerate(_listed_parts(claim), start=1):
        name = f"part{at}"
        columns |= {name: part.name, **part.effect.columns(name), f"{name}_verdict": part.verdict}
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
        for part in _listed_parts(claim)
    )
    heading = "The parts and cases of the claims that have several († is judged after the fact):"
    return Tabulation(rows, [verdicts, heading, parts])
