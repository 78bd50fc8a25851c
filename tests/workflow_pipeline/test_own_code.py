"""Samplers and pairing rules in a user's own file, as a study plans and trains them."""

import numpy as np
import pytest

from tempered_rbm import plain, train
from workflow.errors import StudyError
from workflow.plan.plan import Plan
from workflow.plan.samplers import make_sampler, train_with
from workflow.plan.study import load

MINE = """
from dataclasses import dataclass
from tempered_rbm import plain

@dataclass(frozen=True)
class Mine(plain.PCD):
    chance: float = 0.01
    learning_rate: float = 1.0

    def __post_init__(self):
        assert self.chance <= 1, "chance is a probability"

def upwards(sweep):
    yield 0, 1

def plain_function(sweep):
    return []
"""


def plan_of(folder, *variants, code=MINE):
    (folder / "mine.py").write_text(code)
    (folder / "study.yaml").write_text(
        f"""
        datasets: {{toy: {{kind: toy, flip: 0.1}}}}
        experiments:
          e:
            settings: {{dataset: toy, hidden: 2, updates: 20, batch_size: 2, learning_rate: 0.1}}
            variants: [{", ".join(f"{{{variant}}}" for variant in variants)}]
            seeds: [0]
        """
    )
    return Plan(load(str(folder / "study.yaml")))


def test_ids_name_the_class_the_rule_and_the_grid_but_no_path(tmp_path):
    plan = plan_of(
        tmp_path,
        "sampler: pt",
        "sampler: pt, pairing: 'mine.py:upwards'",
        "sampler: ptee, grid: {pairing: [all_pairs, 'mine.py:upwards']}",
        "sampler: 'mine.py:Mine', grid: {chance: [0.1, 0.2]}",
    )
    assert {name: bool(run.point.own_code) for name, run in plan.runs.items()} == {
        "e.pt10.s0": False,
        "e.pt10-upwards.s0": True,
        "e.ptee10-pairingall_pairs.s0": False,
        "e.ptee10-pairingupwards.s0": True,
        "e.mine-chance0.1.s0": True,
        "e.mine-chance0.2.s0": True,
    }
    assert str(tmp_path) not in repr(plan.runs)


def test_an_option_may_have_the_name_of_a_setting(tmp_path):
    variant = "sampler: 'mine.py:Mine', options: {learning_rate: 5, chance: 0.3}, steps: 2"
    (run,) = plan_of(tmp_path, variant).runs.values()
    sampler = make_sampler(run.point.settings, tmp_path)
    assert (sampler.learning_rate, sampler.chance, sampler.steps) == (5, 0.3, 2)
    assert train_with(run.point.settings, np.eye(3), tmp_path).settings.learning_rate == 0.1


def test_a_sampler_may_be_named_by_its_module(tmp_path):
    (run,) = plan_of(tmp_path, "sampler: 'tempered_rbm.plain:PT', chains: 3").runs.values()
    sizes = {"hidden": 2, "updates": 20, "batch_size": 2, "learning_rate": 0.1}
    expected = train(np.eye(3), plain.PT(3), check=False, **sizes)
    assert train_with(run.point.settings, np.eye(3), tmp_path).digest == expected.digest


@pytest.mark.parametrize(
    ("variant", "message"),
    [
        ("sampler: 'min.py:Mine'", "the file 'min.py' does not exist"),
        ("sampler: '/home/mine.py:Mine'", "must be relative to the study file"),
        ("sampler: 'mine.py:Mien'", "'Mien'; did you mean 'Mine'"),
        ("sampler: mine.py", "unknown sampler 'mine.py'.*FILE.py:CLASS"),
        ("sampler: 'mine.py:upwards'", "not a subclass of tempered_rbm.Sampler"),
        ("sampler: 'no.such:Mine'", "cannot load 'no.such': ModuleNotFoundError"),
        ("sampler: 'mine.py:Mine', options: {chanse: 1}", "'chanse'; did you mean 'chance'"),
        ("sampler: 'mine.py:Mine', grid: {chanse: [1]}", "'chanse'; did you mean 'chance'"),
        ("sampler: 'mine.py:Mine', options: {chance: 2}", "Mine': chance is a probability"),
        ("sampler: pt, pairing: 'mine.py:upward'", "'upward'; did you mean 'upwards'"),
        ("sampler: pt, pairing: 'mine.py:plain_function'", "function that yields pairs"),
    ],
)
def test_a_wrong_file_name_or_option_is_refused_while_planning(tmp_path, variant, message):
    with pytest.raises(StudyError, match=f"study.yaml: experiments/e: .*{message}"):
        plan_of(tmp_path, variant)


@pytest.mark.parametrize(
    ("code", "message"), [("\n1 / 0", "line 2: ZeroDivisionError"), ("def", "SyntaxError")]
)
def test_a_file_that_does_not_run_is_named(tmp_path, code, message):
    with pytest.raises(StudyError, match=f"cannot load 'mine.py'.*{message}"):
        plan_of(tmp_path, "sampler: 'mine.py:Mine'", code=code)


@pytest.mark.parametrize(
    ("file", "text", "noticed"),
    [
        ("helper.py", "f = 2", True),
        ("lib/inner/b.py", "f = 2", True),
        ("lib/__init__.py", "f = 2", True),
        ("no_init/c.py", "f = 2", True),
        ("helper.py", '"""Reworded."""\nf = 1  # one', False),
        ("unused/d.py", "f = 2", False),
    ],
)
def test_the_digest_follows_the_code_beside_a_users_file(file, text, noticed, tmp_path):
    def digest(folder, edit):
        names = "helper.py", "lib/__init__.py", "lib/inner/b.py", "no_init/c.py", "unused/d.py"
        for name, content in (
            dict.fromkeys(names, "f = 1") | {"unfinished.py": "def"} | edit
        ).items():
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_text(content)
        plan = plan_of(tmp_path / folder, "sampler: 'mine.py:Mine'", code=f"import no_init\n{MINE}")
        return plan.points["e"][0].own_code

    assert (digest("first", {}) != digest("second", {file: text})) == noticed
