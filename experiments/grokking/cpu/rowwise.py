"""Layer norm, GELU and the loss, one pass over each row. A `_back` kernel adds to its parameters' gradients."""

import numpy as np

from .products import Array, kernel

f32 = np.float32
EPSILON = 1e-5  # torch.nn.LayerNorm's


@kernel
def exp(x: f32) -> f32:
    """exp in float32, without a library call, so that loops over it vectorise. Constant outside [-60, 60]."""
    x = min(max(x, f32(-60)), f32(60))
    n = np.rint(x * f32(1.4426950408889634))
    r = x - n * f32(0.6931471805599453)
    series = f32(1 / 24) + r * (f32(1 / 120) + r * f32(1 / 720))
    series = f32(1) + r * (f32(1) + r * (f32(1 / 2) + r * (f32(1 / 6) + r * series)))
    return series * np.int32((np.int32(n) + 127) << 23).view(np.float32)


@kernel
def gelu(x: Array, scale: Array, bias: Array, slope: Array) -> None:
    """Replace x by gelu(x * scale + bias), with one scale per row, and keep the derivative.

    The normal tail is formula 26.2.17 of Abramowitz and Stegun, whose error is under 7.5e-8.
    """
    for i in range(len(x)):
        factor = scale[i]
        for j in range(x.shape[1]):
            u = x[i, j] * factor + bias[j]
            density = f32(0.3989422804014327) * exp(f32(-0.5) * u * u)
            t = f32(1) / (f32(1) + f32(0.2316419) * abs(u))
            series = f32(1.781477937) + t * (f32(-1.821255978) + t * f32(1.330274429))
            tail = density * t * (f32(0.319381530) + t * (f32(-0.356563782) + t * series))
            below = tail if u < 0 else f32(1) - tail
            x[i, j] = u * below
            slope[i, j] = below + u * density


@kernel
def gelu_back(d: Array, scale: Array, slope: Array, d_bias: Array) -> None:
    for i in range(len(d)):
        factor = scale[i]
        for j in range(d.shape[1]):
            through = d[i, j] * slope[i, j]
            d_bias[j] += through
            d[i, j] = through * factor


@kernel
def norm(x: Array, gain: Array, shift: Array, unit: Array, scale: Array, out: Array) -> None:
    """Layer norm. `unit` is the standardised row and `scale` one over its deviation."""
    width = x.shape[1]
    for i in range(len(x)):
        mean = square = f32(0)
        for j in range(width):
            mean += x[i, j]
        mean /= f32(width)
        for j in range(width):
            square += (x[i, j] - mean) * (x[i, j] - mean)
        scale[i] = factor = f32(1) / np.sqrt(square / f32(width) + f32(EPSILON))
        for j in range(width):
            unit[i, j] = standard = (x[i, j] - mean) * factor
            out[i, j] = standard * gain[j] + shift[j]


@kernel
def norm_back(d: Array, gain: Array, unit: Array, scale: Array, pull: Array, d_gain: Array, d_shift: Array) -> None:
    """Take d from the output to the input. `pull` is the gradient of log(scale) from its other users."""
    width = d.shape[1]
    for i in range(len(d)):
        mean, along, factor = f32(0), pull[i], scale[i]
        for j in range(width):
            upstream, standard = d[i, j], unit[i, j]
            mean += upstream * gain[j]
            along += upstream * gain[j] * standard
            d_gain[j] += upstream * standard
            d_shift[j] += upstream
        mean /= f32(width)
        along /= f32(width)
        for j in range(width):
            d[i, j] = factor * (d[i, j] * gain[j] - mean - unit[i, j] * along)


@kernel
def add_rows(rows: Array, total: Array) -> None:
    for i in range(len(rows)):
        for j in range(len(total)):
            total[j] += rows[i, j]


@kernel
def _below_top(logits: Array, labels: Array, out: Array) -> tuple[float, int]:
    """Subtract each row's largest logit. Returns the labels' total shortfall, and how many labels are on top."""
    shortfall, right = 0.0, 0
    for i in range(len(out)):
        top = logits[i, 0]
        for j in range(out.shape[1]):
            top = max(top, logits[i, j])
        ties = 0
        for j in range(out.shape[1]):
            out[i, j] = np.float64(logits[i, j]) - top
            ties += logits[i, j] == top
        shortfall -= out[i, labels[i]]
        right += logits[i, labels[i]] == top and ties == 1
    return shortfall, right


@kernel
def _softmax_back(odds: Array, labels: Array, weight: float, d: Array) -> float:
    """Set d to the gradient of the weighted loss. Returns the sum of the rows' log totals."""
    logs = 0.0
    for i in range(len(odds)):
        total = 0.0
        for j in range(odds.shape[1]):
            total += odds[i, j]
        factor = weight / total
        for j in range(odds.shape[1]):
            d[i, j] = odds[i, j] * factor
        d[i, labels[i]] = (odds[i, labels[i]] - total) * factor
        logs += np.log(total)
    return logs


def cross_entropy(logits: Array, labels: Array, weight: float, odds: Array) -> tuple[float, int]:
    """The summed loss, in float64, and the count of right answers. The logits become `weight` times its gradient.

    `odds` is float64 scratch with one column per class; further columns of the logits are padding.
    """
    shortfall, right = _below_top(logits, labels, odds)
    return shortfall + _softmax_back(np.exp(odds, out=odds), labels, weight, logits), right
