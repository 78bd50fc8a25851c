"""The toy trainer's runs, judged by the rules of `rules.yaml`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from workflow.present.effects import Effect, mean_effect
from workflow.results.summaries import Results, require
from workflow.studies.objections.rules import objection_rules
from workflow.studies.paper.claims import criterion_of, load_rules
from workflow.studies.paper.criteria import REPLICATED, Criterion


@dataclass(frozen=True)
class Verdict:
    claim: str
    effect: Effect
    unit: str
    verdict: str
    note: str = ""


def numbers_in(cells: pd.Series) -> pd.DataFrame:
    """A column for each of the numbers that every cell lists."""
    return cells.str.split(expand=True).astype(float)


def trial(results: Results, name: str, sampler: str) -> pd.DataFrame:
    """The runs of one sampler, by seed, with a column for their learning rate."""
    rows = results.measured["trials"]
    rows = require(rows[(rows["trial"] == name) & (rows["sampler"] == sampler)])
    rates = [json.loads(settings)["learning_rate"] for settings in rows["settings"]]
    return rows.assign(learning_rate=rates).set_index("seed")


def seeds_text(rows: pd.DataFrame) -> str:
    return f"seeds {rows.index.min()} to {rows.index.max()}"


def judge(results: Results, name: str, claim: str) -> Verdict:
    """One of the paper's claims about PTEE against PT, by its own rule, on a trial's runs."""
    rules = load_rules()
    rule, criterion = rules["claims"][claim], criterion_of(rules, claim)
    ptee, pt = (trial(results, name, sampler)[rule["measure"]] for sampler in ("PTEE", "PT"))
    if rule["measure"] != "swap_probability":
        effect = mean_effect(ptee - pt, rules["level"])
        return Verdict(claim, effect, rule["unit"], criterion.judge(effect))
    gains = 100 * (numbers_in(ptee) - numbers_in(pt))
    effects = [mean_effect(gains[chain], rules["level"]) for chain in gains]
    effect = effects[criterion.deciding(effects, rule["needs"])]
    holding = sum(criterion.judge(each) == REPLICATED for each in effects)
    note = f"Holds for {holding} of {len(effects)} chains; needs {rule['needs']}."
    return Verdict(claim, effect, rule["unit"], criterion.judge(effect), note)


def sweeps(results: Results) -> dict[tuple[str, str], dict[str, Verdict]]:
    """C1 and C2, by the ladder and by whether the sweep is "exact" or has its "energies kept"."""
    rule = objection_rules()["kept_energies"]
    return {
        (ladder, sweep): {
            claim: judge(results, f"{sweep}, {ladder} ladder", claim) for claim in rule["claims"]
        }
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
    return rows[rows["learning_rate"] == best]


def floors(results: Results) -> dict[str, dict[str, Verdict]]:
    """The remark on Kou, Zhou & Wong's sampler, by data set."""
    shared, rules = load_rules(), objection_rules()["floors"]

    def judged(name: str, values: pd.Series, rule: Mapping) -> Verdict:
        effect = mean_effect(values, shared["level"])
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
        found[dataset] = {name: judged(name, values[name], rule) for name, rule in rules.items()}
    return found


def bias(results: Results) -> pd.DataFrame:
    """Each sampler's distances from the model, over tiny models or over seeds on a trained one."""
    rows = require(results.measured["sampler_bias"])
    groups = rows.groupby(["method", "steps", "sampler"], sort=False, dropna=False)["distance"]
    return groups.agg(["median", "min", "max", "count"]).reset_index()
