"""Layers that keep what their backward pass needs, and add to their parameters' gradients.

Like kernels, their methods only record: each is called once, and the tape does the work.
"""

from typing import Any, NamedTuple

import numpy as np

from . import rowwise
from .elementwise import accumulate
from .products import Products
from .tape import Array, zeros


class Parameter(NamedTuple):
    value: Array
    grad: Array

    @classmethod
    def zeros(cls, *shape: int) -> "Parameter":
        return cls(zeros(*shape), zeros(*shape))

    def at(self, *index: Any) -> "Parameter":
        return Parameter(self.value[index], self.grad[index])


class Linear:
    """Making one records the preparation of its weight, which must be replayed whenever that changes."""

    def __init__(self, products: Products, weight: Parameter, bias: Parameter | None = None) -> None:
        self.multiply, self.weight, self.bias = products.multiply, weight, bias
        self._forward, self._backward = products.prepare(weight.value.T), products.prepare(weight.value)

    def __call__(self, x: Array, *addends: Array, out: Array | None = None) -> Array:
        self._x, out = x, zeros(len(x), len(self.weight.value)) if out is None else out
        return self.multiply(x, self._forward, out, *addends, *([self.bias.value] if self.bias else []))

    def back(self, d: Array, *addends: Array, out: Array | None = None) -> Array:
        """The gradient of the input, plus the addends. It overwrites the input, unless `out` is given."""
        self.multiply(d.T, self._x, self.weight.grad, self.weight.grad)
        if self.bias:
            accumulate(self.bias.grad, d)
        return self.multiply(d, self._backward, self._x if out is None else out, *addends)


class Norm:
    """It keeps its input for itself."""

    def __init__(self, gain: Parameter, shift: Parameter) -> None:
        self.gain, self.shift = gain, shift

    def __call__(self, x: Array) -> Array:
        self._unit, self.scale = x, zeros(len(x))
        rowwise.norm(x, self.gain.value, self.shift.value, self.scale, out := zeros(*x.shape))
        return out

    def back(self, d: Array, pull: Array | None = None) -> Array:
        pull = zeros(len(d)) if pull is None else pull
        rowwise.norm_back(d, self.gain.value, self._unit, self.scale, pull, self.gain.grad, self.shift.grad)
        return d


class Gelu:
    """gelu(x * scale + bias), with one scale per row. Works in place, both ways."""

    def __init__(self, bias: Parameter) -> None:
        self.bias = bias

    def __call__(self, x: Array, scale: Array | None = None) -> Array:
        self._scale, self._slope = np.ones(len(x), np.float32) if scale is None else scale, zeros(*x.shape)
        rowwise.gelu(x, self._scale, self.bias.value, self._slope)
        return x

    def back(self, d: Array) -> Array:
        rowwise.gelu_back(d, self._scale, self._slope, self.bias.grad)
        return d
