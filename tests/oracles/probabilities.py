"""Writes reference values from venn-abers, MAPIE, SciPy and scikit-learn.

python probabilities.py > ../js/fixtures/probabilities.json
"""

import json
from typing import Any

import numpy as np
from mapie.metrics.calibration import expected_calibration_error
from mapie.risk_control import BinaryClassificationController
from scipy.stats import binom
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss
from venn_abers.venn_abers import predict_proba_prefitted_va

rng = np.random.default_rng(0)


def both_columns(second: np.ndarray) -> np.ndarray:
    return np.column_stack([1 - second, second])


def venn_abers_case(classes: int, rows: int, decimals: int) -> dict[str, Any]:
    given = np.round(rng.dirichlet(np.ones(classes), rows + 12), decimals)
    y = np.array([rng.choice(classes, p=row**2 / (row**2).sum()) for row in given[:rows]])
    known, new = given[:rows], given[rows - 3 :]
    probability, bounds = predict_proba_prefitted_va(known, y, new, va_tpe="one_vs_all")
    return {
        "probabilities": known.tolist(),
        "y": y.tolist(),
        "new": new.tolist(),
        "lower": np.array(bounds)[:, :, 0].T.tolist(),
        "upper": np.array(bounds)[:, :, 1].T.tolist(),
        "probability": probability.tolist(),
        "brier": brier_score_loss(y, known / known.sum(axis=1, keepdims=True)),
    }


scores = np.round(rng.uniform(size=400), 2)
outcomes = (rng.uniform(size=400) < 1 / (1 + np.exp(5 - 10 * scores))).astype(int)


def threshold_case(name: str, risk: str, target: float, delta: float) -> dict[str, Any]:
    controller = BinaryClassificationController(
        both_columns,
        risk,
        target,
        confidence_level=1 - delta,
        list_predict_params=np.unique(scores),
        fwer_method="bonferroni_holm" if risk == "precision" else "fixed_sequence",
    )
    valid = controller.calibrate(scores, outcomes).valid_predict_params
    boldest = valid.max() if risk == "recall" else valid.min()
    case = {"options": {name: target, "delta": delta}, "threshold": boldest}
    if risk == "recall":
        # MAPIE rounds a rate back up to a count, and so at times counts one miss too many.
        positives = np.sort(scores[outcomes == 1])
        passes = binom.cdf(np.arange(len(positives)), len(positives), 1 - target) <= delta
        case["exact"] = positives[passes][-1]
    return case


observed, predicted = calibration_curve(outcomes, scores, n_bins=8)
cases = {
    "vennAbers": [venn_abers_case(*shape) for shape in [(2, 60, 6), (2, 90, 1), (4, 80, 2)]],
    "scores": scores.tolist(),
    "y": outcomes.tolist(),
    "thresholds": [
        threshold_case(name, risk, target, delta)
        for name, risk, targets in [
            ("precision", "precision", (0.7, 0.85)),
            ("recall", "recall", (0.8, 0.95)),
            ("falsePositiveRate", "fpr", (0.05, 0.2)),
        ]
        for target in targets
        for delta in (0.05, 0.2)
    ],
    "curve": {"observed": observed.tolist(), "predicted": predicted.tolist()},
    # MAPIE counts the ends of the bins, and gives the probability 0 a bin of its own.
    "calibrationError": expected_calibration_error(
        outcomes[scores > 0], scores[scores > 0], num_bins=9
    ),
    "brier": brier_score_loss(outcomes, scores),
}
print(json.dumps(cases, separators=(",", ":")))
