import numpy as np

from .windows import grid, principal_axes, scaler

SPECS = ["abcd:preset=paper", "abcd:preset=paper,window=240,stride=7,alpha=0.3,bound=0.01"]
ROWS = slice(2300, 3600)
TOLERANCE = 1e-4


def bernstein(one, other, bound):
    gap, size = abs(np.mean(one) - np.mean(other)), len(one) + len(other)
    sides = [(side, gap * (1 - len(side) / size)) for side in (one, other)]
    return 2 * sum(
        np.exp(-len(x) * part**2 / (2 * (np.var(x, ddof=1) + bound * part / 3)))
        for x, part in sides
    )


def alarms(block, reference_size, window, stride, components, bound, alpha, **_):
    start = 0
    while start + reference_size < len(block):
        reference, losses = block.rows[start : start + reference_size], []
        scaled = scaler(reference)
        mean, axes = principal_axes(scaled(reference), int(components * reference.shape[1]))
        for seen, row in enumerate(block.rows[start + reference_size :], 1):
            if len(losses) == window:
                del losses[window // 2 : -(window // 4)]
            centred = scaled(row) - mean
            losses.append(np.mean(grid(centred - grid(axes @ centred) @ axes) ** 2))
            if seen >= 60 and (seen - 60) % stride == 0:
                series, size = np.array(losses), len(losses)
                splits = [size - 30 - i * (size - 60) // 20 for i in range(20)]
                chances = [bernstein(series[:at], series[at:], bound) for at in splits]
                if min(chances) < alpha:
                    end = start + reference_size + seen
                    yield end - 1, -np.log(min(chances))
                    start = end - min(
                        size - splits[np.argmin(chances)], window // 4, reference_size
                    )
                    break
        else:
            return
