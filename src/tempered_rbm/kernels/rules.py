"""Compiles a pairing rule on its own, so that the main loop calls any rule by its address."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numba
from llvmlite import ir
from numba import types
from numba.extending import register_jitable

from .compiler import cached, intrinsic
from .layout import Doubles, Integers

RAISED, BAD_PAIR, TOO_MANY = -1, -2, -3

_DOUBLES, _INTEGERS = types.CPointer(types.float64), types.CPointer(types.int64)
_SIGNATURE = types.int64(
    types.int64, *(kind for array in (_DOUBLES, _INTEGERS) * 2 for kind in (array, types.int64))
)


class Sweep(NamedTuple):
    """What a pairing rule sees. Chain 0 is the coldest."""

    number: int  # of this sweep, from 0
    energies: Doubles  # of each chain, before any swap
    rings: Integers  # of each chain
    uniforms: Doubles  # fresh random numbers in [0, 1): one a chain


Rule = Callable[[Sweep], Iterator[tuple[int, int]]]


@cache
def compile_rule(rule: Rule, fingerprint: str | None = None) -> Any:
    """A C function that writes the rule's pairs and returns their number, or a negative fault.

    A user's rule comes with a `fingerprint`, and is compiled anew when that changes.
    """
    built_in = fingerprint is None
    if built_in:
        jit: Any = register_jitable(_nrt=False, forceinline=True)
    else:
        jit = numba.njit(boundscheck=True)
    pairs = jit(rule)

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
        )
        try:  # around a call, since Numba does not catch what a generator raises in a loop
            return write(sweep, offers, room)
        except Exception:
            return RAISED

    if not built_in:
        return numba.cfunc(_SIGNATURE)(collect)
    collect.__qualname__ = rule.__name__
    return cached(partial(numba.cfunc, _SIGNATURE), collect)


@intrinsic
def call_rule(
    typing: Any, address: Any, number: Any, energies: Any, rings: Any, uniforms: Any, offers: Any
) -> Any:
    arrays = energies, rings, uniforms, offers

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = [values[1]]
        for kind, value in zip(arrays, values[2:], strict=True):
            array = context.make_array(kind)(context, builder, value)
            arguments += [array.data, builder.extract_value(array.shape, 0)]
        function = ir.FunctionType(ir.IntType(64), [argument.type for argument in arguments])
        return builder.call(builder.inttoptr(values[0], function.as_pointer()), arguments)

    return types.int64(types.int64, types.int64, *arrays), emit
