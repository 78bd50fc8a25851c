"""Faults in a study, in words for its author."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class StudyError(ValueError):
    """A fault in a study's file, in the code that it names or on the command line."""


def unknown(what: str, name: object, known: Iterable[str]) -> StudyError:
    """The error for a mistyped name, with the nearest right one or else all of them."""
    choices = list(known)
    if close := difflib.get_close_matches(str(name), choices, n=1):
        return StudyError(f"unknown {what} '{name}'; did you mean '{close[0]}'?")
    return StudyError(f"unknown {what} '{name}'; choose from: {', '.join(choices) or '(none)'}")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Begin the message of any fault inside with where it is."""
    try:
        yield
    except StudyError as error:
        raise StudyError(f"{place}: {error}") from None
