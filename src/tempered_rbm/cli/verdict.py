"""A run's result in a few plain lines, with which `train`, `info` and the report open."""

from ..runs.advice import grouping_note
from ..runs.rounds import last_judged, last_kept, last_trained
from ..runs.run import Run
from .output import Lines


def verdict(run: Run) -> Lines:
    return {
        "Likelihood": _likelihood(run),
        "Samples": [_samples(run)],
        "Advice": run.advice,
        "Columns": [grouping_note(run.grouped)] if run.grouped else [],
    }


def held_out_scores(run: Run) -> tuple[float | None, float | None]:
    """Return the held-out rows' mean log-likelihood under the model and under independent units."""
    if not run.validation:
        return None, None
    if run.rounds:
        return last_judged(run.rounds).score, run.rounds[0].score
    best = next(each for each in run.validation if each.update == run.best_update)
    return best.log_likelihood, run._check.held_out_independent if run._check else None


def samples_match(run: Run) -> bool | None:
    """Return whether the model's samples match its data, or None if that is not known."""
    return not run._check.mismatches if run._check and run._check.conclusive else None


def is_independent(run: Run) -> bool:
    return bool(run.rounds) and last_kept(run.rounds) == 0


def _likelihood(run: Run) -> list[str]:
    score, independent = held_out_scores(run)
    rows, so_far = "held-out" if run.validation else "training", "" if run.finished else " so far"
    if is_independent(run):
        return [
            f"{run.rounds[0].score:.2f} nats a {rows} row, which is that of independent units.",
            f"No model has clearly beaten them{so_far}, so the columns are taken as unrelated.",
        ]
    if run.rounds and not run.validation:
        score, independent = run.rounds[last_kept(run.rounds)].score, run.rounds[0].score
    if score is not None:
        line = f"{score:.2f} nats a {rows} row{so_far}"
        if independent is not None:
            line += f", against {independent:.2f} for independent units"
        line += ". Higher is better."
    elif run._check:
        side = "above" if run._check.gain >= 0 else "below"
        line = f"{abs(run._check.gain):.2f} nats a training row {side} independent units."
    else:
        return ["Not measured. The command evaluate scores the model on rows of your choice."]
    if not run.validation:
        return [line, "No held-out rows were scored, so new rows may score lower."]
    if run.rounds and last_trained(run.rounds).move == "all_rows":
        return [line, "That was measured before a last round trained on those rows too."]
    return [line]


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
