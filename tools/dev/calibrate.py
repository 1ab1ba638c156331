"""Fits the calibrated model's parameters to `crowdsim validate`.

Each round runs random candidates round the best point so far, each with seeds of its own, fits a plane to every figure
that they yield, and moves to where those planes come closest to the measurements. It sees only the cases that
`validate` marks as fitted. The others are held out, and reported apart at the end.

Run it as: tools/dev/python tools/dev/calibrate.py --rounds 6
"""

import argparse
import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

Row = dict[str, Any]
Array = NDArray[np.float64]

#: The search keeps within these ranges. Parameters that are not listed keep their values.
SPACE = {
    "relaxation": (0.25, 0.6),
    "time_gap": (0.3, 0.9),
    "open_gap": (0.1, 0.8),
    "following": (0.2, 0.7),
    "lane": (0.1, 0.32),
    "lane_edge": (4.0, 20.0),
    "creep": (0.03, 0.12),
    "crowding": (2.0, 3.6),
    "jam_density": (4.0, 6.5),
    "closing_up": (2.0, 8.0),
    "converging": (4.0, 20.0),
    "sidestep": (0.5, 3.0),
    "berth": (0.45, 0.95),
    "anticipation": (0.3, 2.5),
    "spreading": (0.5, 4.5),
    "imitation": (0.4, 1.05),
    "strength": (0.0, 2.5),
    "reach": (0.1, 0.5),
    "damping": (0.5, 8.0),
    "range": (1.6, 2.5),
    "wall_strength": (0.3, 5.0),
    "wall_reach": (0.1, 0.45),
    "wall_crowding": (0.3, 1.4),
}
LOW, HIGH = np.array(list(SPACE.values())).T


def validate(program: Path, parameters: dict[str, float], *flags: str) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "result.json"
        settings = [f"--set={name}={value}" for name, value in parameters.items()]
        command = [str(program), "validate", f"--json={file}", *settings, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode > 1:
            raise SystemExit(done.stderr)
        result: Row = json.loads(file.read_text())
    return result


def parameters_at(point: Array) -> dict[str, float]:
    return {name: float(f"{value:.3g}") for name, value in zip(SPACE, LOW + (HIGH - LOW) * point, strict=True)}


def figures_at(program: Path, point: Array, seed: int) -> list[Row]:
    result = validate(program, parameters_at(point), f"--seed={seed}", "--seeds=1", "--threads=1", "--only=fitted")
    return [row for row in result["checks"] if span_of(row)]


def span_of(row: Row) -> tuple[float, float] | None:
    """Returns what people do: one measured value, or the span of the published ones. Other checks have neither."""
    name: str = row["name"]
    if name.startswith(("Corridor", "Stair", "Escalator")):
        return (row["min"], row["max"]) if "min" in row else None
    return (row["reference"], row["reference"]) if "reference" in row else None


def cost_of(row: Row, value: float) -> float:
    """Returns the cost of an error, which is about 1 at 10 % and grows slowly, so that no one run decides the fit.

    The tolerances of the checks play no part, so that they remain a test of the result.
    """
    low, high = span_of(row) or (value, value)
    error = max(low - value, value - high, 0) / max(0.1 * high, 0.03)
    weight = 3 if row["name"].startswith("Door") else 1
    return float(weight * (np.hypot(error, 0.3) - 0.3 + 0.12 * error**2))


def improve(centre: Array, spread: float, points: Array, figures: list[list[Row]]) -> tuple[Array, float]:
    """Returns the cheapest point near `centre` on planes fitted to the samples, of which the nearer count more."""
    rows = figures[0]
    values = np.array([[row["measured"] or 0.0 for row in sample] for sample in figures])
    offsets = (points - centre) / spread
    weights = np.exp(-np.mean(offsets**2, axis=1) / 2)[:, None]
    terms = np.column_stack([np.ones(len(points)), offsets])
    ridge = np.diag([0.0] + [3.0] * len(centre))
    planes = np.linalg.solve(terms.T @ (weights * terms) + ridge, terms.T @ (weights * values))

    def cost(offset: Array) -> float:
        predicted = planes[0] + offset @ planes[1:]
        return float(sum(map(cost_of, rows, predicted)) + 0.15 * offset @ offset)

    bounds = [(max(-x / spread, -2), min((1 - x) / spread, 2)) for x in centre]
    best = minimize(cost, np.zeros(len(centre)), bounds=bounds)
    return centre + spread * best.x, cost(np.zeros(len(centre)))


def search(start: dict[str, float], options: argparse.Namespace) -> dict[str, float]:
    centre = np.clip((np.array([start[name] for name in SPACE]) - LOW) / (HIGH - LOW), 0, 1)
    chance = np.random.default_rng(1)
    points: list[Array] = []
    figures: list[list[Row]] = []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for _ in range(options.rounds):
            batch = np.clip(centre + options.spread * chance.choice([-1, 1], (options.candidates, len(centre))), 0, 1)
            first_seed = 1000 + len(points)  # `validate` never reports on these seeds.
            figures += pool.map(figures_at, repeat(options.program), batch, range(first_seed, first_seed + len(batch)))
            points += list(batch)
            centre, cost = improve(centre, options.spread, np.array(points), figures)
            print(f"cost {cost:.1f}; next", json.dumps(parameters_at(centre)), flush=True)
    return parameters_at(centre) if points else {}


def report(program: Path, parameters: dict[str, float]) -> None:
    checks = validate(program, parameters, "--seeds=10", "--only=Door", "--only=Experiment")["checks"]
    for row in checks:
        if "mean error" in row["name"]:
            print(f"{row['name']}: {row['measured']:.1f} %")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[2] / "build/crowdsim")
    parser.add_argument("--rounds", type=int, default=6, help="0 only reports on the defaults")
    parser.add_argument("--candidates", type=int, default=80, help="runs of each case in a round")
    parser.add_argument("--spread", type=float, default=0.07, help="of the candidates, as a fraction of each range")
    parser.add_argument("--start", type=json.loads, default={}, help="JSON of values to start from (the defaults)")
    options = parser.parse_args()
    start = validate(options.program, options.start, "--only=RiMEA 1")["parameters"]
    report(options.program, search(start, options))


if __name__ == "__main__":
    main()
