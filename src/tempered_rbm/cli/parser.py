"""Every flag of every command."""

import argparse
import math
import os
import sys
from functools import partial
from typing import Any, NoReturn

from .. import __version__
from ..runs.options import OPTIONS, Option
from ..samplers.registry import PRESETS, SAMPLERS
from .output import PROGRAM, complain

# Without auto, the command line starts from these rather than from the library's defaults.
DEFAULTS: dict[str, Any] = {"hidden": 64, "batch_size": 32, "learning_rate": 0.1}
_MOST_THREADS = 16  # by default; they meet several times an update, so more would mostly wait
SAMPLER_FLAGS = {  # the least value of each, and its meaning
    "chains": (2, "temperatures, except for cd and pcd (default: 10)"),
    "rings": (1, "energy rings, for ptee (default: half the chains)"),
    "steps": (1, "Gibbs steps an update (default: 10 for cd and pcd, else 1)"),
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)  # a new flag must break no script

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:  # type: ignore[override]
        """Codes such as -99,-9 would be taken for a flag, unless they are joined to --gaps."""
        words = list[str]()
        for word in sys.argv[1:] if args is None else args:
            words.append(f"{words.pop()}={word}" if words[-1:] == ["--gaps"] else word)
        return super().parse_known_args(words, namespace)

    def error(self, message: str) -> NoReturn:
        complain(f"error: {message} (see {self.prog} --help)")
        self.exit(2)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _positive(text: str) -> float:
    if not 0 < (value := _number(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"needs a number above 0, not {text!r}")
    return value


def _parse(option: Option, text: str) -> Any:
    value = _number(text)
    if option.kind is int and value.is_integer():
        value = int(text) if text.isdigit() else int(value)  # 3e5 updates
    try:
        return option.checked(text if math.isnan(value) else value)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _count(group: Any, flag: str, least: int, default: int | None, meaning: str) -> None:
    parse = partial(_parse, Option("it", int, default, meaning, least, 2**63 - 1))
    text = meaning if default is None else f"{meaning} (default: {default})"
    group.add_argument(flag, type=parse, default=default, metavar="N", help=text)


def _option_flag(group: Any, option: Option) -> None:
    metavar = "N" if option.kind is int else "X"
    how: dict[str, Any] = {"type": partial(_parse, option), "metavar": metavar}
    if option.name == "learning_rate":  # 0 serves only to watch a sampler, from Python
        how["type"] = _positive
    elif option.kind is bool:
        how = {"action": argparse.BooleanOptionalAction}
    elif option.choices:
        how = {"choices": option.choices}
    default = DEFAULTS.get(option.name, option.default)
    meaning = option.help if default is None else f"{option.help} (default: {default})"
    group.add_argument(f"--{option.name.replace('_', '-')}", help=meaning, **how)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=PROGRAM, description="Train, evaluate and sample restricted Boltzmann machines."
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, summary: str, reads_run: bool = True) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        if reads_run:
            command.add_argument("run", metavar="RUN", help="a run file")
        command.add_argument("--json", action="store_true", help="print the result as JSON")
        return command

    _train(add("train", "train a model on a data file, or resume its training", reads_run=False))
    _evaluate(add("evaluate", "the mean log-likelihood of data: exact if possible, else by AIS"))
    _sample(add("sample", "draw examples from a trained model"))
    _transform(add("transform", "the hidden units' probabilities for each row, as features"))
    _impute(add("impute", "fill each row's gaps, and predict the run's columns that it lacks"))
    _report(add("report", "one offline HTML page of a run's advice, scores and pictures"))
    add("info", "the settings, progress and mixing of a run, even while it trains")
    example = add("example", "write the Palmer penguins, a table to try things on", reads_run=False)
    _output_flag(example, ".csv")
    return parser


def _train(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "data", metavar="DATA", help="a table or array: CSV, .xlsx, .npy, .mat, ..."
    )
    _output_flag(command, "the run file (HDF5); the same command again resumes it", "RUN")
    group = command.add_argument_group(
        "training",
        "those that you leave out come from RUN if it exists, or else auto chooses them; "
        "the defaults shown are the other samplers', which take no more hidden units than there "
        "are columns, and no larger a batch than there are rows",
    )
    group.add_argument("--sampler", choices=(*PRESETS, *SAMPLERS), help="default: auto")
    for name, (least, meaning) in SAMPLER_FLAGS.items():
        _count(group, f"--{name}", least, None, meaning)
    for option in OPTIONS.values():
        _option_flag(group, option)
    held = group.add_mutually_exclusive_group()
    held.add_argument("--validation", metavar="FILE", help="held-out rows; the best model is kept")
    held.add_argument(
        "--no-validation", action="store_true", help="let auto end with a round on all the rows"
    )
    group.add_argument(
        "--init", metavar="RUN", help="start from this run; with its sampler, continue it"
    )
    group.add_argument(
        "--check",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="at the end, compare the model with the data's clusters (default: on)",
    )
    group.add_argument(
        "--checkpoint-seconds",
        type=_positive,
        default=30.0,
        metavar="X",
        help="time between checkpoints (default: 30)",
    )
    group = _data_flags(command)
    _list_flag(group, "--categorical", "columns whose every value is a level, or all")
    _list_flag(group, "--numeric", "columns of measurements, or all")
    _list_flag(group, "--ids", "columns to carry to the outputs and keep out of the model")
    group.add_argument(
        "--counts", metavar="COLUMN", help="how many observations each row stands for"
    )
    weights = group.add_mutually_exclusive_group()
    weights.add_argument(
        "--weights", metavar="COLUMN", help="how much each row, as one observation, weighs"
    )
    weights.add_argument(
        "--no-weights",
        dest="weights",
        action="store_const",
        const=False,
        help="do not weight an alignment's sequences at 80%% identity",
    )
    _threads_flag(command)
    _progress_flag(command)


