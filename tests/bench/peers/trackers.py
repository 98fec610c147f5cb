"""Peers for trackers of many series and levels. No peer has either, so each runs a model apiece."""

import crepes
import numpy as np
from harness import Data, Peer

WINDOW = 500


def half_widths(levels: list[np.ndarray], data: Data) -> list[float]:
    return [(upper - data["predictions"]).mean() for upper in levels]


def started(errors: np.ndarray) -> crepes.ConformalRegressor:
    return crepes.ConformalRegressor().fit(errors[-WINDOW:])


def many_series() -> list[Peer]:
    def start(data: Data) -> dict[int, crepes.ConformalRegressor]:
        errors = data["y"] - data["predictions"]
        return {code: started(errors[data["series"] == code]) for code in np.unique(data["series"])}

    def run(models: dict[int, crepes.ConformalRegressor], data: Data) -> list[np.ndarray]:
        upper = np.empty(len(data["y"]))
        for code, model in models.items():
            rows = data["series"] == code
            bounds = model.predict_int_online(
                data["predictions"][rows], data["y"][rows], confidence=0.9
            )
            upper[rows] = bounds[:, 1]
        return [upper]

    return [Peer("crepes", start, run, half_widths)]


def two_levels() -> list[Peer]:
    return [
        Peer(
            "crepes",
            lambda d: started(d["y"] - d["predictions"]),
            lambda m, d: [
                m.predict_int_online(d["predictions"], d["y"], confidence=level)[:, 1]
                for level in (0.8, 0.95)
            ],
            half_widths,
        )
    ]
