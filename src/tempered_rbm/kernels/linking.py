"""Stops Numba from generating machine code for kernels that only other kernels call.

They are optimised once, inside the kernel that Python calls. Numba would otherwise repeat that work
at each level of calls, which doubles the time of compiling.
"""

import logging
from functools import cache
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _ForLinking(JITCodeLibrary):
    """Skips optimisation. If Numba renames the private method, compiling merely gets slower."""

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for module, linkage in (
            (self._shared_module, Linkage.linkonce_odr),  # what callers take in
            (self._final_module, Linkage.available_externally),  # for which LLVM emits nothing
        ):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage


class InnerCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        _announce()
        super().__init__(typing, target, _ForLinking(target.codegen(), "inner kernel"), *others)


@cache
def _announce() -> None:
    logging.getLogger("tempered_rbm").info(
        "compiling for this machine, which takes up to a minute and is kept for later calls"
    )
