import json
import shlex

import pytest

from tempered_rbm.cli import main


@pytest.fixture
def refusal(capsys):
    """Runs a command line that must fail, and gives its message."""

    def run(line):
        assert main(shlex.split(line)) == 1
        return capsys.readouterr().err

    return run


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder of its own, and gives its JSON."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        capsys.readouterr()
        assert main([*shlex.split(line), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run
