"""Snakemake's command line, without the second that each call would spend on importing.

A call is forked from a server that has imported other people's packages, and none of our code.
"""

import multiprocessing
import os
import re
import sys
from collections import Counter
from pathlib import Path
from tempfile import NamedTemporaryFile

ROOT = Path(__file__).resolve().parents[2]
_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload(["snakemake.cli", "snakemake.api", "numba", "h5py", "jsonschema"])


def _call(folder, arguments, log):
    os.chdir(folder)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    sys.argv = ["snakemake", *arguments]
    sys.dont_write_bytecode = False  # or each call would compile our code again
    from snakemake.cli import main

    main(arguments)


def snakemake(folder, *arguments, study="tiny.yaml", status=0):
    """What Snakemake prints. A folder that is no checkout gets the Snakefile of this one."""
    snakefile = [] if (folder / "Snakefile").exists() else ["-s", ROOT / "Snakefile"]
    words = [*arguments, *snakefile, "--cores", "2", "--config", f"study={study}"]
    with NamedTemporaryFile("r", encoding="utf-8") as log:
        process = _SERVER.Process(target=_call, args=(folder, list(map(str, words)), log.name))
        process.start()
        process.join()
        output = log.read()
    assert process.exitcode == status, output
    return output


def jobs_in(output):
    """How many jobs of each rule Snakemake has listed."""
    return Counter(re.findall(r"^(?:local)?rule (\w+):", output, re.MULTILINE))


def planned(folder, *arguments, **options):
    return jobs_in(snakemake(folder, *arguments, "--dry-run", **options))
