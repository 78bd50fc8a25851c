"""Measure speed and memory beside the peers, and print a Markdown table."""

import argparse
import os
import platform
import sys
from importlib import metadata

from llvmlite.binding import get_host_cpu_features
from tabulate import tabulate
from threadpoolctl import threadpool_info

from benchmarks import commands, corners, interfaces, memory, overhead, scaling, speed, tables
from benchmarks.race.results import race
from workflow.machine import processor

CASES = {
    "toy": speed.toy,
    "tempering": speed.tempering,
    "mixture": speed.mixture,
    "categories": speed.categories,
    "pcd": speed.pcd,
    "rounding": speed.rounding,
    "ais": speed.annealing,
    "exact": speed.exact,
    "threads": scaling.threads,
    "crowded": scaling.crowded,
    "reading": tables.reading,
    "reading-growth": tables.reading_growth,
    "interfaces": interfaces.interfaces,
    "estimator": corners.estimator,
    "memory": memory.peaks,
    "growth": scaling.growth,
    "workflow": overhead.share,
    "quick": commands.quick,
    "readme": commands.readme,
    "mnist": commands.default_mnist,
    "race": race,
}
SLOW = "interfaces", "workflow", "quick", "readme", "mnist", "race"
BY_DEFAULT = [name for name in CASES if name not in SLOW]
HEADERS = "Case", "Ours", "Beside", "Measured", "Spread"
METHOD = (
    "Times are medians of interleaved repeats, after a warm-up, on one thread unless stated. "
    "A ratio is the median of the repeats' own ratios, and its spread is their range."
)


def hardware() -> str:
    features = get_host_cpu_features()
    vectors = "AVX-512" if features.get("avx512f") else "AVX2" if features.get("avx2") else None
    versions = [f"Python {platform.python_version()}"]
    for name in "numpy", "numba", "scikit-learn", "rbms", "torch":
        versions += [f"{name} {found.version}" for found in metadata.distributions(name=name)][:1]
    kernels = {
        f"{each['internal_api']} with its {each.get('architecture', 'own')} kernel"
        for each in threadpool_info()
        if each["user_api"] == "blas"
    }
    return (
        f"{processor()} ({vectors or platform.machine()}), {os.cpu_count()} logical cores, "
        f"{platform.system()}; {', '.join(versions)}. BLAS: {', '.join(sorted(kernels))}."
    )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "cases",
        nargs="*",
        metavar="case",
        help=f"{', '.join(CASES)}, or all. The default leaves out {', '.join(SLOW)}",
    )
    names = parser.parse_args(arguments).cases or BY_DEFAULT
    if unknown := [name for name in names if name not in (*CASES, "all")]:
        parser.error(f"unknown case {unknown[0]!r}; choose from {', '.join(CASES)}, all")
    rows = []
    try:
        for name in CASES if "all" in names else dict.fromkeys(names):
            print(f"Measuring {name}", file=sys.stderr)
            rows += [row.cells() for row in CASES[name]()]
    finally:  # keep the finished cases if a later one fails or is interrupted
        print(tabulate(rows, HEADERS, "github", disable_numparse=True))
        print(f"\n{hardware()}\n{METHOD}")


if __name__ == "__main__":
    main()
