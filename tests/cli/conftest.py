import pytest

from tempered_rbm.cli import main


@pytest.fixture
def refusal(capsys):
    """Runs a command line that must fail, and gives its message."""

    def run(line):
        assert main(line.split()) == 1
        return capsys.readouterr().err

    return run
