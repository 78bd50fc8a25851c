"""The entries of `outputs.yaml`. The Snakefile imports this, so it loads nothing heavy."""

from pathlib import Path

import yaml

_ENTRIES = yaml.safe_load(Path(__file__).with_name("outputs.yaml").read_text("utf-8"))

FIGURE_NAMES = list(_ENTRIES["figures"])
TABLE_NAMES = list(_ENTRIES["tables"])
OUTPUTS = {
    name: entry | {"module": f"workflow.{kind}.{name}"}
    for kind, entries in _ENTRIES.items()
    for name, entry in entries.items()
}


def file_names(name: str) -> list[str]:
    suffixes = ("png", "pdf") if name in FIGURE_NAMES else ("csv", "md", "html")
    return [f"{name}.{suffix}" for suffix in suffixes]
