"""Peers for split conformal, CQR, classification, raw scores and evaluation."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import crepes
import numpy as np
import torch
from crepes.extras import hinge
from harness import Data, Peer
from mapie.classification import SplitConformalClassifier
from mapie.metrics import regression as metrics
from mapie.regression import SplitConformalRegressor
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from torchcp.classification import predictor
from torchcp.classification import score as class_scores
from torchcp.regression import score as band_scores
from torchcp.utils.common import calculate_conformal_value


class GivenPredictions(RegressorMixin, BaseEstimator):
    """MAPIE wraps a model. This one's features are its predictions."""

    def fit(self, *_: Any) -> "GivenPredictions":
        self.fitted_ = True
        return self

    def predict(self, features: np.ndarray) -> np.ndarray:
        return features[:, 0]


class GivenProbabilities(ClassifierMixin, BaseEstimator):
    def fit(self, features: np.ndarray, *_: Any) -> "GivenProbabilities":
        self.classes_ = np.arange(features.shape[1])
        return self

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        return features

    def predict(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(features.argmax(axis=1))


def interval_digest(bounds: Any, _: Data) -> list[float]:
    lower, upper = np.asarray(bounds).reshape(-1, 2).T
    return [lower[0], upper[0], lower[-1], (upper - lower).mean()]


def mean_size(sets: Any, _: Data) -> list[float]:
    return [np.asarray(sets).sum() / len(sets)]


def crepes_split() -> Peer:
    return Peer(
        "crepes",
        lambda d: crepes.ConformalRegressor().fit(
            d["y"] - d["predictions"], sigmas=d.get("scales"), bins=d.get("groups")
        ),
        lambda model, d: model.predict_int(
            d["predictions"], sigmas=d.get("scales"), bins=d.get("groups"), confidence=0.9
        ),
        interval_digest,
    )


def torch_band(score: Any, band: Callable[[Data], np.ndarray]) -> Peer:
    return Peer(
        "TorchCP",
        lambda d: calculate_conformal_value(
            score(torch.from_numpy(band(d)), torch.from_numpy(d["y"])), 0.1
        ),
        lambda threshold, d: score.generate_intervals(torch.from_numpy(band(d)), threshold),
        interval_digest,
    )


def split() -> list[Peer]:
    mapie = Peer(
        "MAPIE",
        lambda d: SplitConformalRegressor(GivenPredictions().fit()).conformalize(
            d["predictions"][:, None], d["y"]
        ),
        lambda model, d: model.predict_interval(d["predictions"][:, None])[1],
        interval_digest,
    )
    torchcp = torch_band(band_scores.ABS(), lambda d: d["predictions"][:, None])
    return [crepes_split(), mapie, torchcp]


def split_read() -> list[Peer]:
    def reading(peer: Peer) -> Peer:
        def predict(model: Any, d: Data) -> list[float]:
            lower, upper = np.asarray(peer.predict(model, d)).reshape(-1, 2).T
            return [lower.sum(), upper.sum()]

        return Peer(peer.name, peer.calibrate, predict, lambda totals, _: totals)

    return [reading(peer) for peer in split()]


def split_scaled() -> list[Peer]:
    return [crepes_split()]


def split_groups() -> list[Peer]:
    # crepes picks one rank too high in a group where (n + 1) alpha is a whole number.
    return [replace(crepes_split(), tolerance=5e-3)]


def cqr() -> list[Peer]:
    return [torch_band(band_scores.CQR(), lambda d: np.stack([d["lower"], d["upper"]], axis=1))]


def split_weighted() -> list[Peer]:
    def calibrate(d: Data) -> tuple[np.ndarray, np.ndarray]:
        scores = np.abs(d["y"] - d["predictions"])
        order = np.argsort(scores)
        return np.append(scores[order], np.inf), np.cumsum(d["weights"][order])

    def predict(model: tuple[np.ndarray, np.ndarray], d: Data) -> np.ndarray:
        scores, totals = model
        threshold = scores[np.searchsorted(totals, 0.9 * (totals[-1] + d["weights"]))]
        return np.stack([d["predictions"] - threshold, d["predictions"] + threshold], axis=1)

    return [Peer("NumPy", calibrate, predict, interval_digest)]


def torch_classifier(score: Any, by_class: bool = False, field: str = "probabilities") -> Peer:
    def calibrate(d: Data) -> Any:
        kind = predictor.ClassConditionalPredictor if by_class else predictor.SplitPredictor
        model = kind(score)
        # The margin score writes to its input.
        rows = d[field].copy() if isinstance(score, class_scores.Margin) else d[field]
        model.calculate_threshold(torch.from_numpy(rows), torch.from_numpy(d["y"]).long(), 0.1)
        return model

    return Peer(
        "TorchCP",
        calibrate,
        lambda model, d: model.predict_with_logits(torch.from_numpy(d[field])),
        mean_size,
    )


def mapie_classifier(score: str, **settings: Any) -> Peer:
    def calibrate(d: Data) -> Any:
        given = GivenProbabilities().fit(d["probabilities"])
        model = SplitConformalClassifier(given, conformity_score=score, random_state=0)
        return model.conformalize(d["probabilities"], d["y"])

    return Peer(
        "MAPIE",
        calibrate,
        lambda model, d: model.predict_set(d["probabilities"], settings or None)[1],
        mean_size,
    )


def lac() -> list[Peer]:
    torchcp = torch_classifier(class_scores.LAC("identity"))
    by_crepes = Peer(
        "crepes",
        lambda d: crepes.ConformalClassifier().fit(
            hinge(d["probabilities"], np.arange(d["probabilities"].shape[1]), d["y"])
        ),
        lambda model, d: model.predict_set(
            hinge(d["probabilities"]), confidence=0.9, smoothing=False
        ),
        mean_size,
        most_rows=1000,
    )
    return [torchcp, mapie_classifier("lac"), by_crepes]


def aps() -> list[Peer]:
    return [
        torch_classifier(class_scores.APS("identity")),
        mapie_classifier("aps", include_last_label="randomized"),
    ]


def raps() -> list[Peer]:
    return [torch_classifier(class_scores.RAPS("identity", False, penalty=0.01, kreg=1))]


def saps() -> list[Peer]:
    return [torch_classifier(class_scores.SAPS("identity", False))]


def topk() -> list[Peer]:
    return [torch_classifier(class_scores.TOPK("identity", False))]


def margin() -> list[Peer]:
    return [torch_classifier(class_scores.Margin("identity"))]


def lac_logits() -> list[Peer]:
    return [torch_classifier(class_scores.LAC(), field="logits")]


def lac_by_class() -> list[Peer]:
    return [torch_classifier(class_scores.LAC("identity"), by_class=True)]


def candidates() -> list[Peer]:
    return [
        Peer(
            "crepes",
            lambda d: crepes.ConformalClassifier().fit(d["truths"]),
            lambda model, d: model.predict_set(d["scores"], confidence=0.9, smoothing=False),
            mean_size,
            most_rows=1000,
        ),
        Peer(
            "TorchCP",
            lambda d: calculate_conformal_value(torch.from_numpy(d["truths"]), 0.1),
            lambda threshold, d: torch.from_numpy(d["scores"]) <= threshold,
            mean_size,
        ),
    ]


def p_values() -> list[Peer]:
    return [
        Peer(
            "crepes",
            lambda d: crepes.ConformalClassifier().fit(d["scores"]),
            lambda model, d: model.predict_p(d["scores"][:, None], smoothing=False),
            lambda values, _: [values.mean()],
        )
    ]


def evaluation() -> list[Peer]:
    def summarize(_: None, d: Data) -> list[float]:
        bounds = np.stack([d["lower"], d["upper"]], axis=1)[:, :, None]
        return [
            metrics.regression_coverage_score(d["y"], bounds)[0],
            metrics.regression_mean_width_score(bounds)[0],
            metrics.regression_mwi_score(d["y"], bounds, 0.9),
        ]

    return [Peer("MAPIE", lambda _: None, summarize, lambda values, _: values)]
