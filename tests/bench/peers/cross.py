"""Peers for clustered classes, and for cross-conformal label sets and CQR."""

from typing import Any

import numpy as np
import torch
from core import interval_digest, mean_size
from harness import Data, Peer
from mapie.classification import CrossConformalClassifier
from mapie.regression import CrossConformalizedQuantileRegressor
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import QuantileRegressor
from sklearn.model_selection import PredefinedSplit
from torchcp.classification import predictor
from torchcp.classification import score as class_scores

FOLDS = 5


def clustered(score: Any) -> list[Peer]:
    def calibrate(d: Data) -> Any:
        model = predictor.ClusteredPredictor(score)
        model.calculate_threshold(
            torch.from_numpy(d["probabilities"]), torch.from_numpy(d["y"]).long(), 0.1
        )
        return model

    def predict(model: Any, d: Data) -> Any:
        return model.predict_with_logits(torch.from_numpy(d["probabilities"]))

    def coverage(sets: Any, d: Data) -> list[float]:
        return [np.asarray(sets)[np.arange(len(sets)), d["y"]].mean()]

    return [Peer("TorchCP", calibrate, predict, coverage)]


def clustered_lac() -> list[Peer]:
    return clustered(class_scores.LAC("identity"))


def clustered_aps() -> list[Peer]:
    return clustered(class_scores.APS("identity"))


def omitted_fold(features: np.ndarray) -> int:
    """A row's last feature is its fold. The others are what every fold's model says of it."""
    return int(np.bincount(features[:, -1].astype(int), minlength=FOLDS).argmin())


class GivenFoldProbabilities(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def fit(self, features: np.ndarray, _: np.ndarray) -> "GivenFoldProbabilities":
        self.fold_ = omitted_fold(features)
        self.classes_ = np.arange(features.shape[1] // FOLDS)
        return self

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        width = len(self.classes_)
        return features[:, self.fold_ * width : (self.fold_ + 1) * width]

    def predict(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(self.predict_proba(features).argmax(axis=1))


def cross_labels() -> list[Peer]:
    def features(d: Data) -> np.ndarray:
        return np.column_stack([*(d[f"fold{k}"] for k in range(FOLDS)), d["folds"]])

    def calibrate(d: Data) -> Any:
        model = CrossConformalClassifier(GivenFoldProbabilities(), cv=PredefinedSplit(d["folds"]))
        return model.fit_conformalize(features(d), d["y"])

    def predict(model: Any, d: Data) -> Any:
        return model.predict_set(features(d), agg_scores="crossval")[1]

    return [Peer("MAPIE", calibrate, predict, mean_size)]


class GivenFoldQuantiles(QuantileRegressor):  # type: ignore[misc]
    def fit(self, features: np.ndarray, *_: Any, **__: Any) -> "GivenFoldQuantiles":
        self.column_ = omitted_fold(features) + FOLDS * (self.quantile > 0.5)
        return self

    def predict(self, features: np.ndarray) -> np.ndarray:
        return features[:, self.column_]


# MAPIE knows its quantile models by name.
GivenFoldQuantiles.__name__ = "QuantileRegressor"


def cross_cqr() -> list[Peer]:
    def features(d: Data) -> np.ndarray:
        return np.column_stack([d["lower"], d["upper"], d["folds"]])

    def calibrate(d: Data) -> Any:
        model = CrossConformalizedQuantileRegressor(
            GivenFoldQuantiles(), cv=PredefinedSplit(d["folds"])
        )
        return model.fit_conformalize(features(d), d["y"])

    return [
        Peer("MAPIE", calibrate, lambda m, d: m.predict_interval(features(d))[1], interval_digest)
    ]
