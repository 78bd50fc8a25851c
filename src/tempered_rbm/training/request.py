"""The arguments of a call to train, validated, before any default is filled in."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .. import checks
from ..atomic import PathLike
from ..data.dataset import Dataset
from ..model import RBM
from ..runs.options import OPTIONS
from ..runs.run import Run
from ..samplers import SAMPLERS, Sampler
from ..samplers.identity import checked
from ..samplers.registry import PRESETS


@dataclass(kw_only=True)
class Request:
    """`train` explains most of the fields. None means that the caller gave no value."""

    sampler: Sampler | str | None = None
    sampler_options: Mapping[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)  # those of `OPTIONS` that were given
    passes: int | None = None  # over the data, for a caller that does not count in updates
    snapshots: int | Iterable[int] | None = None
    validation: Dataset | Literal[False] | None = None
    init: RBM | Run | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    files: tuple[str, ...] = ()  # the names of the files that the rows were read from
    # The command line has defaults of its own, and may have flags that the sampler does not use.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    from_flags: bool = False

    # Nothing from here on changes the model that the run ends with.
    path: PathLike | None = None
    threads: int = 1
    checkpoint_seconds: float = 30.0
    stop_after: int | None = None
    progress: bool = False
    check: bool = True
    after_pass: Callable[[int, RBM], object] | None = None  # gets the pass's number and the model

    def __post_init__(self) -> None:
        self.options = {
            name: OPTIONS[name].checked(value)
            for name, value in self.options.items()
            if value is not None
        }
        if isinstance(self.sampler, str):
            if checks.one_of("sampler", self.sampler, [*PRESETS, *SAMPLERS]) in PRESETS:
                self.options["preset"] = self.sampler
        elif self.sampler is not None:
            checked(self.sampler)
        if not isinstance(self.sampler_options, Mapping):
            raise ValueError(f"sampler_options must be a dictionary, not {self.sampler_options!r}")
        if not isinstance(self.init, RBM | Run | None):
            raise ValueError(
                f"init must be an RBM or a run, such as load_run(path), not {self.init!r}"
            )
        try:
            self.metadata = json.loads(json.dumps(dict(self.metadata)))
        except (TypeError, ValueError) as error:
            raise ValueError(f"metadata must be a dictionary that JSON can hold: {error}") from None
        checks.finite("checkpoint_seconds", self.checkpoint_seconds, 0)
        checks.flag("check", self.check)
        checks.whole("threads", self.threads, 1, checks.MAX_THREADS)
        if self.stop_after is not None:
            checks.whole("stop_after", self.stop_after, 0)

    @property
    def preset(self) -> str | None:
        return self.options.get("preset")

    @property
    def fixed(self) -> frozenset[str]:
        """The names of the settings that the caller gave, which "auto" may not choose."""
        asked = {
            "sampler": self.sampler not in (None, "auto") or bool(self.sampler_options),
            "hidden": self.init is not None,
            "updates": self.passes is not None,
            "snapshots": isinstance(self.snapshots, Iterable) or self.snapshots == 0,
            "all_rows": self.validation is False,
        }
        return frozenset([*self.options, *(name for name in asked if asked[name])])

    @property
    def first_model(self) -> RBM | None:
        return self.init.model if isinstance(self.init, Run) else self.init
