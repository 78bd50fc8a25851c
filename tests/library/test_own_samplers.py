"""A researcher's own sampler: trained, resumed, checked, and named when it fails."""

import sys
from dataclasses import dataclass

import numpy as np
import oracle
import pytest
from library.cases import assert_same_run
from library.support import binary_rows, flat, random_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import PCD, PTEE, Sampler, check_sampler, load_run, plain, sample, train
from tempered_rbm.cli import main
from tempered_rbm.estimator import TemperedRBM
from tempered_rbm.samplers import describe
from tempered_rbm.samplers.own import statistics_in

DATA = binary_rows(9, 6)
SMALL = {"hidden": 3, "updates": 60, "batch_size": 4, "learning_rate": 0.5}


@dataclass(frozen=True)
class Restarting(plain.PCD):
    """Biased, and with every kind of state: a scalar, an empty array and one of our own names."""

    chance: float = 0.05

    def start(self, model, count, rng):
        return super().start(model, count, rng) | {"rows": 0, "none": np.zeros((0, 2))}

    def step(self, model, state, batch, rng):
        h = np.where(rng.random((len(batch), 1)) < self.chance, 0, state["h"])
        v, h = plain.gibbs_step(model, np.asfortranarray(h), rng, 1 - state["rows"] % 2 / 100)
        return state | {"h": h, "rows": state["rows"] + 1}, v


@dataclass(frozen=True)
class Fixed(Sampler):
    def start(self, model, count, rng):
        return {}

    def step(self, model, state, batch, rng):
        return state, DATA[:4]


@pytest.mark.parametrize("centred", [False, True])
def test_its_rows_are_the_negative_phase(centred):
    settings = SMALL | {"updates": 1, "batch_size": 4, "weight_scale": 0.5}
    run = train(DATA[4:8], Fixed(), centred=centred, **settings)
    start, batch = run.snapshots[0].model, 1.0 * DATA[4:8]
    offsets = (batch.mean(axis=0), np.full(3, 0.5)) if centred else None
    direction = oracle.gradient(start, batch, 1.0 * DATA[:4], offsets=offsets)
    assert_allclose(flat(run.model), flat(oracle.ascend(start, direction, 0.5)), atol=1e-6)


@pytest.mark.parametrize("sampler", [Restarting(), plain.PTEE(4, 3), Fixed()], ids=repr)
def test_it_resumes_to_the_same_bits(sampler, tmp_path):
    for stop in 0, 17, 38:
        train(DATA, sampler, path=tmp_path / "run.h5", stop_after=stop, **SMALL)
    resumed = train(DATA, sampler, path=tmp_path / "run.h5", threads=2, **SMALL)
    assert_same_run(resumed, train(DATA, sampler, **SMALL))
    assert resumed.digest != train(DATA, sampler, **SMALL | {"seed": 1}).digest


@dataclass(frozen=True)
class Reporting(Restarting):
    def step(self, model, state, batch, rng):
        update = state["rows"]
        late = {"late": update} if update >= 50 else {}
        statistics = {"update": update, "odd": update if update % 2 else np.nan, "rows": True}
        return *super().step(model, state, batch, rng), statistics | late


def test_its_statistics_are_averaged_survive_a_resume_and_change_no_bit(tmp_path):
    path = tmp_path / "run.h5"
    for stop in 0, 17, 55, None:
        train(DATA, Reporting(), path=path, stop_after=stop, **SMALL)
    run, silent = load_run(path), train(DATA, Restarting(), **SMALL)
    assert statistics_in(run._state) == {"update": 29.5, "odd": 30, "rows": 1, "late": 54.5}
    assert (run.digest, statistics_in(silent._state)) == (silent.digest, {})


def test_a_run_that_continues_another_has_statistics_of_its_own():
    first = train(DATA, Reporting(), **SMALL)
    second = train(DATA, Reporting(), init=first, **SMALL)
    assert [statistics_in(run._state)["update"] for run in (first, second)] == [29.5, 89.5]


