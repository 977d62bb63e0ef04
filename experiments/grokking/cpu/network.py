"""The reference model with its redundant work removed: 2.1 MFLOP per sample and step, down from 4.8.

Up to its GELU, the first layer is a weighted sum of table rows: attention's output projection is linear, and so are
the layer norm (up to one scale per row) and the MLP's first product. The last layer is needed at one position only.
"""

from collections.abc import Mapping

import numpy as np

from . import attention
from .layers import Gelu, Linear, Norm, Parameter
from .products import Array, Workspace, padded

Parameters = Mapping[str, Parameter]


def _affine(parameters: Parameters, name: str) -> tuple[Parameter, Parameter]:
    return parameters[f"{name}weight"], parameters[f"{name}bias"]


def _scratch(space: Workspace, name: str, *shape: int) -> Parameter:
    return Parameter(space(name, *shape), space(f"{name} gradient", *shape))


class FirstLayer:
    """`refresh` builds the tables, `back` gathers their gradients chunk by chunk, and `finish` passes those on."""

    def __init__(self, space: Workspace, parameters: Parameters, heads: int) -> None:
        self.space, self.heads = space, heads
        self.token, self.position = parameters["token.weight"], parameters["position.weight"]
        self.project = Linear(space, *_affine(parameters, "layers.0.self_attn.in_proj_"))
        self.merge, self.merge_bias = _affine(parameters, "layers.0.self_attn.out_proj.")
        self.norm1 = Norm(space, *_affine(parameters, "layers.0.norm1."))
        up, self.up_bias = _affine(parameters, "layers.0.linear1.")
        self.up = Linear(space, up)
        self.gelu = Gelu(space, _scratch(space, "folded bias", len(up.value)))
        self.down = Linear(space, *_affine(parameters, "layers.0.linear2."))
        self.norm2 = Norm(space, *_affine(parameters, "layers.0.norm2."))

        (p, width), mlp = self.token.value.shape, len(up.value)
        self.d_qkv = space("qkv gradient", 2 * p, 3, heads, width // heads)
        self.stream = _scratch(space, "stream", 2 * p, heads + 1, width)
        # The MLP's input is the stream's rows times the norm's gain, then one row for the norm's shift.
        self.gained = space("gained", 2 * p * (heads + 1) + 1, width)
        self.d_hidden = space("hidden gradient", len(self.gained), mlp)

    def _by_head(self, matrix: Array) -> Array:
        """Split the columns of a matrix among the heads, as a view indexed by [head, row, channel]."""
        return matrix.reshape(len(matrix), self.heads, -1).transpose(1, 0, 2)

    def refresh(self) -> None:
        for linear in (self.project, self.up, self.down):
            linear.refresh()
        stream = self.stream.value
        embedded = (self.token.value + self.position.value[:, None]).reshape(len(stream), -1)
        self.qkv = self.project(embedded).reshape(self.d_qkv.shape)
        np.matmul(self._by_head(self.qkv[:, 2]), self._by_head(self.merge.value).mT, out=stream[:, :-1].swapaxes(0, 1))
        np.add(embedded, self.merge_bias.value, out=stream[:, -1])
        stream -= stream.mean(axis=2, keepdims=True)
        np.multiply(stream, self.norm1.gain.value, out=self.gained[:-1].reshape(stream.shape))
        self.gained[-1] = self.norm1.shift.value
        hidden = self.up(self.gained)
        np.add(hidden[-1], self.up_bias.value, out=self.gelu.bias.value)
        shape = (*stream.shape[:2], -1)
        self.hidden = Parameter(hidden[:-1].reshape(shape), self.d_hidden[:-1].reshape(shape))
        for gradient in (self.d_qkv, self.stream.grad, self.hidden.grad, self.gelu.bias.grad):
            gradient.fill(0)

    def __call__(self, tokens: Array) -> Array:
        self._tokens, self._shares = tokens, self.space("shares", len(tokens), 2, self.heads + 1)
        attention.share(self.qkv, tokens, self._shares)
        x = self.norm1(self._mix(self.stream.value, "mixed stream"))
        return self.norm2(self.down(self.gelu(self._mix(self.hidden.value, "mixed hidden"), self.norm1.scale), onto=x))

    def _mix(self, table: Array, name: str) -> Array:
        attention.mix(table, self._tokens, self._shares, out := self.space(name, 2 * len(self._tokens), table.shape[2]))
        return out

    def back(self, d: Array) -> None:
        tokens, shares, pull = self._tokens, self._shares, self.space("pull", len(d))
        (d_shares := self.space("shares gradient", *shares.shape)).fill(0)
        d_hidden = self.gelu.back(self.down.back(self.norm2.back(d)))
        attention.mix_back(self.hidden.value, tokens, shares, d_hidden, self.hidden.grad, d_shares, pull)
        self.norm1.back(d, pull)
        attention.mix_back(self.stream.value, tokens, shares, d, self.stream.grad, d_shares, pull)
        attention.share_back(self.qkv, tokens, shares, d_shares, self.d_qkv)

    def finish(self) -> None:
        stream, d = self.stream
        self.d_hidden[-1] = self.up_bias.grad[:] = self.gelu.bias.grad
        d_gained = self.up.back(self.d_hidden)
        self.norm1.shift.grad[:] += d_gained[-1]
        d_gained = d_gained[:-1].reshape(stream.shape)
        self.norm1.gain.grad[:] += np.einsum("rhj,rhj->j", d_gained, stream)
        d_gained *= self.norm1.gain.value
        d += d_gained
        d -= d.mean(axis=2, keepdims=True)
        d_heads, d_residual = d[:, :-1].swapaxes(0, 1), d[:, -1]
        d_residual.sum(axis=0, out=self.merge_bias.grad)
        np.matmul(d_heads.mT, self._by_head(self.qkv[:, 2]), out=self._by_head(self.merge.grad))
        np.matmul(d_heads, self._by_head(self.merge.value), out=self.d_qkv[:, 2].swapaxes(0, 1))
        d_embedded = self.project.back(self.d_qkv.reshape(len(d), -1)) + d_residual
        d_embedded = d_embedded.reshape(2, *self.token.value.shape)
        d_embedded.sum(axis=0, out=self.token.grad)
        d_embedded.sum(axis=1, out=self.position.grad)


class LastLayer:
    """From both positions to the logits. Keys enter by their difference alone, so their bias drops out."""

    def __init__(self, space: Workspace, parameters: Parameters, heads: int) -> None:
        self.space, self.heads = space, heads
        weight, bias = _affine(parameters, "layers.1.self_attn.in_proj_")
        width = weight.value.shape[1]
        self.query = Linear(space, weight.rows(0, width), bias.rows(0, width))
        self.value = Linear(space, weight.rows(2 * width, 3 * width), bias.rows(2 * width, 3 * width))
        self.gaps = Linear(space, weight.rows(width, 3 * width))
        self.merge = Linear(space, *_affine(parameters, "layers.1.self_attn.out_proj."))
        self.norm1 = Norm(space, *_affine(parameters, "layers.1.norm1."))
        up, up_bias = _affine(parameters, "layers.1.linear1.")
        self.up, self.gelu = Linear(space, up), Gelu(space, up_bias)
        self.down = Linear(space, *_affine(parameters, "layers.1.linear2."))
        self.norm2 = Norm(space, *_affine(parameters, "layers.1.norm2."))
        self.norm = Norm(space, *_affine(parameters, "norm."))

        self.unpadded = _affine(parameters, "head.")
        classes = padded(len(self.unpadded[0].value))
        self.padded = _scratch(space, "head", classes, width), _scratch(space, "head bias", classes)
        self.head = Linear(space, *self.padded)

    def refresh(self) -> None:
        for true, wide in zip(self.unpadded, self.padded, strict=True):
            wide.value[: len(true.value)] = true.value
            wide.grad.fill(0)
        for linear in (self.query, self.value, self.gaps, self.merge, self.up, self.down, self.head):
            linear.refresh()

    def __call__(self, both: Array) -> Array:
        n = len(both) // 2
        self._both, gap, x = both, both[:n], both[n:]
        gap -= x
        query, gaps, value = self.query(x), self.gaps(gap), self.value(x)
        self._saved = query, gaps, self.space("last shares", n, self.heads)
        attention.attend(*self._by_head(value))
        x = self.norm1(self.merge(value, onto=x))
        return self.head(self.norm(self.norm2(self.down(self.gelu(self.up(x)), onto=x))))

    def _by_head(self, value: Array) -> tuple[Array, Array, Array, Array]:
        (query, gaps, shares), n, heads = self._saved, len(value), self.heads
        return query.reshape(n, heads, -1), gaps.reshape(n, 2, heads, -1), shares, value.reshape(n, heads, -1)

    def back(self, d: Array) -> Array:
        d = self.norm2.back(self.norm.back(self.head.back(d)))
        d = self.norm1.back(self.up.back(self.gelu.back(self.down.back(d)), onto=d))
        d_value = self.merge.back(d)
        attention.attend_back(*self._by_head(d_value))
        d_query, d_gaps, _ = self._saved
        d_second = self.query.back(d_query, onto=self.value.back(d_value, out=d, onto=d))
        d_second -= self.gaps.back(d_gaps)
        return self._both  # whose halves the last two products overwrote

    def finish(self) -> None:
        for true, wide in zip(self.unpadded, self.padded, strict=True):
            true.grad[:] = wide.grad[: len(true.grad)]
