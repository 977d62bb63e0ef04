"""Functions of each element, broadcast as in numpy."""

import operator
from collections.abc import Callable, Iterator
from math import factorial, log
from typing import Any

import numpy as np

from .tape import Array, kernel
from .vectors import Value, View, loop, spans, where

BLOCK = 64  # elements of a long row to take at once: enough independent work to fill the pipelines


def _blocks(shape: tuple[int, ...]) -> Iterator[tuple[Any, ...]]:
    if len(shape) == 1:
        return ((j,) for j in spans(shape[0], BLOCK))
    return ((i, *rest) for i in loop(shape[0]) for rest in _blocks(shape[1:]))


@kernel
def _each(function: Callable[..., Any], out: View, *inputs: View) -> None:
    for index in _blocks(out.shape):
        out[index] = function(*(x[index] for x in inputs))


def each(function: Callable[..., Any], out: Array, *inputs: Array) -> Array:
    """out = function(*inputs). The function is part of the compiled code's key, so it must not be a fresh lambda."""
    _each(function, *np.broadcast_arrays(out, *inputs))
    return out


def _same(x: Value) -> Value:
    return x


def _zero() -> float:
    return 0


def copy(out: Array, x: Array) -> Array:
    return each(_same, out, x)


def clear(out: Array) -> None:
    each(_zero, out.reshape(-1) if out.flags.c_contiguous else out)


def accumulate(out: Array, x: Array) -> None:
    """Add x, summed over any axes along which `out` broadcasts."""
    each(operator.add, out, out, x)


def exp(x: Value) -> Value:
    """To the precision of the type. Constant beyond ±60, which keeps gradients clear of slow subnormal numbers."""
    terms, fraction, bias = (7, 23, 127) if x.dtype == "float32" else (13, 52, 1023)
    x = where(x < -60, -60, x)
    x = where(x > 60, 60, x)
    offset = 1.5 * 2**fraction + bias  # adding it rounds to a whole number, and leaves its exponent in the low bits
    shifted = x * (1 / log(2)) + offset
    rest = x - (shifted - offset) * log(2)
    power = (shifted.cast("bitcast", x.dtype.replace("float", "int")) << fraction).cast("bitcast", x.dtype)
    return power * polynomial(rest, *(1 / factorial(k) for k in range(terms)))


def polynomial(x: Value, *coefficients: float) -> Any:
    """From the constant term up."""
    first, *rest = coefficients
    return first + x * polynomial(x, *rest) if rest else first


def sigmoid(x: Value) -> Value:
    return 1 / (1 + exp(-1 * x))
