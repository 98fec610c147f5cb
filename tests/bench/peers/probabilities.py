"""Peers for Venn-Abers, certified thresholds and the reliability curve."""

from typing import Any

import numpy as np
from harness import Data, Peer
from mapie.risk_control import BinaryClassificationController
from sklearn.calibration import calibration_curve
from venn_abers.venn_abers import VennAbers


def both_columns(second: np.ndarray) -> np.ndarray:
    return np.column_stack([1 - second, second])


def two_classes() -> list[Peer]:
    return [
        Peer(
            "venn-abers",
            lambda d: VennAbers().fit(both_columns(d["scores"]), d["y"]),
            lambda model, d: model.predict_proba(both_columns(d["scores"])),
            lambda result, _: [*result[1].mean(axis=0), result[0][:, 1].mean()],
        )
    ]


def many_classes() -> list[Peer]:
    """The package's own one-against-all call calibrates anew for each prediction."""

    def calibrate(data: Data) -> list[Any]:
        columns = enumerate(data["probabilities"].T)
        return [VennAbers().fit(both_columns(own), data["y"] == k) for k, own in columns]

    def predict(models: list[Any], data: Data) -> np.ndarray:
        pairs = zip(models, data["probabilities"].T, strict=True)
        each = [model.predict_proba(both_columns(own))[0][:, 1] for model, own in pairs]
        return np.asarray((each / np.sum(each, axis=0)).T)

    return [Peer("venn-abers", calibrate, predict, lambda rows, _: [*rows[0], *rows[-1]])]


def controller(risk: Any, target: float) -> list[Peer]:
    return [
        Peer(
            "MAPIE",
            lambda d: BinaryClassificationController(both_columns, risk, target, 0.95).calibrate(
                d["scores"], d["y"]
            ),
            lambda model, d: model.predict(d["scores"]),
            lambda flags, _: [flags.mean()],
        )
    ]


def precision() -> list[Peer]:
    return controller("precision", 0.7)


def recall() -> list[Peer]:
    return controller("recall", 0.9)


def reliability() -> list[Peer]:
    return [
        Peer(
            "scikit-learn",
            lambda _: None,
            lambda _, d: calibration_curve(d["y"], d["scores"], n_bins=10),
            lambda curve, _: curve[0],
        )
    ]
