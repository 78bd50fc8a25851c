"""Find a study's file, check it against the schema and fill in its defaults."""

import difflib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema
import yaml

WORKFLOW = Path(__file__).resolve().parents[1]
STUDIES = WORKFLOW / "studies"
CONFIG_KEYS = ("study", "published", "verify", "verify_seed")
FILE_KEYS = ("path", "test_path")
MEASUREMENTS = ("timing", "landscape", "coverage", "both_ways")  # keys that each add a table
DEFAULT_VERIFY = 100
DEFAULTS = {"preview": False, "outputs": ["curves", "swaps", "report"], "publish_runs": []}
EXPERIMENT_DEFAULTS = {
    "settings": {},
    "snapshots": 10,
    "extra_snapshots": [],
    "verify_at": None,
    "choose_by": "log_likelihood",
    "tuned_on": [],
    "follow_up": False,
    "job_per": "sampler",
    "seeds_per_job": 1,
    "threads": 1,
    "all_curves": [],
}

Study = dict[str, Any]


class StudyError(ValueError):
    """A fault in a study's file or on the command line, in words for its author."""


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


def unknown(what: str, name: object, known: Iterable[str]) -> StudyError:
    """The error for a mistyped name, with the nearest right one or else all of them."""
    choices = list(known)
    close = difflib.get_close_matches(str(name), choices, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from: {', '.join(choices)}"
    return StudyError(f"unknown {what} '{name}'; {hint}")


def from_config(config: dict[str, Any]) -> Study:
    """The study that Snakemake's `--config` selects."""
    for key in config:
        if key not in CONFIG_KEYS:
            raise unknown("--config key", key, CONFIG_KEYS)
    choice = str(config.get("study", "paper"))
    published = str(config.get("published", False)).lower()
    if published not in ("true", "false"):
        raise StudyError(f"published must be true or false, not '{published}'")
    count, seed = str(config.get("verify", DEFAULT_VERIFY)), str(config.get("verify_seed", ""))
    if not re.fullmatch(r"all|[1-9][0-9]*", count):
        raise StudyError(f"verify must be 'all' or a number of runs, not '{count}'")
    if not re.fullmatch(r"[0-9]*", seed):
        raise StudyError(f"verify_seed must be a whole number, not '{seed}'")
    study = load("paper" if choice == "published" else choice)
    if choice == "published":
        study["outputs"] += load("beyond")["outputs"]
    only_draws = choice == "published" or published == "true"
    for dataset in [] if only_draws else study["datasets"].values():
        if absent := [file for file in own_files(dataset) if not file.is_file()]:
            raise StudyError(f"{study['path']}: the data file '{absent[0]}' does not exist")
    return study | {
        "published": only_draws,
        "verify": {
            "count": None if count == "all" else int(count),
            "seed": int(seed) if seed else None,
        },
    }


def load(choice: str) -> Study:
    """Read the built-in study of this name, or the file at this path."""
    path, name = _locate(choice)
    try:
        content = yaml.load(path.read_bytes(), _Loader)
        check(content)
        study = DEFAULTS | content | {"name": name, "path": str(path)}
        study["datasets"] = {
            key: _with_full_paths(dataset, path.parent)
            for key, dataset in content["datasets"].items()
        }
        study["experiments"] = {
            key: _with_defaults(experiment) for key, experiment in content["experiments"].items()
        }
    except (StudyError, yaml.YAMLError) as error:
        raise StudyError(f"{path}: {error}") from None
    return study


def own_files(dataset: dict[str, Any]) -> list[Path]:
    return [Path(dataset[key]) for key in FILE_KEYS if key in dataset]


def published_folder(study: Study) -> str:
    """Where a study is published, below data/ and below figures/."""
    return "published" if study["name"] == "paper" else f"published/{study['name']}"


def check(content: object, part: str | None = None) -> None:
    """Check a study, or one `part` that the schema defines, and name the first fault."""
    errors = list(_validator(part).iter_errors(content))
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
def _validator(part: str | None) -> Any:
    if part:
        return _validator(None).evolve(schema={"$ref": f"#/$defs/{part}"})
    schema = yaml.safe_load((WORKFLOW / "schemas" / "study.schema.yaml").read_bytes())
    base = jsonschema.Draft202012Validator
    # JSON Schema counts 3e5 as an integer; range() and the library do not.
    strict = base.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
    return jsonschema.validators.extend(base, type_checker=strict)(schema)


def _locate(choice: str) -> tuple[Path, str]:
    built_in = {path.stem: path for path in sorted(STUDIES.glob("*.yaml"))}
    if choice in built_in:
        return built_in[choice], choice
    path = Path(choice).expanduser().resolve()
    if not path.is_file():
        if Path(choice).suffix or "/" in choice:
            raise StudyError(f"the study file '{choice}' does not exist")
        raise unknown("study", choice, [*built_in, "published"])
    name = re.sub(r"[^\w.-]+", "-", path.stem).strip("-.") or "study"
    if name.lower() in (*built_in, "published", "mnist") and path != built_in.get(name):
        raise StudyError(f"'{choice}' would overwrite data/{name}/; give the file another name")
    return path, name


def _with_full_paths(dataset: dict[str, Any], folder: Path) -> dict[str, Any]:
    paths = {key: dataset[key] for key in FILE_KEYS if key in dataset}
    return dataset | {key: str(folder / Path(path).expanduser()) for key, path in paths.items()}


def _with_defaults(given: dict[str, Any]) -> dict[str, Any]:
    experiment: dict[str, Any] = EXPERIMENT_DEFAULTS | given
    seeds = experiment["seeds"]
    if isinstance(seeds, dict):
        seeds = list(range(seeds["first"], seeds["first"] + seeds["count"]))
    details = {"curves": len(seeds), "swaps": len(seeds), "energies": 1}
    return experiment | {
        "seeds": seeds,
        "evaluation": {"method": "auto", "reverse": False} | given.get("evaluation", {}),
        "detail_seeds": details | given.get("detail_seeds", {}),
    }
