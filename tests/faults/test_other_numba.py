"""Kernels compile under a Numba whose private names have changed."""

from types import SimpleNamespace

import numba
import pytest

from tempered_rbm.kernels.compiler import cached


@pytest.mark.parametrize("private", [{}, {"_cache": SimpleNamespace()}], ids=["cache", "files"])
def test_a_kernel_runs_without_numbas_private_cache(private):
    def compiler(cache):
        return lambda function: SimpleNamespace(call=numba.njit(function), **private)

    assert cached(compiler, lambda x: 2 * x).call(21) == 42