def _evaluate(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help="a table or array")
    command.add_argument(
        "--per-row",
        dest="output",
        metavar="FILE",
        help="a CSV of each row's ids, score, gaps and unseen levels",
    )
    group = command.add_argument_group("estimating log Z")
    group.add_argument("--method", choices=("exact", "ais"), help="default: exact if it is quick")
    group.add_argument(
        "--reverse", action="store_true", help="add reverse AIS, a cautious second estimate"
    )
    group.add_argument(
        "--reference",
        choices=("mixture", "base_rate"),
        default="mixture",
        help="where annealing starts (default: mixture)",
    )
    _count(group, "--ais-runs", 2, 100, "independent annealing runs")
    _count(group, "--ais-steps", 1, 14_500, "temperatures a run")
    _count(group, "--seed", 0, 0, "fixes the annealing")
    _data_flags(command)
    _threads_flag(command)
    _progress_flag(command)


def _sample(command: argparse.ArgumentParser) -> None:
    _output_flag(command, ".csv, .npy, .png or .fasta")
    command.add_argument(
        "--given",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="hold this column at this level or number; may be repeated",
    )
    _count(command, "-n", 1, 100, "examples")
    _count(command, "--chains", 2, None, "temperatures (default: by the model's size)")
    _count(command, "--burn-in", 0, 1000, "sweeps before the first example")
    _count(command, "--thin", 1, 10, "sweeps between examples")
    _count(command, "--seed", 0, 0, "fixes every random draw")
    _threads_flag(command)


def _transform(command: argparse.ArgumentParser, suffixes: str = ".csv or .npy") -> None:
    command.add_argument("data", metavar="DATA", help="a table or array")
    _output_flag(command, suffixes)
    _data_flags(command)


def _impute(command: argparse.ArgumentParser) -> None:
    _transform(command, ".csv, .npy or, for an alignment, .fasta")
    command.add_argument(
        "--probabilities", action="store_true", help="write a column for each level"
    )
    _count(command, "--seed", 0, 0, "fixes the annealing")
    _progress_flag(command)


def _report(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", nargs="?", help="rows to score and compare with")
    _output_flag(command, ".html")
    command.add_argument("--examples", action="store_true", help="let the page show rows of DATA")
    _count(command, "--seed", 0, 0, "fixes the samples and the annealing of the score")
    _threads_flag(command)
    _data_flags(command)


def _output_flag(command: argparse.ArgumentParser, meaning: str, metavar: str = "FILE") -> None:
    command.add_argument("-o", "--output", metavar=metavar, required=True, help=meaning)


def _threads_flag(command: argparse.ArgumentParser) -> None:
    _count(command, "--threads", 1, _usable_cores(), "at most; the result does not depend on it")


def _usable_cores() -> int:
    """Return how many cores a scheduler or `taskset` allows, or OpenMP's limit if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = _number(os.environ.get("OMP_NUM_THREADS", ""))
    return int(min(cores or 1, limit if limit >= 1 else _MOST_THREADS, _MOST_THREADS))


def _progress_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--progress",
        action=argparse.BooleanOptionalAction,
        default=sys.stderr is not None and sys.stderr.isatty(),
        help="a bar with the time left (default: on a terminal)",
    )


def _data_flags(command: argparse.ArgumentParser) -> Any:
    group = command.add_argument_group(
        "reading the data", "those that you leave out are as in training"
    )
    group.add_argument(
        "--binarize",
        choices=("threshold", "sample"),
        help="make bits of grey levels or probabilities: by rounding, or by one seeded draw",
    )
    group.add_argument(
        "--full-scale", type=_positive, metavar="X", help="the brightest grey level, if not 255"
    )
    group.add_argument("--key", metavar="NAME", help="the array, sheet or zipped file to take")
    group.add_argument("--delimiter", metavar="CHAR", help="a character, tab or space")
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a line names the columns"
    )
    _count(group, "--skip-lines", 0, None, "lines to ignore at the top")
    group.add_argument("--encoding", metavar="NAME", help="of text, such as cp1250 or shift_jis")
    group.add_argument(
        "--transpose", action=argparse.BooleanOptionalAction, help="each column is an example"
    )
    _list_flag(group, "--gaps", "the codes for a missing cell, in place of NA, ? and the like")
    group.add_argument(
        "--decimal", choices=(".", ","), metavar="MARK", help=". or , where 1,200 is in doubt"
    )
    _list_flag(group, "--drop-columns", "names, numbers from 1 or ranges to omit, as in label,1-3")
    _list_flag(group, "--keep-columns", "columns that are data although they look like labels")
    return group


def _list_flag(group: Any, flag: str, meaning: str) -> None:
    def parse(text: str) -> list[str]:
        return [item.strip() for item in text.split(",")]

    group.add_argument(flag, type=parse, action="extend", metavar="LIST", help=meaning)
