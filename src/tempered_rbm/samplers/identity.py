"""Describes a sampler in plain values, for a run file to store and for resuming to compare."""

import dis
import hashlib
import inspect
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from .contract import Sampler
from .registry import SAMPLERS

CUSTOM = "custom:"  # how the name of a user's own sampler or pairing rule starts
# Strings are matched first, and kept, because a # inside one starts no comment.
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\s*#.*""")


@dataclass(frozen=True)
class Recorded(Sampler):
    """Stands for a user's sampler in a run that was read from a file, which holds no code."""

    name: str
    options: dict[str, Any]


def is_own(sampler: Sampler) -> bool:
    """Return whether the sampler steps in Python, as a user's own or any overridden `step` does."""
    return type(sampler).step is not Sampler.step or not hasattr(sampler, "new_state")


def checked(sampler: Any) -> Sampler:
    if not isinstance(sampler, Sampler):
        raise ValueError(
            f"sampler must be such as PCD(10), PTEE(10, 5) or your own Sampler, not {sampler!r}"
        )
    if not is_own(sampler) and type(sampler) not in SAMPLERS.values():
        raise ValueError(
            f"{type(sampler).__name__} cannot change a compiled sampler; subclass its namesake in "
            "tempered_rbm.plain"
        )
    return sampler


def describe(sampler: Sampler) -> dict[str, Any]:
    """The sampler's name and options, as plain values."""
    if isinstance(sampler, Recorded):
        return {"name": sampler.name, **sampler.options}
    options = {field.name: getattr(sampler, field.name) for field in fields(sampler)}
    if is_own(sampler):
        if "name" in options:
            options["name_"] = options.pop("name")
        return {"name": _class_name(type(sampler)), **_as_json(options, type(sampler).__name__)}
    if callable(options.get("pairing")):
        options["pairing"] = rule_name(options["pairing"])
    return {"name": sampler.name, **options}  # type: ignore[attr-defined]


def from_description(description: dict[str, Any]) -> Sampler:
    """The reverse of `describe`. It imports nothing that the description names."""
    options = dict(description)
    name = options.pop("name")
    return Recorded(name, options) if name.startswith(CUSTOM) else SAMPLERS[name](**options)


def rule_name(rule: Callable[..., Any]) -> str:
    """A name for a user's rule that changes with its code and with the constants it reads."""
    scope = inspect.getclosurevars(rule)
    constants = {
        name: value.tolist() if hasattr(value, "tolist") else value
        for name, value in {**scope.globals, **scope.nonlocals}.items()
        if not callable(value) and not inspect.ismodule(value)
    }
    return _named(rule.__name__, f"{_code(rule)}{sorted(constants.items())}")


def _class_name(kind: type) -> str:
    """A name for a user's class that changes with its code and with its constants and helpers.

    It goes by the code that is loaded, since the file may be edited meanwhile. A global that can
    change, such as a list, is left out, because the name would then never match on resuming.
    """
    own = [base for base in kind.__mro__ if base not in Sampler.__mro__]
    options = {field.name for field in fields(kind)}
    pending = [
        (name, getattr(value, "fget", getattr(value, "__func__", value)))
        for base in own
        for name, value in vars(base).items()
        if (name == "__post_init__" or not name.startswith("__")) and name not in options
    ]
    modules, parts = {base.__module__ for base in own}, set()
    while pending:
        name, value = pending.pop()
        if _is_constant(value):
            parts.add(f"{name}={value!r}")
        elif inspect.isfunction(value) and value.__module__ in modules:
            steps = list(_instructions(value.__code__))
            code = f"{name}{[*filter(_is_constant, value.__defaults__ or ())]}{steps}"
            if code not in parts:
                parts.add(code)
                scope = {**value.__globals__, **inspect.getclosurevars(value).nonlocals}
                read = {
                    argument for step, argument in steps if step in ("LOAD_GLOBAL", "LOAD_DEREF")
                }
                pending += [(each, scope[each]) for each in read & scope.keys()]
    return _named(kind.__name__, "".join(sorted(parts)))


def _is_constant(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return isinstance(value, str | int | float | np.number)


def _instructions(code: Any) -> Iterator[tuple[str, Any]]:
    """The bytecode's operations and arguments, with those of nested code but no line numbers."""
    for step in dis.get_instructions(code):
        if inspect.iscode(step.argval):
            yield from _instructions(step.argval)
        elif isinstance(step.argval, frozenset):  # whose order differs in every process
            yield step.opname, tuple(sorted(map(repr, step.argval)))
        else:
            yield step.opname, step.argval


def _named(name: str, text: str) -> str:
    return f"{CUSTOM}{name}:{hashlib.sha256(text.encode()).hexdigest()[:16]}"


def _code(function: Callable[..., Any]) -> str:
    """A function's source without its comments."""
    try:
        return _STRING_OR_COMMENT.sub(r"\1", inspect.getsource(function))
    except OSError:  # typed at a prompt
        return function.__code__.co_code.hex() + repr(function.__code__.co_consts)


def _as_json(options: dict[str, Any], owner: str) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, Sampler):
            return describe(value)
        if inspect.isfunction(value):
            return rule_name(value)
        if hasattr(value, "tolist"):
            return value.tolist()
        raise ValueError(
            f"the sampler {owner} has an option that a run file cannot hold: {value!r}; "
            "use numbers, text, lists, arrays, functions or samplers"
        )

    return json.loads(json.dumps(options, default=plain))
