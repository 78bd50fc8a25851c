"""Judge every claim of `claims.yaml`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import yaml

from workflow.present.effects import Effect
from workflow.results.summaries import Results
from workflow.studies.paper.criteria import INCONCLUSIVE, NOT_REPLICATED, REPLICATED, Criterion
from workflow.studies.paper.measures import MEASURES
from workflow.studies.paper.readings import Reading, readings

RULES = Path(__file__).with_suffix(".yaml")
KEYS = {"statement", "measured", "measure", "unit", "test", "smallest", "parts"}
OPTIONAL_KEYS = {"target", "needs", "check_readings", "case", "also"}


@dataclass(frozen=True)
class Part:
    name: str
    effect: Effect
    verdict: str


@dataclass(frozen=True)
class Claim:
    statement: str
    measured: str
    unit: str
    rule: Criterion
    parts: list[Part]
    deciding: Part
    verdict: str
    note: str = ""
    # Where the answer depends on the conditions: the claim as judged under each, by its name.
    cases: Mapping[str, "Claim"] = field(default_factory=dict)
    after_the_fact: bool = False  # the comparison was chosen with its result in view

    @property
    def found(self) -> str:
        """The effect that decides the claim, with the name of its part if there are several."""
        text = self.deciding.effect.with_unit(self.unit)
        return f"{text} ({self.deciding.name})" if len(self.parts) > 1 else text

    @property
    def needed(self) -> str:
        rule = self.rule
        bound = "at least" if rule.test == "greater" else f"within {rule.target:g} ±"
        unit = self.unit.removesuffix("s") if rule.smallest == 1 else self.unit
        return f"{bound} {rule.smallest:g} {unit}".strip().replace(" %", "%")


@cache
def load_rules(path: Path = RULES) -> dict:
    rules = yaml.safe_load(path.read_text("utf-8"))
    for name, claim in rules["claims"].items():
        if wrong := (claim.keys() - OPTIONAL_KEYS) ^ KEYS:
            raise ValueError(f"{path}: {name} lacks or mistypes {', '.join(sorted(wrong))}")
        if claim["test"] not in ("greater", "equivalent") or claim["measure"] not in MEASURES:
            raise ValueError(f"{path}: {name} has an unknown test or measure")
        if claim.get("needs", 1) > len(claim["parts"]):
            raise ValueError(f"{path}: {name} needs more parts than it has")
    return rules


def criterion_of(rules: Mapping, name: str) -> Criterion:
    claim = rules["claims"][name]
    return Criterion(
        claim["test"], claim["smallest"], rules["fewest_seeds"], claim.get("target", 0.0)
    )


def widened_level(rules: Mapping, comparisons: int) -> float:
    """The confidence level by Bonferroni's rule, as one of many comparisons may win by chance."""
    return 1 - (1 - rules["level"]) / max(comparisons, 1)


def reading_verdicts(rules: Mapping, name: str, found: list[Reading]) -> dict[str, str]:
    """A claim's verdict under each reading, with intervals widened for the number of readings."""
    rule, measure = criterion_of(rules, name), rules["claims"][name]["measure"]
    level = widened_level(rules, len(found))
    return {reading.name: rule.judge(reading.effect(measure, level)) for reading in found}


def judge_claims(results: Results, names: Sequence[str] = ()) -> dict[str, Claim]:
    """The verdicts on the claims with these names, or on all of them."""
    rules = load_rules()
    names = names or rules["claims"]
    needs_readings = any(rules["claims"][name].get("check_readings") for name in names)
    found = readings(results) if needs_readings else []
    return {name: _judge(results, rules, name, found) for name in names}


def _judge(results: Results, rules: Mapping, name: str, found: list[Reading]) -> Claim:
    stated = rules["claims"][name]
    claim = _by_parts(results, rules, name, stated)
    if "also" in stated:
        cases = {stated["case"]: claim}
        for also in stated["also"]:
            other = _by_parts(results, rules, name, stated | also)
            cases[also["case"]] = replace(other, after_the_fact=True)
        return replace(claim, cases=cases)
    if stated.get("check_readings") and claim.verdict == NOT_REPLICATED:
        return _after_readings(claim, rules, name, found)
    return claim


def _by_parts(results: Results, rules: Mapping, name: str, claim: Mapping) -> Claim:
    rule, measure = criterion_of(rules, name), MEASURES[claim["measure"]]
    effects = [measure(results, part, rules["level"]) for part in claim["parts"]]
    parts = [
        Part(_part_name(part, claim["parts"]), effect, rule.judge(effect))
        for part, effect in zip(claim["parts"], effects, strict=True)
    ]
    needs = claim.get("needs", len(parts))
    deciding, note = parts[rule.deciding(effects, needs)], ""
    if deciding.effect.count < rule.fewest_seeds:
        note = f"Fewer than {rule.fewest_seeds} seeds or repeats."
    elif len(parts) > 1:
        holding = sum(part.verdict == REPLICATED for part in parts)
        note = f"Holds in {holding} of {len(parts)} parts; needs {needs}."
    words = claim["statement"], claim["measured"], claim["unit"]
    return Claim(*words, rule, parts, deciding, deciding.verdict, note)


def _after_readings(claim: Claim, rules: Mapping, name: str, found: list[Reading]) -> Claim:
    """A claim that fails under our reading, made inconclusive if it holds under another."""
    measure = rules["claims"][name]["measure"]
    if min((each.effect(measure).count for each in found), default=0) < rules["fewest_seeds"]:
        note = "Fails under our reading; the other readings have too few runs."
        return replace(claim, verdict=INCONCLUSIVE, note=note)
    verdicts = reading_verdicts(rules, name, found)
    wins = [reading for reading in found if verdicts[reading.name] == REPLICATED]
    tried = f"{len(found)} readings and variants"
    if not wins:
        return replace(claim, note=f"None of {tried} replicates it.")
    note = f"Fails under our reading, but holds under {len(wins)} of {tried}."
    cases = {"as we read the paper": claim}
    for win in wins:
        part = Part(claim.deciding.name, win.effect(measure), REPLICATED)
        won = replace(claim, parts=[part], deciding=part, verdict=REPLICATED)
        cases[f'under the {win.kind} "{win.name}"'] = won
    return replace(claim, verdict=INCONCLUSIVE, note=note, cases=cases)


def _part_name(part: Mapping, parts: list[Mapping]) -> str:
    if "chain" in part:
        return f"chain {part['chain']}"
    if "series" in part:
        return part["series"]
    if len({other["dataset"] for other in parts}) > 1:
        return part["dataset"]
    return " vs ".join(part[side] for side in ("of", "against") if side in part)
