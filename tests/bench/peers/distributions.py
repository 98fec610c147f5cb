"""Peers for methods that start from a predictive distribution. Most have no library: there the
baseline is vectorised NumPy and SciPy, with no input checks."""

import math
from collections.abc import Callable
from typing import Any

import contourpy
import crepes
import numpy as np
from core import interval_digest
from harness import Data, Peer
from scipy import linalg, special


def threshold(scores: np.ndarray) -> float:
    rank = math.ceil((len(scores) + 1) * 0.9) - 1
    return float(np.partition(scores, rank)[rank])


def mean_of(values: Any, _: Data) -> list[float]:
    return [np.mean(values)]


def pit(cdf: Callable[[Any], Any], quantile: Callable[[float], float]) -> list[Peer]:
    def predict(score: float, d: Data) -> np.ndarray:
        reach = d["sd"] * quantile((1 + score) / 2)
        return np.stack([d["mean"] - reach, d["mean"] + reach], axis=1)

    def calibrate(d: Data) -> float:
        return threshold(np.abs(2 * cdf((d["y"] - d["mean"]) / d["sd"]) - 1))

    return [Peer("SciPy", calibrate, predict, interval_digest)]


def pit_normal() -> list[Peer]:
    return pit(special.ndtr, special.ndtri)


def pit_student() -> list[Peer]:
    return pit(lambda z: special.stdtr(5, z), lambda level: special.stdtrit(5, level))


def mixture_density(d: Data, rows: slice, y: np.ndarray) -> np.ndarray:
    means, sds, weights = (d[name][rows, None, :] for name in ("means", "sds", "weights"))
    z = (y[:, :, None] - means) / sds
    return np.asarray((weights / sds * np.exp(-0.5 * z * z)).sum(axis=2) / math.sqrt(2 * math.pi))


def on_grids(d: Data, use: Callable[[slice, np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    """Applies use(rows, density, step) to a 500-point grid a row, in blocks that fit the cache."""
    low = (d["means"] - 4 * d["sds"]).min(axis=1)
    step = ((d["means"] + 4 * d["sds"]).max(axis=1) - low) / 499
    blocks = [slice(start, start + 64) for start in range(0, len(low), 64)]
    grids = ((rows, low[rows, None] + step[rows, None] * np.arange(500)) for rows in blocks)
    return np.concatenate([use(rows, mixture_density(d, rows, y), step[rows]) for rows, y in grids])


def cti_grid() -> list[Peer]:
    return [
        Peer(
            "NumPy grid",
            lambda d: -threshold(-mixture_density(d, slice(None), d["y"][:, None])[:, 0]),
            lambda level, d: on_grids(d, lambda _, p, step: (p >= level).sum(axis=1) * step),
            mean_of,
        )
    ]


def hpd_grid() -> list[Peer]:
    def calibrate(d: Data) -> float:
        own = mixture_density(d, slice(None), d["y"][:, None])
        return threshold(
            on_grids(d, lambda rows, p, step: (p * (p > own[rows])).sum(axis=1) * step)
        )

    def predict(mass: float, d: Data) -> np.ndarray:
        def size(_: slice, p: np.ndarray, step: np.ndarray) -> np.ndarray:
            masses = np.cumsum(np.sort(p, axis=1)[:, ::-1], axis=1) * step[:, None]
            return np.asarray((masses <= mass).sum(axis=1) * step)

        return on_grids(d, size)

    return [Peer("NumPy grid", calibrate, predict, mean_of)]


def cti_own() -> list[Peer]:
    grid = np.linspace(-50, 50, 2000)

    def log_density(y: Any, mean: Any, sd: Any) -> Any:
        return -0.5 * ((y - mean) / sd) ** 2 - np.log(sd)

    def predict(level: float, d: Data) -> list[float]:
        rows = zip(d["mean"], d["sd"], strict=True)
        return [np.count_nonzero(log_density(grid, *row) >= level) * 100 / 1999 for row in rows]

    return [
        Peer(
            "NumPy grid",
            lambda d: -threshold(-log_density(d["y"], d["mean"], d["sd"])),
            predict,
            mean_of,
        )
    ]


def r2c() -> list[Peer]:
    def calibrate(d: Data) -> float:
        p = special.softmax(d["logits"], axis=1)
        own = p[np.arange(len(p)), np.clip(d["y"], 0, 49).astype(int), None]
        return threshold(
            np.where((d["y"] < 0) | (d["y"] > 50), np.inf, (p * (p > own)).sum(axis=1))
        )

    def predict(mass: float, d: Data) -> np.ndarray:
        p = special.softmax(d["logits"], axis=1)
        ordered = np.sort(p, axis=1)[:, ::-1]
        last = (np.cumsum(ordered, axis=1) - ordered <= mass).sum(axis=1) - 1
        return np.asarray(p >= ordered[np.arange(len(p)), last, None])

    return [Peer("NumPy", calibrate, predict, lambda sets, _: [sets.sum() / len(sets)])]


def system(predict: Callable[[Any, Data], Any], answer: Any = mean_of) -> list[Peer]:
    def fit(d: Data) -> Any:
        return crepes.ConformalPredictiveSystem().fit(d["y"] - d["predictions"], sigmas=d["scales"])

    return [Peer("crepes", fit, predict, answer)]


def system_percentiles() -> list[Peer]:
    return system(
        lambda model, d: model.predict_percentiles(
            d["predictions"], d["scales"], lower_percentiles=[5], higher_percentiles=[50, 95]
        ),
        lambda values, _: values.mean(axis=0),
    )


def system_cdf() -> list[Peer]:
    return system(
        lambda model, d: model.predict_p(d["predictions"], d["y"], d["scales"], smoothing=False)
    )


def system_crps() -> list[Peer]:
    return system(
        lambda model, d: model.evaluate(d["predictions"], d["y"], d["scales"], metrics=["CRPS"])[
            "CRPS"
        ]
    )


def boxes() -> list[Peer]:
    return [
        Peer(
            "NumPy",
            lambda d: threshold(np.abs(d["y"] - d["predictions"]).max(axis=1)),
            lambda reach, d: (d["predictions"] - reach, d["predictions"] + reach),
            lambda bounds, _: [bounds[0][0, 0], np.prod(bounds[1][0] - bounds[0][0])],
        )
    ]


def ellipsoids() -> list[Peer]:
    factor = np.linalg.cholesky(0.8 * np.eye(4) + 0.2)

    def calibrate(d: Data) -> float:
        white = linalg.solve_triangular(factor, (d["y"] - d["predictions"]).T, lower=True)
        return threshold(np.sqrt((white * white).sum(axis=0)))

    return [
        Peer(
            "SciPy",
            calibrate,
            lambda radius, d: (d["predictions"].copy(), np.full(len(d["y"]), radius)),
            lambda sets, _: [sets[1][0]],
        )
    ]


def plane() -> list[Peer]:
    xs, ys = np.meshgrid(*[np.linspace(-4, 4, 96)] * 2)

    def area(level: float, centre: float) -> float:
        heights = -((xs - centre) ** 2 + ys**2) / 2
        x, y = np.asarray(contourpy.contour_generator(xs, ys, heights).lines(level)[0]).T
        return float(abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2)

    return [
        Peer(
            "NumPy and ContourPy",
            # The density's constant goes into the level, so that it costs nothing a point.
            lambda d: math.log(2 * math.pi) - threshold(-d["logDensities"]),
            lambda level, d: [area(level, centre) for centre in d["centres"]],
            mean_of,
        )
    ]
