"""Attention over two tokens: each head gives the first token a share that is a sigmoid, and the second the rest.

In the first layer, `tokens[s]` names sample s's two rows in tables over (position, token). Activations hold all the
first positions, then all the second. `shares[s, position]` has one entry per head, and a last one for the residual
stream, which is a head that attends to its own position.
"""

import numpy as np

from .products import Array, kernel
from .rowwise import exp, f32


@kernel
def _sigmoid(x: f32) -> f32:
    return f32(1) / (f32(1) + exp(-x))


@kernel
def share(qkv: Array, tokens: Array, shares: Array) -> None:
    """First-layer shares, from a table indexed by [row, query or key or value, head, channel]."""
    heads, size = qkv.shape[2:]
    scale = f32(1 / np.sqrt(size))
    for s in range(len(tokens)):
        a, b = qkv[tokens[s, 0]], qkv[tokens[s, 1]]
        for h in range(heads):
            first = second = f32(0)
            for j in range(size):
                gap = a[1, h, j] - b[1, h, j]
                first += a[0, h, j] * gap
                second += b[0, h, j] * gap
            shares[s, 0, h], shares[s, 1, h] = _sigmoid(first * scale), _sigmoid(second * scale)
        shares[s, 0, heads], shares[s, 1, heads] = 1, 0


@kernel
def share_back(qkv: Array, tokens: Array, shares: Array, d_shares: Array, d_qkv: Array) -> None:
    heads, size = qkv.shape[2:]
    scale = f32(1 / np.sqrt(size))
    for s in range(len(tokens)):
        a, b, d_a, d_b = qkv[tokens[s, 0]], qkv[tokens[s, 1]], d_qkv[tokens[s, 0]], d_qkv[tokens[s, 1]]
        for h in range(heads):
            first = d_shares[s, 0, h] * shares[s, 0, h] * (f32(1) - shares[s, 0, h]) * scale
            second = d_shares[s, 1, h] * shares[s, 1, h] * (f32(1) - shares[s, 1, h]) * scale
            for j in range(size):
                gap = a[1, h, j] - b[1, h, j]
                d_a[0, h, j] += first * gap
                d_b[0, h, j] += second * gap
            for j in range(size):
                d_gap = first * a[0, h, j] + second * b[0, h, j]
                d_a[1, h, j] += d_gap
                d_b[1, h, j] -= d_gap


@kernel
def mix(table: Array, tokens: Array, shares: Array, out: Array) -> None:
    """Sum the heads' rows of table[row, head], weighted by their shares."""
    samples, heads = len(tokens), table.shape[1] - 1
    for s in range(samples):
        a, b, first, second = table[tokens[s, 0]], table[tokens[s, 1]], out[s], out[samples + s]
        for j in range(len(first)):
            first[j], second[j] = a[heads, j], b[heads, j]
        for h in range(heads):
            u, v = shares[s, 0, h], shares[s, 1, h]
            for j in range(len(first)):
                base, gap = b[h, j], a[h, j] - b[h, j]
                first[j] += base + u * gap
                second[j] += base + v * gap


@kernel
def mix_back(
    table: Array, tokens: Array, shares: Array, d: Array, d_table: Array, d_shares: Array, pull: Array
) -> None:
    """Add to d_table and d_shares. Set `pull` to each row's d . out, the gradient of a log scale on it."""
    samples = len(tokens)
    for s in range(samples):
        a, b, d_a, d_b = table[tokens[s, 0]], table[tokens[s, 1]], d_table[tokens[s, 0]], d_table[tokens[s, 1]]
        first, second = d[s], d[samples + s]
        pull_first = pull_second = f32(0)
        for h in range(table.shape[1]):
            u, v = shares[s, 0, h], shares[s, 1, h]
            d_u = d_v = f32(0)
            for j in range(len(first)):
                x, y, base, gap = first[j], second[j], b[h, j], a[h, j] - b[h, j]
                d_u += x * gap
                d_v += y * gap
                pull_first += x * base
                pull_second += y * base
                d_a[h, j] += u * x + v * y
                d_b[h, j] += (f32(1) - u) * x + (f32(1) - v) * y
            d_shares[s, 0, h] += d_u
            d_shares[s, 1, h] += d_v
            pull_first += u * d_u
            pull_second += v * d_v
        pull[s], pull[samples + s] = pull_first, pull_second


@kernel
def attend(query: Array, gaps: Array, shares: Array, value: Array) -> None:
    """The last layer, at the last position: turn its own `value` into the attended one.

    gaps[s, key or value, head] is the first token's less the second's.
    """
    samples, heads, size = query.shape
    scale = f32(1 / np.sqrt(size))
    for s in range(samples):
        for h in range(heads):
            score = f32(0)
            for j in range(size):
                score += query[s, h, j] * gaps[s, 0, h, j]
            shares[s, h] = u = _sigmoid(score * scale)
            for j in range(size):
                value[s, h, j] += u * gaps[s, 1, h, j]


@kernel
def attend_back(query: Array, gaps: Array, shares: Array, d: Array) -> None:
    """Replace `query` and `gaps` by their gradients. That of the value is d itself."""
    samples, heads, size = query.shape
    scale = f32(1 / np.sqrt(size))
    for s in range(samples):
        for h in range(heads):
            u, d_score = shares[s, h], f32(0)
            for j in range(size):
                d_score += d[s, h, j] * gaps[s, 1, h, j]
                gaps[s, 1, h, j] = u * d[s, h, j]
            d_score *= u * (f32(1) - u) * scale
            for j in range(size):
                query[s, h, j], gaps[s, 0, h, j] = d_score * gaps[s, 0, h, j], d_score * query[s, h, j]
