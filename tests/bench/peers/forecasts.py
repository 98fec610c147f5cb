"""Peers for forecast cones."""

from typing import Any

import numpy as np
import pandas as pd
from harness import Data, Peer
from statsforecast import StatsForecast
from statsforecast.models import AutoETS, SeasonalNaive
from statsforecast.utils import ConformalIntervals

HORIZON = 28
PERIOD = 7


def peer(name: str, model: Any) -> Peer:
    def forecast(data: Data) -> Any:
        series, length = data["y"].shape
        rows = pd.DataFrame(
            {
                "unique_id": np.repeat(np.arange(series), length),
                "ds": np.tile(np.arange(length), series),
                "y": data["y"].ravel(),
            }
        )
        return StatsForecast([model], freq=1).forecast(
            df=rows, h=HORIZON, level=[95], prediction_intervals=ConformalIntervals(2, HORIZON)
        )

    return Peer(name, forecast, lambda cones, _: cones, lambda c, _: [c[repr(model)].mean()])


def from_backtests() -> list[Peer]:
    return [peer("statsforecast", SeasonalNaive(PERIOD))]


def from_series() -> list[Peer]:
    """One damped seasonal smoothing, told its period, where we combine many and find it."""
    return [peer("statsforecast", AutoETS(PERIOD, model="AAA", damped=True))]
