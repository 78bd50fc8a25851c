"""This study's rules of judgement."""

from pathlib import Path

import yaml


def objection_rules() -> dict:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
