"""Matrix products of float32 arrays, computed in float32 or from operands rounded to bfloat16.

A step is hundreds of products small enough to stay in cache. At that size a library's call overhead, its copies of
transposed operands and its bfloat16 results are a large share of the time; here there are none of the three.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
import torch
from numba import njit

from .tile import COLUMNS, ROWS, tile

Array = np.ndarray

# Kernels allocate nothing, so they do without reference counts (`_nrt`), which would cost more than a row's work.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}, "_nrt": False}
kernel: Any = njit(cache=True, nogil=True, **_OPTIONS)


@kernel
def _multiply(left: Array, panels: Array, bias: Array, onto: Array, add: bool, out: Array) -> None:
    for j in range(len(panels)):
        for i in range(0, len(left), ROWS):
            tile(left, i, panels[j], bias, onto, add, out, j * COLUMNS)  # pyright: ignore[reportCallIssue]


@kernel
def _pair(low: int, high: int) -> np.uint32:
    """Round the bits of two float32 to the nearest bfloat16, in one word."""
    return np.uint32(np.uint32(low + 0x8000) >> 16 | (high + 0x8000) & 0xFFFF0000)


@kernel
def _pair_columns(bits: Array, out: Array) -> None:
    for i in range(len(bits)):
        for j in range(bits.shape[1] // 2):
            out[i, j] = _pair(bits[i, 2 * j], bits[i, 2 * j + 1])
        if bits.shape[1] % 2:
            out[i, -1] = _pair(bits[i, -1], 0)


@kernel
def _pair_rows(bits: Array, out: Array) -> None:
    for i in range(len(bits) // 2):
        for j in range(bits.shape[1]):
            out[i, j] = _pair(bits[2 * i, j], bits[2 * i + 1, j])
    if len(bits) % 2:
        for j in range(bits.shape[1]):
            out[-1, j] = _pair(bits[-1, j], 0)


@kernel
def _pair_and_cut(bits: Array, panels: Array) -> None:
    """`_pair_rows`, then `_cut`, in one pass."""
    for k in range(panels.shape[1]):
        low, high = bits[2 * k], bits[min(2 * k + 1, len(bits) - 1)]
        present = np.uint32(0xFFFFFFFF if 2 * k + 1 < len(bits) else 0)
        for j in range(len(panels)):
            for c in range(COLUMNS):
                at = np.uint64(j * COLUMNS + c)
                panels[j, k, c] = _pair(low[at], high[at] & present)


@kernel
def _cut(words: Array, panels: Array) -> None:
    for k in range(len(words)):
        for j in range(len(panels)):
            for c in range(COLUMNS):
                panels[j, k, c] = words[k, np.uint64(j * COLUMNS + c)]  # unsigned, so numba need not wrap it


@kernel
def _cut_transposed(words: Array, panels: Array) -> None:
    for j in range(len(panels)):
        for c in range(0, COLUMNS, 8):
            for k in range(words.shape[1]):
                for near in range(8):
                    panels[j, k, c + near] = words[j * COLUMNS + c + near, k]


def padded(columns: int) -> int:
    """The next width that products accept."""
    return -(-columns // COLUMNS) * COLUMNS


class Workspace:
    """One thread's reusable arrays, and products that use them. Widths of results are multiples of COLUMNS."""

    def __init__(self, mixed: bool) -> None:
        self.mixed = mixed
        self._memory: dict[Hashable, Array] = {}
        self._views: dict[Hashable, Array] = {}

    def __call__(self, name: Hashable, *shape: int, dtype: type = np.float32) -> Array:
        """The array of that name, in that shape. It holds whatever its last user left."""
        view = self._views.get((name, shape))
        if view is None:
            size = int(np.prod(shape)) * np.dtype(dtype).itemsize
            if name not in self._memory or len(self._memory[name]) < size:
                self._memory[name] = torch.zeros(size, dtype=torch.uint8).numpy()  # torch aligns to cache lines
                self._views = {key: old for key, old in self._views.items() if key[0] != name}  # pyright: ignore
            view = self._views[name, shape] = self._memory[name][:size].view(dtype).reshape(shape)
        return view

    def pack(self, name: Hashable, right: Array) -> Array:
        """Lay out a right operand, which is contiguous or the transpose of that, for any number of products."""
        depth, dtype = ((len(right) + 1) // 2, np.uint32) if self.mixed else (len(right), np.float32)
        panels = self(name, right.shape[1] // COLUMNS, depth, COLUMNS, dtype=dtype)
        if not right.flags.c_contiguous:
            _cut_transposed(self._words(right.T), panels)
        elif self.mixed:
            _pair_and_cut(right.view(np.uint32), panels)
        else:
            _cut(right, panels)
        return panels

    def multiply(
        self, left: Array, panels: Array, out: Array, onto: Array | None = None, bias: Array | None = None
    ) -> Array:
        """out = left @ right + onto + bias, where `onto` may be `out`."""
        bias = self("zeros", out.shape[1]) if bias is None else bias
        _multiply(self._words(left), panels, bias, out if onto is None else onto, onto is not None, out)
        return out

    def _words(self, matrix: Array) -> Array:
        """The matrix as `tile` reads it, for a sum along its rows."""
        if not self.mixed:
            return matrix
        rows, depth = len(matrix), (matrix.shape[1] + 1) // 2
        if matrix.flags.c_contiguous:
            _pair_columns(matrix.view(np.uint32), words := self("words", rows, depth, dtype=np.uint32))
            return words
        _pair_rows(matrix.T.view(np.uint32), words := self("words", depth, rows, dtype=np.uint32))
        return words.T
