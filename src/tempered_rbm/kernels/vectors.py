"""Vectors of 16 float32 or uint32 lanes, as values in compiled code.

LLVM turns each into one AVX-512 register, two AVX2 registers, four SSE or NEON registers, or
scalars, with the same result. Arithmetic works lane by lane and broadcasts scalars. `a < b`
gives a 16-bit integer, a bit a lane, which is also how the states of 16 units are stored.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from .compiler import intrinsic

LANES = 16
Vector = Any

_I32 = ir.IntType(32)
_MASK = ir.VectorType(ir.IntType(1), LANES)


class VectorType(types.Type):
    def __init__(self, lane: types.Type, llvm_lane: ir.Type) -> None:
        self.lane = lane
        self.llvm = ir.VectorType(llvm_lane, LANES)
        super().__init__(f"{lane}x{LANES}")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


_FLOATS = VectorType(types.float32, ir.FloatType())
_WORDS = VectorType(types.uint32, _I32)
_OF_LANE = {types.float32: _FLOATS, types.uint32: _WORDS}


def _shuffle(builder: Any, left: Any, right: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.Constant(_WORDS.llvm, lanes))


def _broadcast(context: Any, builder: Any, value: Any, kind: Any, vector: VectorType) -> Any:
    if isinstance(kind, VectorType):
        return value
    lane = context.cast(builder, value, kind, vector.lane)
    first = builder.insert_element(ir.Constant(vector.llvm, ir.Undefined), lane, _I32(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _vector_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, VectorType)), None)


def _define(operation: Any, emit: Callable[..., Any], result: Any = None) -> None:
    """Teach Numba a binary operator; `emit(builder, is_float, left, right)` writes its code."""

    def typer(left: Any, right: Any) -> Any:
        vector = _vector_among(left, right)
        return vector and (result or vector)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _vector_among(*signature.args)
        operands = zip(values, signature.args, strict=True)
        left, right = (_broadcast(context, builder, *operand, vector) for operand in operands)
        return emit(builder, vector == _FLOATS, left, right)

    type_callable(operation)(lambda context: typer)
    for kinds in (VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType):
        lower_builtin(operation, *kinds)(lower)


def _instruction(for_floats: str, for_words: str) -> Callable[..., Any]:
    return lambda builder, is_float, left, right: getattr(
        builder, for_floats if is_float else for_words
    )(left, right)


def _less(builder: Any, is_float: bool, left: Any, right: Any) -> Any:
    compare = builder.fcmp_ordered if is_float else builder.icmp_unsigned
    return builder.bitcast(compare("<", left, right), ir.IntType(LANES))


_define(operator.lt, _less, types.uint16)
for _name, _for_floats, _for_words in (
    ("add", "fadd", "add"),
    ("sub", "fsub", "sub"),
    ("mul", "fmul", "mul"),
    ("truediv", "fdiv", ""),
    ("and", "", "and_"),
    ("or", "", "or_"),
    ("xor", "", "xor"),
    ("lshift", "", "shl"),
    ("rshift", "", "lshr"),
):
    for _operator in f"__{_name}__", f"__i{_name}__":
        _define(getattr(operator, _operator), _instruction(_for_floats, _for_words))


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    vectors = builder.bitcast(
        data, ir.VectorType(context.get_data_type(kind.dtype), LANES).as_pointer()
    )
    return builder.gep(vectors, [index], inbounds=True)


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """The index-th run of 16 values in a contiguous float32 or uint32 array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return _OF_LANE[array.dtype](array, types.intp), emit


@intrinsic
def zero_like(typing: Any, array: Any) -> Any:
    """A vector of zeros, of the type that `load` gives for this array."""
    vector = _OF_LANE[array.dtype]
    return vector(array), lambda *_: ir.Constant(vector.llvm, None)


@intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    """The reverse of `load`. Words may go to a uint16 array, which keeps their low halves."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        value = values[2]
        if array.dtype == types.uint16:
            value = builder.trunc(value, ir.VectorType(ir.IntType(16), LANES))
        builder.store(value, _address(context, builder, array, *values[:2]), align=2)

    return types.void(array, types.intp, vector), emit


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """A scalar in every lane: words for an integer, floats for a float."""
    vector = _WORDS if isinstance(value, types.Integer) else _FLOATS
    return vector(value), lambda c, builder, _, values: _broadcast(
        c, builder, values[0], value, vector
    )


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """The words 0, 1, … 15."""
    return _WORDS(), lambda *_: ir.Constant(_WORDS.llvm, list(range(LANES)))


@intrinsic
def where(typing: Any, bits: Any, on: Any, off: Any) -> Any:
    """Lane i of `on` if bit i is set, of `off` if not."""
    vector = _vector_among(on, off)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(
            builder.bitcast(values[0], _MASK),
            _broadcast(context, builder, values[1], on, vector),
            _broadcast(context, builder, values[2], off, vector),
        )

    return vector(types.uint16, on, off), emit


@intrinsic
def reinterpret(typing: Any, vector: Any) -> Any:
    """The same bits, as words if they were floats and as floats if they were words."""
    other = _WORDS if vector == _FLOATS else _FLOATS
    return other(vector), lambda _, builder, __, values: builder.bitcast(values[0], other.llvm)


@intrinsic
def to_floats(typing: Any, words: Any) -> Any:
    """Words, read as signed integers, converted to floats."""
    return _FLOATS(words), lambda _, builder, __, values: builder.sitofp(values[0], _FLOATS.llvm)


@intrinsic
def sqrt(typing: Any, vector: Any) -> Any:
    """The square root, which IEEE arithmetic rounds exactly and so is the same on every machine."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_FLOATS.llvm, [_FLOATS.llvm])
        root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32")
        return builder.call(root, values)

    return _FLOATS(vector), emit


@intrinsic
def first(typing: Any, vector: Any) -> Any:
    """Lane 0."""
    return vector.lane(vector), lambda _, b, __, values: b.extract_element(values[0], _I32(0))


def _halving(combine: Callable[..., Any]) -> Callable[..., Any]:
    """Return a generator of code that folds the lanes into one, in the same order on every CPU."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = values[0]
        for half in 8, 4, 2, 1:
            partner = _shuffle(builder, value, value, [lane ^ half for lane in range(LANES)])
            value = combine(builder, value, partner)
        return builder.extract_element(value, _I32(0))

    return emit


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes."""
    return types.float32(vector), _halving(lambda builder, a, b: builder.fadd(a, b))


@intrinsic
def largest(typing: Any, vector: Any) -> Any:
    """The largest lane."""
    return types.float32(vector), _halving(
        lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b)
    )


@intrinsic
def totals(typing: Any, array: Any, start: Any) -> Any:
    """Lane i is the sum of the lanes of vector start + i."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = _square(builder, _address(context, builder, array, *values))
        even, odd = (list(range(first, 2 * LANES, 2)) for first in (0, 1))
        while len(rows) > 1:
            rows = [
                builder.fadd(_shuffle(builder, a, b, even), _shuffle(builder, a, b, odd))
                for a, b in zip(rows[::2], rows[1::2], strict=True)
            ]
        return rows[0]

    return _FLOATS(array, types.intp), emit


def _square(builder: Any, origin: Any) -> list[Any]:
    return [builder.load(builder.gep(origin, [_I32(i)]), align=4) for i in range(LANES)]


@intrinsic
def transpose(typing: Any, source: Any, start: Any, target: Any, target_start: Any) -> Any:
    """Copy the 16 vectors from `start` to those from `target_start`, as a transposed square."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        rows = _square(builder, _address(context, builder, source, *values[:2]))
        goal = _address(context, builder, target, *values[2:])
        for _ in range(4):  # four perfect shuffles of 16 rows transpose them
            rows = [
                _shuffle(
                    builder, rows[i], rows[i + 8], [half + k // 2 + k % 2 * 16 for k in range(16)]
                )
                for i in range(8)
                for half in (0, 8)
            ]
        for i, row in enumerate(rows):
            same_bits = builder.bitcast(row, _OF_LANE[target.dtype].llvm)
            builder.store(same_bits, builder.gep(goal, [_I32(i)]), align=4)

    return types.void(source, types.intp, target, types.intp), emit
