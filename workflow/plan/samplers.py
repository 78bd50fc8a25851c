"""Turn a run's flat settings into a sampler, from the library's registry or the user's file."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tempered_rbm import PT, Sampler, load_run, train
from tempered_rbm.samplers import SAMPLERS
from workflow.errors import StudyError, unknown
from workflow.plan.own_code import Reference
from workflow.plan.runs import OWN_OPTION, GridPoint

AUTO = "auto"
BUILT_IN = (AUTO, *SAMPLERS)


def preset_of(settings: Mapping[str, Any]) -> str | None:
    return AUTO if settings["sampler"] == AUTO else settings.get("preset")


def may_use_auto(point: GridPoint) -> bool:
    """Whether `auto` may train it. A run that it continues with `init` hands on its preset."""
    return bool("init" in point.settings or preset_of(point.settings))


def sampler_class(name: str, study_folder: Path) -> Any:
    if name == AUTO:
        return PT  # whose options a study may fix for it
    if name in SAMPLERS:
        return SAMPLERS[name]
    reference = Reference.parse(name)
    if reference is None:
        raise unknown("sampler", name, [*BUILT_IN, "FILE.py:CLASS"])
    kind = reference.load(study_folder)
    if not (isinstance(kind, type) and issubclass(kind, Sampler)):
        raise StudyError(f"'{name}' is not a subclass of tempered_rbm.Sampler")
    return kind


def option_keys(name: str, study_folder: Path) -> dict[str, str]:
    """The setting that holds each option of a sampler."""
    prefix = "" if name in BUILT_IN else OWN_OPTION
    fields = dataclasses.fields(sampler_class(name, study_folder))
    return {field.name: prefix + field.name for field in fields if field.init}


def own_functions(settings: Mapping[str, Any]) -> dict[str, Reference]:
    """The options of a built-in sampler that name a function of the user's, such as `pairing`."""
    if settings["sampler"] not in BUILT_IN:
        return {}
    return {key: found for key, value in settings.items() if (found := Reference.parse(value))}


def make_sampler(settings: Mapping[str, Any], study_folder: Path) -> Any:
    """The sampler with just the options that the study gives. A preset may choose others."""
    name, options = settings["sampler"], _options(settings, study_folder)
    kind = sampler_class(name, study_folder)
    try:
        return kind(**options)
    except Exception as error:  # a user's class may raise anything
        raise StudyError(f"the sampler '{name}': {error}") from None


def _options(settings: Mapping[str, Any], study_folder: Path) -> dict[str, Any]:
    keys = option_keys(settings["sampler"], study_folder)
    options = {option: settings[key] for option, key in keys.items() if key in settings}
    return options | {key: each.load(study_folder) for key, each in own_functions(settings).items()}


def train_with(
    settings: Mapping[str, Any],
    data: Any,
    study_folder: Path = Path(),
    check: bool = False,
    validation: Any = None,
    **how: Any,
) -> Any:
    """Train with a study's settings, and return the run.

    `validation` is the data set's validation rows, which are used if the settings say so.
    """
    sampler = settings["sampler"]
    options = option_keys(sampler, study_folder).values()
    arguments = {k: v for k, v in settings.items() if k not in ("sampler", "dataset", *options)}
    if sampler not in BUILT_IN or not preset_of(settings):
        sampler = make_sampler(settings, study_folder)
    elif given := _options(settings, study_folder):
        arguments["sampler_options"] = given
    if arguments.get("validation"):  # False goes to `train` as it is
        if validation is None:
            raise ValueError("the setting `validation` needs a data set with validation rows")
        arguments["validation"] = validation
    if "init" in settings:
        arguments["init"] = load_run(study_folder / settings["init"])
    return train(data, sampler, check=check, **arguments, **how)
