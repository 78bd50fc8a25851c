"""Load what a study names in the user's own code: "mine.py:Mine" or "some.module:Name"."""

import re
import sys
import traceback
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from workflow.errors import StudyError, unknown


@dataclass(frozen=True)
class Reference:
    source: str  # a file, relative to the study's, or a module
    name: str

    @classmethod
    def parse(cls, value: object) -> "Reference | None":
        found = isinstance(value, str) and re.fullmatch(r"(.+\.py|\w[\w.]*):(\w+)", value)
        return cls(*found.groups()) if found else None

    def module(self, study_folder: Path) -> ModuleType:
        path = study_folder / self.source
        in_file = self.source.endswith(".py")
        # The reference is published as it is written, so it must mean the same on any machine.
        if not re.match(r"[\w.]", self.source):
            raise StudyError(f"'{self.source}' must be relative to the study file, as in ./mine.py")
        if in_file and not path.is_file():
            raise StudyError(f"the file '{self.source}' does not exist in {study_folder}")
        try:
            return _run_file(path, self.source) if in_file else import_module(self.source)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(path)]
            raise StudyError(
                f"cannot load '{self.source}'{f', line {lines[-1]}' if lines else ''}: "
                f"{type(error).__name__}: {error}"
            ) from None

    def load(self, study_folder: Path) -> Any:
        module = self.module(study_folder)
        if not hasattr(module, self.name):
            own = [
                name
                for name, value in vars(module).items()
                if getattr(value, "__module__", None) == module.__name__
            ]
            raise unknown(f"name in {self.source}:", self.name, own)
        return getattr(module, self.name)


@cache
def _run_file(path: Path, source: str) -> ModuleType:
    # The prefix keeps a file called random.py from replacing the real module.
    module = ModuleType("study_" + re.sub(r"\W", "_", source.removesuffix(".py")))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and inspect look it up
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for the modules beside it
    # From the source: cached bytecode misses an edit that keeps the file's size and second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
