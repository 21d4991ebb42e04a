"""The worked ideal observers on uniform NumPy grids, vectorised by broadcasting.

Reads cases as JSON: an example's name, a fine grid, and rows of inputs with the right answers. For each case it finds
the coarsest grid that meets the reference accuracy on every row, then times that grid.
"""

import json
import sys
import time

import numpy as np

ARCMINUTES = 10800 / np.pi


def bell(error, sd):
    return np.exp(error * error * (-0.5 / sd**2))


def centres(low, high, count):
    return low + (high - low) / count * (np.arange(count) + 0.5)


def moments(x, density):
    density = density / density.sum()
    mean = density @ x
    return mean, np.sqrt(density @ (x - mean) ** 2)


def correlated(row, grid):
    x = centres(30, 70, *grid)
    precision = np.linalg.inv(row["covariance"])
    errors = np.array(row["measurements"]) - x[:, None]
    mean, sd = moments(x, np.exp(-0.5 * ((errors @ precision) * errors).sum(1)))
    return {"weights": precision.sum(1) / precision.sum(), "estimate": mean, "variance": sd**2}


def drop_off(row, grid):
    """Any gain function: a table over outcomes and edges, then one over actions and outcomes."""
    x = centres(0, 10, *grid)
    belief = bell(x - 5, row["beliefSd"])
    gain = np.where(x[:, None] < x, x[:, None], -50.0)
    np.fill_diagonal(gain, (x - 50) / 2)
    worth = gain @ belief / belief.sum()
    if row["motorSdFraction"]:
        motor = bell(x - x[:, None], row["motorSdFraction"] * x[:, None])
        worth = motor @ worth / motor.sum(1)
    best = worth.argmax()
    return {"plan": x[best], "expectedGain": worth[best]}


def compression(row, grid):
    slant = centres(0, 90, *grid)
    cosine = np.cos(np.radians(slant))
    error = np.cos(np.radians(row["compressionSlant"])) - cosine
    wide = np.sqrt(0.03**2 + (0.25 * cosine) ** 2)
    disparity = bell(slant - row["disparitySlant"], 3.5)
    circle = 0.9 / 0.03 * bell(error, 0.03) * disparity
    posterior = circle + 0.1 / wide * bell(error, wide) * disparity
    total = posterior.sum()
    return {"map": slant[posterior.argmax()], "mean": posterior @ slant / total, "pCircle": circle.sum() / total}


def disambiguation(row, grid):
    depth, distance = centres(0, 30, grid[0]), centres(20, 250, grid[1])
    prior = bell(distance - 100, 30)
    if row["vergence"] is not None:
        prior = prior * bell(np.degrees(6.2 / distance) - row["vergence"], row["vergenceSd"])
    stereo = bell(depth[:, None] * (ARCMINUTES * 6.2 / distance**2) - row["disparity"], row.get("disparitySd", 0.5))
    motion = bell(depth[:, None] * (ARCMINUTES * 0.1 / distance) - row["velocity"], row.get("velocitySd", 1))
    joint = stereo * motion
    found = {
        "depth": moments(depth, joint @ prior),
        "distance": moments(distance, joint.sum(0) * prior),
        "productOfMarginals": moments(depth, (stereo @ prior) * (motion @ prior)),
    }
    return {name + kind: pair[i] for name, pair in found.items() for i, kind in enumerate(["Mean", "Sd"])}


def skew(row, grid):
    slant, tilt, spin = centres(0, 80, grid[0]), centres(45, 135, grid[1]), centres(-90, 90, grid[2])
    squares = 0
    for axis, turn in [("axis1", 0), ("axis2", 90)]:
        angle = np.radians(spin + turn)
        projected = np.degrees(np.arctan2(np.sin(angle), np.cos(np.radians(slant))[:, None] * np.cos(angle)))
        error = projected[:, None, :] + (tilt - row[axis])[:, None]
        error -= 180 * np.rint(error / 180)
        squares = squares + error * error
    # The floor keeps exp away from underflow, where it is slow.
    ridge = np.exp(np.maximum(squares * (-0.5 / row.get("axisSd", 2) ** 2), -700)).sum(2)
    stereo = bell(slant - row["stereoSlant"], 5)[:, None] * bell(tilt - 90, 8)
    posterior = ridge * stereo
    return {"slantMean": moments(slant, posterior.sum(1))[0], "tiltMean": moments(tilt, posterior.sum(0))[0]}


def accurate(model, rows, grid):
    for row in rows:
        for key, value in model(row, grid).items():
            if key not in row:
                continue
            allowed = 0.05 if model is skew else np.maximum(1e-3 * np.abs(row[key]), 1e-3)
            if not np.all(np.abs(value - np.array(row[key])) <= allowed):
                return False
    return True


def coarsest(model, rows, grid):
    """Thins one axis at a time by 5%, and stops at its first failure, so that no lucky grid is taken."""
    assert accurate(model, rows, grid)
    open_axes = set(range(len(grid)))
    while open_axes:
        for axis in sorted(open_axes):
            thinner = [int(count * 0.95) if i == axis else count for i, count in enumerate(grid)]
            if accurate(model, rows, thinner):
                grid = thinner
            else:
                open_axes.remove(axis)
    return grid


def milliseconds_per_row(model, rows, grid):
    best, start = np.inf, time.perf_counter()
    while time.perf_counter() - start < 2:
        before = time.perf_counter()
        for row in rows:
            model(row, grid)
        best = min(best, time.perf_counter() - before)
    return 1000 * best / len(rows)


def main():
    models = {model.__name__.replace("_", "-"): model for model in [correlated, drop_off, compression, disambiguation, skew]}
    results = []
    for case in json.load(sys.stdin):
        model, rows = models[case["name"]], case["rows"]
        grid = coarsest(model, rows, case["grid"])
        results.append({"grid": grid, "ms": milliseconds_per_row(model, rows, grid)})
    print(json.dumps(results))


main()
