"""Read a study's YAML, and check it or a part of it against the schema."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from workflow.errors import StudyError, unknown

SCHEMA = Path(__file__).with_name("study.schema.yaml")


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number and refuses a repeated key; YAML 1.1 does neither."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise StudyError(f"line {key.start_mark.line + 1}: '{key.value}' appears twice")
            seen.add(str(key.value))
        return node


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"^[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"),
    list("-+.0123456789"),
)
# A date stays text, since a job's settings travel as JSON.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", yaml.SafeLoader.construct_yaml_str)


def read(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), _Loader)
    except yaml.YAMLError as error:
        raise StudyError(str(error)) from None


@cache
def schema() -> dict[str, Any]:
    return yaml.safe_load(SCHEMA.read_bytes())


def closed(keys: Mapping[str, Any], required: tuple[str, ...] = ()) -> dict[str, Any]:
    """The schema of a mapping that has no keys but these."""
    return {
        "type": "object",
        "required": list(required),
        "additionalProperties": False,
        "properties": dict(keys),
    }


def check(content: object, against: Mapping[str, Any]) -> None:
    """Name the first fault. `against` may refer to the `$defs` of the study's schema."""
    errors = list(_validator().evolve(schema=against).iter_errors(content))
    if not errors:
        return
    # A mistyped key also leaves a required one missing; the mistyped one says more.
    error = min(errors, key=lambda error: error.validator != "additionalProperties")
    message = error.message
    if error.validator == "additionalProperties":
        allowed = error.schema["properties"]
        message = str(unknown("key", next(k for k in error.instance if k not in allowed), allowed))
    place = "/".join(map(str, error.absolute_path))
    raise StudyError(f"{place}: {message}" if place else message)


@cache
def _validator() -> Any:
    base = jsonschema.Draft202012Validator
    # JSON Schema counts 3e5 as an integer; range() and the library do not.
    strict = base.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
    return jsonschema.validators.extend(base, type_checker=strict)(schema())
