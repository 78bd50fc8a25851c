"""Compiles a pairing rule on its own, so that the main loop calls any rule by its address."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numba
from llvmlite import ir
from numba import types
from numba.extending import register_jitable

from ...kernels.compiler import cached, intrinsic
from ...kernels.layout import Doubles, Integers

RAISED, BAD_PAIR, TOO_MANY = -1, -2, -3

_DOUBLES, _INTEGERS = types.CPointer(types.float64), types.CPointer(types.int64)
_ARRAYS = _DOUBLES, _DOUBLES, _DOUBLES, _INTEGERS, _DOUBLES, _INTEGERS  # each with its length
_SIGNATURE = types.int64(types.int64, *(kind for array in _ARRAYS for kind in (array, types.int64)))


class Sweep(NamedTuple):
    """What a pairing rule sees. Chain 0 is the coldest."""

    number: int  # of this sweep, from 0
    energies: Doubles  # of each chain, before any swap
    rings: Integers  # of each chain
    uniforms: Doubles  # fresh random numbers in [0, 1): one for each chain
    betas: Doubles  # the inverse temperature of each chain, as the ladder now stands


Pairs = Iterator[tuple[int, int]]
Rule = Callable[[Sweep], Pairs]
AssignRings = Callable[[Doubles, Doubles, Integers], None]  # energies and levels, into rings


@cache
def compile_rule(rule: Rule, assign_rings: AssignRings, fingerprint: str | None = None) -> Any:
    """Return a C function that writes rings and pairs, and gives their number or an error code.

    A user's rule comes with a `fingerprint`, and is compiled anew when that changes.
    """
    built_in = fingerprint is None
    if built_in:
        jit: Any = register_jitable(_nrt=False, forceinline=True)
    else:
        jit = numba.njit(boundscheck=True)
    pairs, assign = jit(rule), jit(assign_rings)

    @jit
    def write(sweep: Sweep, offers: Any, room: int) -> int:
        count = 0
        for one, other in pairs(sweep):
            cold, hot = int(min(one, other)), int(max(one, other))
            if not 0 <= cold < hot < len(sweep.rings):
                return BAD_PAIR
            if count == room:
                return TOO_MANY
            offers[2 * count], offers[2 * count + 1] = cold, hot
            count += 1
        return count

    def collect(
        number: int,
        energies: Any,
        chains: int,
        betas: Any,
        beta_count: int,
        levels: Any,
        level_count: int,
        rings: Any,
        _: int,
        uniforms: Any,
        draws: int,
        offers: Any,
        room: int,
    ) -> int:
        sweep = Sweep(
            number,
            numba.carray(energies, chains),
            numba.carray(rings, chains),
            numba.carray(uniforms, draws),
            numba.carray(betas, beta_count),
        )
        assign(sweep.energies, numba.carray(levels, level_count), sweep.rings)
        try:  # around a call, since Numba does not catch what a generator raises in a loop
            return write(sweep, offers, room)
        except Exception:
            return RAISED

    if not built_in:
        return numba.cfunc(_SIGNATURE)(collect)
    collect.__qualname__ = f"{rule.__name__}_{assign_rings.__name__}"
    return cached(partial(numba.cfunc, _SIGNATURE), collect)


def raise_fault(fault: int) -> None:
    if fault == RAISED:
        raise ValueError("the pairing rule raised an exception or indexed past the end of an array")
    if fault == BAD_PAIR:
        raise ValueError(
            "the pairing rule yielded a pair that is not two different chains of the ladder"
        )
    if fault == TOO_MANY:
        raise ValueError("the pairing rule yielded more than 4 chains² pairs in one sweep")


@intrinsic
def call_rule(
    typing: Any,
    address: Any,
    number: Any,
    energies: Any,
    betas: Any,
    levels: Any,
    rings: Any,
    uniforms: Any,
    offers: Any,
) -> Any:
    """Call the function from `compile_rule` at this address, from compiled code."""
    arrays = energies, betas, levels, rings, uniforms, offers

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = [values[1]]
        for kind, value in zip(arrays, values[2:], strict=True):
            array = context.make_array(kind)(context, builder, value)
            arguments += [array.data, builder.extract_value(array.shape, 0)]
        function = ir.FunctionType(ir.IntType(64), [argument.type for argument in arguments])
        return builder.call(builder.inttoptr(values[0], function.as_pointer()), arguments)

    return types.int64(types.int64, types.int64, *arrays), emit
