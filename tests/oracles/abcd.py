import numpy as np

from .windows import halves, level, permutation_threshold, principal_axes, scaler

SPECS = ["abcd", "abcd:preset=paper", "abcd:preset=paper,window=240,stride=7,alpha=0.3,bound=0.01"]
ROWS = slice(2300, 3600)
TOLERANCE = 1e-3


def bernstein(losses, split, bound):
    """The paper's bound on the probability of so large a gap, along the last axis."""
    one, other = losses[..., :split], losses[..., split:]
    gap, total = abs(one.mean(axis=-1) - other.mean(axis=-1)), 0
    for side in (one, other):
        part = gap * (1 - side.shape[-1] / losses.shape[-1])
        spread = side.var(axis=-1, ddof=1) + bound * part / 3
        total += 2 * np.exp(-side.shape[-1] * part**2 / (2 * spread))
    return total


def splits(size):
    return [size - 30 - i * (size - 60) // 20 for i in range(20)]


def loss_of(reference, components):
    scaled = scaler(reference)
    mean, axes = principal_axes(scaled(reference), int(components * reference.shape[1]))
    return lambda row: np.mean(((scaled(row) - mean) @ (np.eye(len(row)) - axes.T @ axes)) ** 2)


def alarms(block, components, bound, alpha, **params):
    reference_size, window, stride = params["reference_size"], params["window"], params["stride"]

    def evidence(losses):
        return -np.log([bernstein(losses, at, bound) for at in splits(losses.shape[-1])])

    def threshold(losses):
        if alpha:
            return -np.log(alpha)
        each = level(window, **params)
        return permutation_threshold(lambda orders: evidence(orders).max(axis=0), losses, each)

    start = 0
    while start + reference_size < len(block):
        reference = block.rows[start : start + reference_size]
        fitting, held = (reference, []) if alpha else halves(reference)
        loss = loss_of(fitting, components)
        losses = [loss(row) for row in held]
        for seen, row in enumerate(block.rows[start + reference_size :], 1):
            if len(losses) == window:
                del losses[window // 2 : -(window // 4)]
            losses.append(loss(row))
            if seen >= 60 and (seen - 60) % stride == 0:
                found, size = evidence(np.array(losses)), len(losses)
                if found.max() > threshold(losses):
                    end = start + reference_size + seen
                    yield end - 1, found.max()
                    after = size - splits(size)[found.argmax()]
                    start = end - min(after, window // 4, reference_size)
                    break
        else:
            return
