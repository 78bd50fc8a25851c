"""`report` writes one self-contained page, whose scores are right and whose text stays text."""

import json
import shutil
import sys
from functools import partial
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from tempered_rbm import exact_log_z, load_run, log_likelihood
from tempered_rbm.cli import main
from tempered_rbm.plots.style import png

RANDOM = np.random.default_rng(0)
MODES = np.array([[1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]], np.uint8)
TRAIN, TEST = (MODES[RANDOM.integers(0, 2, n)] ^ (RANDOM.random((n, 6)) < 0.05) for n in (80, 30))
OLD = Path(__file__).parents[1] / "fixtures" / "format-1.h5"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data + " "


@pytest.fixture
def result(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempered_rbm.cli.report._MOST_STEPS", 1000)  # these two save time
    monkeypatch.setattr("tempered_rbm.cli.report.png", partial(png, dpi=30))
    np.save("test.npy", TEST)

    def run(line):
        assert main([*line.split(), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


def mixture_score(shares, means):
    chances = np.where(TEST[:, None], means, 1 - means).prod(axis=2)
    return np.log(chances @ shares).mean()


def test_the_scores_are_right_and_names_stay_text(result):
    np.savetxt("<b>&.csv", TRAIN, "%d", ",", header=r"$\no$,<i>,列,d,e,f", comments="")
    result("train <b>&.csv -o <u>.h5 --sampler pt --hidden 2 --updates 300")
    found, run = result("report <u>.h5 test.npy -o page.html"), load_run("<u>.h5")
    exact = log_likelihood(run.model, TEST, exact_log_z(run.model)).mean()
    independent = mixture_score([1], (TRAIN.sum(axis=0) + 1) / 82)
    mixture = mixture_score(*run._data.clusters[:2])
    assert (found["method"], found["warnings"]) == ("exact", [])
    assert found["log_likelihood"] == pytest.approx(exact)
    for name, score in ("independent", independent), ("mixture", mixture):
        assert found[name] == {"log_likelihood": pytest.approx(score), "from_training": True}
    page = Page("page.html")
    assert all(f"{score:.2f}" in page.text for score in (exact, independent, mixture))
    assert "<b>&.csv" in page.text and "<u>.h5" in page.text
    assert not page.tags & {"script", "link", "b", "i", "u"}
    assert [source[:22] for source in page.sources] == ["data:image/png;base64,"] * 5


def test_an_old_unfinished_run_by_ais_has_its_warning_on_top(result, monkeypatch):
    monkeypatch.setattr("tempered_rbm.cli.report.is_enumerable", lambda model: False)
    shutil.copy(OLD, "old.h5")
    found, model = result("report old.h5 test.npy -o page.html"), load_run(OLD).model
    exact = log_likelihood(model, TEST, exact_log_z(model)).mean()
    assert found["log_likelihood_low"] < exact < found["log_likelihood_high"] < exact + 0.1
    independent = mixture_score([1], (TEST.sum(axis=0) + 1) / 32)
    assert found["independent"]["log_likelihood"] == pytest.approx(independent)
    assert not found["independent"]["from_training"]
    text = Page("page.html").text
    assert text.index(found["warnings"][0]) < text.index("95% interval") < text.index("very rows")


def test_without_data_the_page_has_the_advice_and_says_what_is_missing(result):
    result("train test.npy -o run.h5 --sampler cd --updates 1")
    found, text = result("report run.h5 -o page.html"), Page("page.html").text
    assert found["advice"] == load_run("run.h5").advice != []
    assert text.count(found["advice"][0]) == 1 and "log_likelihood" not in found
    assert "recorded no ladder" in text


def test_refusals_name_their_cause(result, capsys, monkeypatch):
    shutil.copy(OLD, "run.html")
    for output, cause in ("run.html", "this command's input"), ("page.pdf", "must end in .html"):
        assert main(["report", "run.html", "-o", output]) == 1
        assert cause in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delattr("tempered_rbm.plots")
    for module in "plots", "cli.report":
        monkeypatch.delitem(sys.modules, f"tempered_rbm.{module}")
    assert main(["report", "run.html", "-o", "page.html"]) == 1
    error = capsys.readouterr().err
    assert 'pip install ".[plots]"' in error and "unexpected" not in error
