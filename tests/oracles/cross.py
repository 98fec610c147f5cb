"""Writes reference values from MAPIE: python cross.py > ../js/fixtures/mapie-cross.json"""

import json
from typing import Any

import numpy as np
from mapie.classification import CrossConformalClassifier
from mapie.regression import CrossConformalizedQuantileRegressor
from sklearn.linear_model import LogisticRegression, QuantileRegressor
from sklearn.model_selection import PredefinedSplit

# MAPIE counts against alpha (n - 1). At this size that is the conformal rank.
ROWS, NEW_ROWS, FOLDS = 60, 25, 3

rng = np.random.default_rng(0)
x, fresh = rng.normal(size=(ROWS, 2)), rng.normal(size=(NEW_ROWS, 2))
folds = np.arange(ROWS) % FOLDS


def fit_folds(make: Any, y: np.ndarray, method: str) -> tuple[np.ndarray, np.ndarray]:
    """Each row's output by the model without its fold, and every model's for the new rows."""
    calls = [getattr(make().fit(x[folds != k], y[folds != k]), method) for k in range(FOLDS)]
    own = np.array([call(x) for call in calls])[folds, np.arange(ROWS)]
    return own, np.array([call(fresh) for call in calls])


def label_sets() -> dict[str, Any]:
    y = (np.column_stack([x, -x[:, 0]]) + 0.7 * rng.gumbel(size=(ROWS, 3))).argmax(axis=1)
    own, new = fit_folds(LogisticRegression, y, "predict_proba")
    model = CrossConformalClassifier(LogisticRegression(), cv=PredefinedSplit(folds))
    sets = model.fit_conformalize(x, y).predict_set(fresh, agg_scores="crossval")[1][:, :, 0]
    return {
        "data": {"probabilities": own, "y": y, "folds": folds},
        "new": new,
        "sets": [np.flatnonzero(row) for row in sets],
    }


def intervals() -> dict[str, Any]:
    y = x[:, 0] + np.exp(x[:, 1] / 2) * rng.normal(size=ROWS)
    lower, new_lower = fit_folds(lambda: QuantileRegressor(quantile=0.05, alpha=0), y, "predict")
    upper, new_upper = fit_folds(lambda: QuantileRegressor(quantile=0.95, alpha=0), y, "predict")
    model = CrossConformalizedQuantileRegressor(
        QuantileRegressor(alpha=0), cv=PredefinedSplit(folds)
    )
    bounds = model.fit_conformalize(x, y).predict_interval(fresh)[1][:, :, 0]
    return {
        "data": {"lower": lower, "upper": upper, "y": y, "folds": folds},
        "new": {"lower": new_lower.T, "upper": new_upper.T},
        "bounds": bounds,
    }


print(json.dumps({"labels": label_sets(), "cqr": intervals()}, default=lambda a: a.tolist()))
