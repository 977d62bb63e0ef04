"""Layers that keep what their backward pass needs, and add to their parameters' gradients.

Each names its arrays by its id: a reference from the workspace back to the layer would keep both alive after a run.
"""

from typing import NamedTuple

from . import rowwise
from .products import Array, Workspace


class Parameter(NamedTuple):
    value: Array
    grad: Array

    def rows(self, start: int, stop: int) -> "Parameter":
        return Parameter(self.value[start:stop], self.grad[start:stop])


class Linear:
    def __init__(self, space: Workspace, weight: Parameter, bias: Parameter | None = None) -> None:
        self.space, self.weight, self.bias = space, weight, bias

    def refresh(self) -> None:
        """Read the weight again, after it has changed."""
        self._forward = self.space.pack((id(self), "forward"), self.weight.value.T)
        self._backward = self.space.pack((id(self), "backward"), self.weight.value)

    def __call__(self, x: Array, onto: Array | None = None) -> Array:
        self._x = x
        out = self.space((id(self), "out"), len(x), len(self.weight.value))
        return self.space.multiply(x, self._forward, out, onto, self.bias.value if self.bias else None)

    def back(self, d: Array, out: Array | None = None, onto: Array | None = None) -> Array:
        """The gradient of the input, plus `onto`. It overwrites the input, unless `out` is given."""
        grad = self.weight.grad
        self.space.multiply(d.T, self.space.pack("input", self._x), grad, onto=grad)
        if self.bias:
            rowwise.add_rows(d, self.bias.grad)
        return self.space.multiply(d, self._backward, self._x if out is None else out, onto)


class Norm:
    def __init__(self, space: Workspace, gain: Parameter, shift: Parameter) -> None:
        self.space, self.gain, self.shift = space, gain, shift

    def __call__(self, x: Array) -> Array:
        self._unit, self.scale = self.space((id(self), "unit"), *x.shape), self.space((id(self), "scale"), len(x))
        out = self.space((id(self), "out"), *x.shape)
        rowwise.norm(x, self.gain.value, self.shift.value, self._unit, self.scale, out)
        return out

    def back(self, d: Array, pull: Array | None = None) -> Array:
        pull = self.space("no pull", len(d)) if pull is None else pull
        rowwise.norm_back(d, self.gain.value, self._unit, self.scale, pull, self.gain.grad, self.shift.grad)
        return d


class Gelu:
    """gelu(x * scale + bias), with one scale per row. Works in place, both ways."""

    def __init__(self, space: Workspace, bias: Parameter) -> None:
        self.space, self.bias = space, bias

    def __call__(self, x: Array, scale: Array | None = None) -> Array:
        if scale is None:
            (scale := self.space("ones", len(x))).fill(1)
        self._scale, self._slope = scale, self.space((id(self), "slope"), *x.shape)
        rowwise.gelu(x, scale, self.bias.value, self._slope)
        return x

    def back(self, d: Array) -> Array:
        rowwise.gelu_back(d, self._scale, self._slope, self.bias.grad)
        return d
