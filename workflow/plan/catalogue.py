"""The figures and tables that a study can list under `outputs`, from every outputs.yaml.

A figure NAME is `draw(results)` in figures/NAME.py beside that file, and a table is
`tabulate(results)` in tables/NAME.py.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

from workflow.errors import StudyError
from workflow.results.schema import STUDIES

SUFFIXES = {"figures": ("png", "pdf", "csv"), "tables": ("csv", "md", "html", "tex")}


@dataclass(frozen=True)
class Output:
    name: str
    kind: str  # figures or tables
    folder: Path  # of its outputs.yaml
    title: str
    caption: str
    reads: Sequence[str]  # the summary tables that it needs
    module: str
    experiments: Sequence[str] = ()  # whose runs it needs, if not all

    @property
    def make(self) -> Callable[..., Any]:
        return getattr(import_module(self.module), "draw" if self.kind == "figures" else "tabulate")

    @property
    def file_names(self) -> list[str]:
        return [f"{self.name}.{suffix}" for suffix in SUFFIXES[self.kind]]


def module_at(path: Path) -> str:
    return ".".join(path.relative_to(STUDIES.parents[1]).with_suffix("").parts)


def _outputs(files: Iterable[Path]) -> dict[str, Output]:
    found: dict[str, Output] = {}
    for file in files:
        for kind, entries in yaml.safe_load(file.read_bytes()).items():
            for name, entry in entries.items():
                if name in found:
                    raise StudyError(f"{file}: {found[name].folder} has an output '{name}' too")
                module = module_at(file.parent / kind / f"{name}.py")
                found[name] = Output(name, kind, file.parent, module=module, **entry)
    return found


OUTPUTS = _outputs(
    [STUDIES.parent / "present/outputs.yaml", *sorted(STUDIES.glob("*/outputs.yaml"))]
)
FIGURE_NAMES = [name for name, output in OUTPUTS.items() if output.kind == "figures"]
TABLE_NAMES = [name for name, output in OUTPUTS.items() if output.kind == "tables"]