def test_its_file_opens_without_its_code_and_resumes_with_no_other(tmp_path, monkeypatch, capsys):
    path, module = tmp_path / "run.h5", tmp_path / "mine.py"
    source = (
        "from dataclasses import dataclass\nfrom tempered_rbm import plain\nHEAT = {}\n"
        "def move(*arguments): return plain.gibbs_step(*arguments, HEAT)\n"
        "@dataclass(frozen=True)\nclass Mine(plain.PCD):\n"
        "    def step(self, model, state, batch, rng):\n"
        "        v, h = move(model, state['h'], rng)\n        return {{'h': h}}, v\n"
    )
    monkeypatch.syspath_prepend(tmp_path)

    def mine(heat):
        module.write_text(source.format(heat))
        kind = __import__("mine").Mine
        del sys.modules["mine"]
        return kind

    train(DATA, mine("1")(steps=2), path=path, stop_after=20, **SMALL)
    saved = load_run(path)
    assert saved.sampler.name.startswith("custom:Mine:") and "mine" not in sys.modules
    assert main(["info", str(path)]) == 0 and "steps=2" in capsys.readouterr().out
    for other, message in [
        (saved.sampler, "only names the sampler"),
        (mine("1")(steps=3), "steps=2, not 3"),
        (mine("0.5")(steps=2), "sampler='custom:Mine"),
    ]:
        with pytest.raises(ValueError, match=message):
            train(DATA, other, path=path, **SMALL)
    assert train(DATA, mine("1")(steps=2), path=path, **SMALL).finished


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: ({}, DATA[:4, :5]), r"shape \(4, 5\), not .*\(4, 6\)"),
        (lambda: ({}, DATA[:8]), r"shape \(8, 6\)"),
        (lambda: ({}, DATA[:4] / 2), "only 0 and 1, not 0.5"),
        (lambda: ({}, np.full((4, 6), np.nan)), "not nan"),
        (lambda: DATA[:4], "must return the state and"),
        (lambda: (DATA[:4], {}), "dictionary of arrays"),
        (lambda: ({"a": None}, DATA[:4]), "array of numbers"),
        (lambda: ({"a/b": 1}, DATA[:4]), "without a /"),
        (lambda: ({}, DATA[:4], 0.5), "statistics must be a dictionary of numbers"),
        (lambda: ({}, DATA[:4], {"a": [1, 2]}), "must be one real number"),
        (lambda: ({}, DATA[:4], {"a": "high"}), r"statistics\['a'\] must be a number"),
    ],
)
def test_a_fault_names_the_sampler(result, message):
    class Faulty(Fixed):
        def step(self, *_):
            return result()

    with pytest.raises(ValueError, match=f"the sampler Faulty failed in step.*{message}"):
        train(DATA, Faulty(), **SMALL)


def test_overriding_the_step_of_a_compiled_sampler_is_not_ignored():
    class Half(PCD):
        def step(self, *_):
            pass

    with pytest.raises(ValueError, match=r"Half failed in start.*no start"):
        train(DATA, Half(), **SMALL)


def test_it_serves_sample_and_the_estimator():
    assert_array_equal(sample(random_model(6, 3), Fixed(), 4, burn_in=2), DATA[:4])
    whole, parts = (TemperedRBM(3, sampler=Restarting(), random_state=0) for _ in range(2))
    assert whole.fit(DATA).components_.shape == (3, 6)
    for _ in range(3):
        parts.partial_fit(np.tile(DATA, (2, 1))[:10])
    assert parts._progress.state["own/rows"] == 3


@pytest.mark.parametrize("rings", [1, 3])
def test_plain_tempering_is_the_oracle_s(rings):
    model, h = random_model(5, 4), 1.0 * binary_rows(42, 4).reshape(7, 6, 4)
    sampler = plain.PT(6) if rings == 1 else plain.PTEE(6, rings)
    state, rows = sampler.step(model, {"h": h}, None, np.random.default_rng(0))
    v, h = oracle.tempered_step(model, h, oracle.even_ladder(6), np.random.default_rng(0), rings)
    assert_array_equal(rows, v[:, 0])
    assert_array_equal(state["h"], h)


def test_plain_cd_starts_from_the_batch():
    model, rng = random_model(6, 4), np.random.default_rng(0)
    _, rows = plain.CD(2).step(model, {}, 1.0 * DATA, np.random.default_rng(0))
    h = oracle.bernoulli(oracle.hidden_probabilities(model, DATA), rng)
    assert_array_equal(rows, oracle.gibbs_step(model, oracle.gibbs_step(model, h, rng)[1], rng)[0])


def skipping(sweep):
    for hot in range(len(sweep.rings) - 1, 0, -1):
        yield hot, max(0, hot - 1 - int(2 * sweep.uniforms[hot]))


def only_downhill(sweep):
    if sweep.energies[1] < sweep.energies[0]:
        yield 0, 1


@pytest.mark.parametrize("sampler", [plain.PCD(1), PCD(1), PTEE(4, 3), skipping])
def test_the_check_passes_an_exact_sampler(sampler):
    assert 0 < check_sampler(sampler) < 0.01


@pytest.mark.parametrize(
    ("sampler", "name"), [(Restarting(chance=0.01), "Restarting"), (only_downhill, "only_downhill")]
)
def test_the_check_fails_a_biased_one(sampler, name):
    with pytest.raises(AssertionError, match=f"{name} does not sample the model"):
        check_sampler(sampler)


SOURCE = """
import numpy as np
from tempered_rbm import plain
BETAS, FLOOR = (1, 0.5), 2
class Mine(plain.PCD):
    def __post_init__(self): assert self.steps > 0
    def step(self, model, *rest): return [np.floor(beta + FLOOR + model.hidden) for beta in BETAS]
"""


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("(1, 0.5)", "(1, 0.1)", False),
        (", 2\n", ", 3\n", False),
        ("> 0", "> 1", False),
        ("floor(", "ceil(", False),
        ("import numpy", "# a note\nhidden = 16\nimport numpy", True),
    ],
)
def test_its_name_follows_the_code_that_runs(old, new, same):
    def name(source):
        exec(source, scope := {"__name__": "mine"})
        return describe(scope["Mine"]())["name"]

    assert (name(SOURCE) == name(SOURCE.replace(old, new))) == same


def test_a_compiled_sampler_cannot_be_changed_by_halves():
    class Tagged(PTEE):
        pass

    with pytest.raises(ValueError, match="Tagged cannot change a compiled sampler"):
        train(DATA, Tagged(), **SMALL)
