"""exp, log and the sigmoid from IEEE arithmetic alone, 16 lanes at a time."""

from .compiler import inlined
from .vectors import Vector, reinterpret, splat, to_floats, where

_LOG2_E = 1.4426950408889634
_LN_2 = 0.6931471805599453
_ROUNDER = 12582912.0 + 127.0  # adding it leaves a float's nearest integer + 127 in the low bits
_SQRT_HALF_BITS = 0x3F3504F3


@inlined
def exp(x: Vector) -> Vector:
    """e^x, within a relative 1e-7 (3 + |x|). It saturates at 2^±60, clear of slow subnormals."""
    power = x * _LOG2_E
    power = where(power < 60.0, power, 60.0)
    power = where(splat(-60.0) < power, power, -60.0)
    shifted = power + _ROUNDER
    f = power - (shifted - _ROUNDER)
    # The minimax polynomial for 2^f on [-1/2, 1/2], in pairs to shorten the chain of operations.
    square = f * f
    high = (0.240222421 + 0.0555073374 * f) + (0.00967151264 + 0.00132647272 * f) * square
    return ((1.0 + 0.693146978 * f) + high * square) * reinterpret(reinterpret(shifted) << 23)


@inlined
def log(x: Vector) -> Vector:
    """The natural logarithm of positive normal floats, by the series of artanh."""
    biased = (reinterpret(x) + (0x3F800000 - _SQRT_HALF_BITS)) >> 23
    mantissa = reinterpret(reinterpret(x) - ((biased - 127) << 23))  # in [√½, √2)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    z = s * s
    series = 2.0 + z * (2 / 3 + z * (2 / 5 + z * (2 / 7 + z * (2 / 9))))
    return to_floats(biased - 127) * _LN_2 + s * series


@inlined
def sigmoid(x: Vector) -> Vector:
    return 1.0 / (1.0 + exp(0.0 - x))


@inlined
def minus_abs(x: Vector) -> Vector:
    return reinterpret(reinterpret(x) | 0x80000000)


@inlined
def positive_part(x: Vector) -> Vector:
    return where(x < 0.0, 0.0, x)
