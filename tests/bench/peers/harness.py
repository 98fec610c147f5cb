"""Times the Python peers. Reads one request a line, and writes one reply a line."""

import importlib.util
import json
import math
import os
import signal
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

Data = dict[str, np.ndarray]


PATIENCE_SECONDS = 120
# A peer is stopped sooner, once it is this far behind another.
FAR_BEHIND_TIMES, FAR_BEHIND_SECONDS = 3, 4


class GaveUp(BaseException):
    """A peer is too slow to wait for."""


def give_up(*_: Any) -> None:
    raise GaveUp


@dataclass
class Peer:
    name: str
    calibrate: Callable[[Data], Any]
    predict: Callable[[Any, Data], Any]
    answer: Callable[[Any, Data], Iterable[float]]
    # For a peer whose method differs, as a randomized one does.
    tolerance: float | None = None
    # For a peer that would take minutes on more.
    most_rows: float = math.inf


def load(files: dict[str, dict[str, Any]]) -> Data:
    return {
        field: np.fromfile(file["path"], dtype=file["dtype"]).reshape(file["dims"])
        for field, file in files.items()
    }


def milliseconds(work: Callable[[], Any], first: float) -> float:
    """The median time of a call. A job that takes seconds is timed once."""
    if first > 1.5:
        return 1000 * first
    warm = time.perf_counter() + (0.6 if first > 0.0003 else 0.12) - first
    while time.perf_counter() < warm:
        work()
    samples: list[float] = []
    end = time.perf_counter() + 0.25
    while len(samples) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        work()
        samples.append(time.perf_counter() - start)
    return 1000 * statistics.median(samples)


def measure(
    peer: Peer, calibration: Data, test: Data, predict_only: bool, patience: float
) -> dict[str, Any]:
    model = peer.calibrate(calibration) if predict_only else None

    def work() -> Any:
        return peer.predict(model if predict_only else peer.calibrate(calibration), test)

    start = time.perf_counter()
    signal.alarm(math.ceil(patience))
    try:
        result = work()
    except GaveUp:
        return {"name": f"{peer.name}, stopped", "ms": 1000 * patience}
    finally:
        signal.alarm(0)
    first = time.perf_counter() - start
    return {
        "name": peer.name,
        "first": 1000 * first,
        "ms": milliseconds(work, first),
        "answer": [
            str(float(value)).replace("inf", "Infinity") for value in peer.answer(result, test)
        ],
        "tolerance": peer.tolerance,
    }


def prepare_torch() -> None:
    torch = importlib.import_module("torch")
    torch.set_num_threads(1)
    # TorchCP imports a graph library, unused here, that needs what PyTorch has since removed.
    vars(torch.jit).setdefault("script", lambda function: function)


def ask_elsewhere(area: str, line: str) -> str | None:
    """The reply of an area whose peers have a Python of their own, in COVERSET_PYTHON_<AREA>."""
    env = dict(os.environ)
    python = env.pop(f"COVERSET_PYTHON_{area.upper()}", None)
    if python is None:
        return None
    replies = subprocess.check_output([python, __file__], input=line, env=env, text=True)
    return replies.splitlines()[-1]


def main() -> None:
    # Peers turn their warnings back on, and should not be timed printing them.
    warnings.showwarning = lambda *_, **__: None
    signal.signal(signal.SIGALRM, give_up)
    if importlib.util.find_spec("torch"):
        prepare_torch()
    replies, sys.stdout = sys.stdout, sys.stderr
    print("ready", file=replies, flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        if answered := ask_elsewhere(request["area"], line):
            print(answered, file=replies, flush=True)
            continue
        peers = getattr(importlib.import_module(request["area"]), request["peers"])()
        calibration, test = load(request["calibration"]), load(request["test"])
        rows = max(len(values) for values in calibration.values())
        peers = [peer for peer in peers if rows <= peer.most_rows]
        reply: list[dict[str, Any]] = []
        for peer in peers:
            behind = [FAR_BEHIND_TIMES * other["ms"] / 1000 + FAR_BEHIND_SECONDS for other in reply]
            patience = min([PATIENCE_SECONDS, *behind])
            reply.append(measure(peer, calibration, test, request["size"] == "one", patience))
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
