"""Searches the calibrated model's parameters with CMA-ES, scoring each candidate by `crowdsim validate`.

Run it as: tools/python tools/calibrate.py --minutes 30
Only the cases in FIT are seen. The other door widths and experiments are held out, and reported apart at the end.
"""

import argparse
import json
import math
import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import Any

import cma

Row = dict[str, Any]

#: The bounds of the search. Parameters that are not listed keep their values.
SPACE = {
    "relaxation": (0.15, 0.6),
    "time_gap": (0.45, 1.1),
    "following": (0.0, 0.8),
    "lane": (0.0, 0.4),
    "lane_edge": (1.0, 14.0),
    "creep": (0.03, 0.25),
    "strength": (0.0, 8.0),
    "reach": (0.1, 0.8),
    "damping": (0.0, 8.0),
    "sidestep": (0.0, 4.0),
    "berth": (0.3, 1.1),
    "overtaking": (0.0, 3.0),
    "anticipation": (0.0, 1.2),
    "bias": (0.01, 0.25),
    "crowding": (2.0, 10.0),
    "spreading": (0.0, 4.0),
    "imitation": (0.3, 1.4),
    "elbow": (0.0, 1.5),
    "x_comfort": (0.1, 0.8),
    "x_cost": (0.01, 0.3),
    "x_radius": (0.14, 0.2),
    "wall_strength": (0.0, 10.0),
    "wall_reach": (0.05, 0.5),
    "wall_crowd": (0.0, 2.0),
    "spread_rest": (0.0, 2.0),
}

FIT = [
    *(f"Door flow {width} m" for width in ("0.5", "0.8", "1.2", "2.0", "5.0")),
    *(f"Experiment corridor_uni_uo-{run}" for run in ("100-180-180", "180-180-120", "180-180-070")),
    "Experiment corridor_bi_bo-360-160-160",
    "Experiment corner_300",
    *("RiMEA 4", "RiMEA 15", "RiMEA 16", "Counterflow", "Queue", "Standing people", "Use of width"),
]
#: The most that one figure can cost, so that a single locked run does not swamp the rest.
WORST = 30.0


def validate(program: Path, parameters: dict[str, float], *flags: str) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "result.json"
        settings = [f"--set={name}={value}" for name, value in parameters.items()]
        command = [str(program), "validate", "--backend=cpu", f"--json={file}", *settings, *flags]
        done = subprocess.run(command, env=os.environ | {k: str(v) for k, v in parameters.items()}, capture_output=True, text=True, check=False)
        if done.returncode > 1:
            raise SystemExit(done.stderr)
        result: Row = json.loads(file.read_text())
    return result


def cost_of(row: Row) -> float:
    """An error of 10 % in a flow or a speed costs 1. So does missing a bound by 10 %, with a margin of 5 %."""
    measured = row["measured"]
    if measured is None:
        return WORST
    if row["name"].endswith("mean error"):
        return 0
    if re.match("RiMEA 4: speed", row["name"]):  # Weidmann's curve is a guide: 0.2 m/s off costs 1
        return float(((measured - row.get("reference", 0)) / 0.2) ** 2)
    if "reference" in row:
        return float((0.1 if "passed" not in row else 1) * ((measured / row["reference"] - 1) / 0.1) ** 2)
    misses = [
        (sign * (measured - row[side]) / (abs(row[side]) or 1) + (0.05 if row[side] else 0)) / 0.1
        for side, sign in (("min", -1), ("max", 1))
        if side in row
    ]
    return float(max([0, *misses]))


def score(program: Path, parameters: dict[str, float], first_seed: int, seeds: int) -> float:
    flags = [f"--seed={first_seed}", f"--seeds={seeds}", "--threads=1", *(f"--only={case}" for case in FIT)]
    result = validate(program, parameters, *flags)
    return sum(WORST * math.tanh(cost_of(row) / WORST) for row in result["checks"] + result["noted"])


def parameters_at(point: list[float]) -> dict[str, float]:
    return {
        name: round(low + (high - low) * float(x), 3) for (name, (low, high)), x in zip(SPACE.items(), point, strict=True)
    }


def search(program: Path, start: dict[str, float], options: argparse.Namespace) -> dict[str, float]:
    point = [min(max((start[name] - low) / (high - low), 0.01), 0.99) for name, (low, high) in SPACE.items()]
    settings = {"bounds": [0, 1], "popsize": options.population, "seed": 1, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(point, options.spread, settings)
    end = time.monotonic() + 60 * options.minutes
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        while time.monotonic() < end:
            points = strategy.ask()
            # New seeds in every generation, and never those that `validate` reports on.
            seed = 1000 + strategy.countiter * options.seeds
            costs = list(pool.map(score, repeat(program), map(parameters_at, points), repeat(seed), repeat(options.seeds)))
            strategy.tell(points, costs)
            start = parameters_at(strategy.result.xfavorite)
            print(f"median cost {sorted(costs)[len(costs) // 2]:.1f}, least {min(costs):.1f}", json.dumps(start), flush=True)
    return start


def report(program: Path, parameters: dict[str, float]) -> None:
    rows = [row for row in validate(program, parameters, "--only=Door", "--only=Experiment")["checks"] if "reference" in row]
    for title, fitted in (("Fitted", True), ("Held out", False)):
        errors = {
            row["name"]: 100 * ((row["measured"] or math.nan) / row["reference"] - 1)
            for row in rows
            if row["name"].startswith(tuple(FIT)) == fitted
        }
        print(f"{title}: mean error {sum(map(abs, errors.values())) / len(errors):.1f} %")
        for name, error in errors.items():
            print(f"  {error:+4.0f} %  {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parent.parent / "build/crowdsim")
    parser.add_argument("--minutes", type=float, default=30, help="how long to search; 0 only reports")
    parser.add_argument("--seeds", type=int, default=2, help="runs of each case for each candidate")
    parser.add_argument("--population", type=int, default=16, help="candidates in a generation")
    parser.add_argument("--spread", type=float, default=0.1, help="the first step, as a share of each range")
    parser.add_argument("--start", type=json.loads, default={}, help="JSON of values to start from (the defaults)")
    options = parser.parse_args()
    start = validate(options.program, options.start, "--only=RiMEA 1")["parameters"]
    report(options.program, search(options.program, start, options))


if __name__ == "__main__":
    main()
