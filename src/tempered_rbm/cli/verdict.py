"""A run's result in a few plain lines, with which `train`, `info` and the report open."""

from typing import NamedTuple

from ..runs.advice import grouping_note
from ..runs.rounds import last_judged, last_kept, last_trained
from ..runs.run import Run


class HeldOut(NamedTuple):
    """Mean log-likelihoods of rows that had not been trained on, in nats."""

    model: float
    independent: float | None


def verdict(run: Run) -> list[tuple[str, str]]:
    """Each line with its label."""
    lines = {"Likelihood": _likelihood(run), "Samples": [_samples(run)], "Advice": run.advice}
    lines["Columns"] = [grouping_note(run.grouped)] if run.grouped else []
    return [
        ("" if index else label, sentence)
        for label, sentences in lines.items()
        for index, sentence in enumerate(sentences)
    ]


def held_out(run: Run) -> HeldOut | None:
    if not run.validation:
        return None
    if run.rounds:
        return HeldOut(last_judged(run.rounds).score, run.rounds[0].score)
    best = next(each for each in run.validation if each.update == run.best_update)
    return HeldOut(best.log_likelihood, run._check.held_out_independent if run._check else None)


def samples_match(run: Run) -> bool | None:
    """None if that is not known."""
    return not run._check.mismatches if run._check and run._check.conclusive else None


def is_independent(run: Run) -> bool:
    return bool(run.rounds) and last_kept(run.rounds) == 0


def _likelihood(run: Run) -> list[str]:
    scores, so_far = held_out(run), "" if run.finished else " so far"
    if is_independent(run):
        rows = "held-out" if scores else "training"
        return [
            f"{run.rounds[0].score:.2f} nats a {rows} row, which is that of independent units.",
            f"No model has clearly beaten them{so_far}, so the columns are taken as unrelated.",
        ]
    if scores:
        line = f"{scores.model:.2f} nats a held-out row{so_far}"
        if scores.independent is not None:
            line += f", against {scores.independent:.2f} for independent units"
        lines = [f"{line}. Higher is better."]
        if run.rounds and last_trained(run.rounds).move == "all_rows":
            lines.append("That was measured before a last round trained on those rows too.")
        return lines
    if run.rounds:
        score = run.rounds[last_kept(run.rounds)].score
        line = (
            f"{score:.2f} nats a training row{so_far}, against {run.rounds[0].score:.2f} for "
            "independent units."
        )
    elif run._check:
        side = "above" if run._check.gain >= 0 else "below"
        line = f"{abs(run._check.gain):.2f} nats a training row {side} independent units."
    else:
        return ["Not measured. The command evaluate scores the model on rows of your choice."]
    return [line, "No held-out rows were scored, so new rows may score lower."]


def _samples(run: Run) -> str:
    if not run._check:
        why = "" if run.finished else " yet, since training has not finished"
        return f"They have not been compared with the data{why}."
    if (match := samples_match(run)) is None:
        return "The check could not tell whether they match the data."
    if not match:
        return "They do not match the data."
    if not run._check.statistics:
        return "They match the data in the shares of its clusters. Nothing else was compared."
    pairs = any(each.name == "correlation" for each in run._check.statistics)
    return (
        f"They match the data in column frequencies, {'pair correlations, ' * pairs}ones in a row "
        "and cluster shares."
    )
