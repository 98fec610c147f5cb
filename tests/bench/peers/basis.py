"""Peers for coverage in overlapping groups."""

from typing import Any

import numpy as np
from core import GivenPredictions
from harness import Data, Peer
from mapie.conditional_conformal_prediction import ConditionalSplitConformalRegressor


def features(data: Data) -> np.ndarray:
    return np.column_stack([data["predictions"], data["basis"]])


def basis_of(rows: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(rows)), rows[:, 1:]])


def calibrate(data: Data) -> Any:
    model = ConditionalSplitConformalRegressor(basis_of, GivenPredictions().fit())
    return model.conformalize(features(data), data["y"])


def conditional() -> list[Peer]:
    return [
        Peer(
            "MAPIE",
            calibrate,
            lambda model, d: model.predict_interval(features(d))[1],
            lambda bounds, _: [(bounds[:, 1] - bounds[:, 0]).mean()],
        )
    ]
