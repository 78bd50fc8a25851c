"""Verdicts of the study `objections`, as columns of a CSV and as cells for a reader."""

from collections.abc import Iterable

from workflow.studies.objections.trials import Verdict


def verdict_text(judged: Verdict) -> str:
    return f"{judged.effect.with_unit(judged.unit)}, {judged.verdict}"


def verdict_cells(verdicts: Iterable[Verdict]) -> dict[str, str]:
    return {each.claim: verdict_text(each) for each in verdicts}


def verdict_columns(verdicts: Iterable[Verdict]) -> dict[str, object]:
    return {
        f"{each.claim}_{column}": value
        for each in verdicts
        for column, value in {
            "effect": each.effect.value,
            "low": each.effect.low,
            "high": each.effect.high,
            "seeds": each.effect.count,
            "verdict": each.verdict,
            "note": each.note,
        }.items()
    }
