"""The toy trainer's runs, judged by the rules of `rules.yaml`."""

import json

import pandas as pd

from workflow.present.effects import mean_effect
from workflow.results.summaries import Results, require
from workflow.studies.objections.verdicts import RULES, Verdict, judge
from workflow.studies.paper.claims import load_rules
from workflow.studies.paper.criteria import REPLICATED, Criterion


def trial(results: Results, name: str, sampler: str) -> pd.DataFrame:
    """The runs of one sampler in a trial, with a column for their learning rate."""
    rows = results.measured["trials"]
    rows = require(rows[(rows["trial"] == name) & (rows["sampler"] == sampler)])
    rates = [json.loads(settings)["learning_rate"] for settings in rows["settings"]]
    return rows.assign(learning_rate=rates)


def seeds_text(rows: pd.DataFrame) -> str:
    return f"seeds {rows['seed'].min()} to {rows['seed'].max()}"


def judge_trial(results: Results, name: str, claims: list[str]) -> dict[str, Verdict]:
    """Some of the paper's claims about PTEE against PT, on the runs of one trial."""
    ptee, pt = (trial(results, name, sampler) for sampler in ("PTEE", "PT"))
    return {claim: judge(claim, ptee, pt) for claim in claims}


def sweeps(results: Results) -> dict[tuple[str, str], dict[str, Verdict]]:
    """C1 and C2, by the ladder and by whether the sweep is "exact" or has its "energies kept"."""
    rule = RULES["kept_energies"]
    return {
        (ladder, sweep): judge_trial(results, f"{sweep}, {ladder} ladder", rule["claims"])
        for ladder in rule["ladders"]
        for sweep in ("exact", "energies kept")
    }


def kept_energies_suffice(results: Results, claim: str) -> dict[str, bool]:
    """By ladder: whether the claim holds with the energies kept, and only then."""
    holds = {key: own[claim].verdict == REPLICATED for key, own in sweeps(results).items()}
    return {
        ladder: holds[ladder, "energies kept"] and not holds[ladder, "exact"] for ladder, _ in holds
    }


def at_best_rate(results: Results, dataset: str, sampler: str) -> pd.DataFrame:
    rows = trial(results, "floors", sampler)
    rows = require(rows[rows["dataset"] == dataset])
    best = rows.groupby("learning_rate")["log_likelihood"].mean().idxmax()
    return rows[rows["learning_rate"] == best].set_index("seed")


def floors(results: Results) -> dict[str, dict[str, Verdict]]:
    """The verdicts on the paper's remark about Kou, Zhou & Wong's sampler, by data set."""
    shared = load_rules()

    def judged(name: str, values: pd.Series) -> Verdict:
        rule, effect = RULES["floors"][name], mean_effect(values, shared["level"])
        criterion = Criterion("greater", rule["smallest"], shared["fewest_seeds"])
        return Verdict(name, effect, rule["unit"], criterion.judge(effect))

    found = {}
    for dataset in trial(results, "floors", "Kou")["dataset"].unique():
        kou, plain, pt = (
            at_best_rate(results, dataset, each) for each in ("Kou", "Kou without floors", "PT")
        )
        values = {
            "K1": 100 * (1 - kou["draws_accepted"]),
            "K2": plain["log_likelihood"] - kou["log_likelihood"],
            "K3": pt["log_likelihood"] - kou["log_likelihood"],
        }
        found[dataset] = {name: judged(name, values[name]) for name in values}
    return found


def bias(results: Results) -> pd.DataFrame:
    """Each sampler's distances from the model, over tiny models or over seeds on a trained one."""
    rows = require(results.measured["sampler_bias"])
    groups = rows.groupby(["method", "steps", "sampler"], sort=False, dropna=False)["distance"]
    return groups.agg(["median", "min", "max", "count"]).reset_index()
