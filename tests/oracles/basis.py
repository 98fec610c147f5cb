"""Writes thresholds from SciPy's HiGHS and MAPIE: python basis.py > ../js/fixtures/basis.json"""

import json
from typing import Any

import numpy as np
from mapie.conditional_conformal_prediction import ConditionalSplitConformalRegressor
from scipy.optimize import linprog
from sklearn.dummy import DummyRegressor

rng = np.random.default_rng(0)
NEW_ROWS = 6
# An infinite score, to the solver. A threshold that owes a share to one is infinite too.
HUGE = 1e6


def with_constant(rows: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(rows)), rows])


def highs_threshold(
    basis: np.ndarray, scores: np.ndarray, weights: np.ndarray, pull: np.ndarray, alpha: float
) -> float:
    """`pull` is the new row times its weight. Just short of it, the multiplier is the lowest."""
    result = linprog(
        -scores,
        A_eq=basis.T,
        b_eq=-(1 - alpha) * (1 - 1e-5) * pull,
        bounds=np.column_stack([-alpha * weights, (1 - alpha) * weights]),
        method="highs-ds",
    )
    if result.status == 2:
        return np.inf
    threshold = float(-result.eqlin.marginals @ pull / pull[0])
    return threshold if abs(threshold) < HUGE / 2000 else threshold * np.inf


def make_basis(kind: str, rows: int) -> np.ndarray:
    if kind == "continuous":
        return rng.normal(size=(rows, 4)).round(2)
    if kind == "overlapping":
        return (rng.random((rows, 5)) < [0.5, 0.4, 0.3, 0.2, 0.08]).astype(int)
    if kind == "collinear":
        parts = [np.eye(count)[rng.integers(0, count, rows)] for count in (3, 2)]
        return np.column_stack([*parts, np.zeros(rows)]).astype(int)
    return rng.integers(0, 4, (rows, 3))


def spelt(values: Any) -> list[Any]:
    return [float(v) if np.isfinite(v) else str(v).replace("inf", "Infinity") for v in values]


def highs_case(design: str, kind: str, n: int, alpha: float) -> dict[str, Any]:
    basis = make_basis(design, n + NEW_ROWS)
    scores = (np.abs(rng.normal(size=n)) * (1 + abs(basis[:n, 0]))).round(
        0 if kind == "tied" else 3
    )
    if kind == "infinite":
        scores[rng.random(n) < 0.3 + 0.65 * (basis[:n, 0] > 0.5)] = -HUGE
        scores[rng.random(n) < 0.04] = HUGE
    weights = np.ones(n + NEW_ROWS)
    if kind == "weighted":
        weights = (0.01 + rng.exponential(size=n + NEW_ROWS)).round(2)
    full = with_constant(basis)
    thresholds = [
        highs_threshold(full[:n], scores, weights[:n], weights[row] * full[row], alpha)
        for row in range(n, n + NEW_ROWS)
    ]
    return {
        "name": f"{design} columns, {n} {kind} scores",
        "alpha": alpha,
        "basis": basis.tolist(),
        "scores": spelt(np.where(abs(scores) == HUGE, np.copysign(np.inf, scores), scores)),
        "weights": weights.tolist() if kind == "weighted" else None,
        "thresholds": spelt(thresholds),
    }


def mapie_case(design: str, n: int, alpha: float) -> dict[str, Any]:
    basis = make_basis(design, n + NEW_ROWS)
    y = (rng.normal(size=n) * (1 + abs(basis[:n, 0]))).round(5)
    zero = DummyRegressor(strategy="constant", constant=0.0).fit(basis[:n], y)
    model = ConditionalSplitConformalRegressor(with_constant, zero, confidence_level=1 - alpha)
    _, bounds = model.conformalize(basis[:n], y).predict_interval(basis[n:])
    return {
        "name": f"{design} columns, {n} rows",
        "alpha": alpha,
        "basis": basis.tolist(),
        "y": y.tolist(),
        "upper": spelt(bounds[:, 1, 0]),
    }


DESIGNS = ["continuous", "overlapping", "collinear", "whole"]
cases = {
    "highs": [
        highs_case(design, kind, n, alpha)
        for design in DESIGNS
        for kind in ["smooth", "tied", "infinite", "weighted"]
        for n, alpha in [(19, 0.5), (99, 0.1)]
    ],
    "mapie": [
        mapie_case(design, n, alpha)
        for design in DESIGNS
        for n, alpha in [(150, 0.23), (300, 0.107)]
    ],
}
print(json.dumps(cases, separators=(",", ":")))
