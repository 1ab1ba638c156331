"""Measures door flow in JuPedSim, with each model's defaults, on the set-up of `crowdsim validate`.

Run it as: tools/dev/python tools/dev/jupedsim_doors.py jupedsim.json
"""

import argparse
import json
import math
import statistics
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

import jupedsim as jps
import shapely

WIDTHS = [0.5, 0.8, 1.0, 1.2, 1.6, 2.0, 2.5, 3.0, 5.0]
MODELS = {
    "collision-free speed": (jps.CollisionFreeSpeedModel, jps.CollisionFreeSpeedModelAgentParameters),
    "social force": (jps.SocialForceModel, jps.SocialForceModelAgentParameters),
}
TIME_LIMIT = 300


def spots(people: int, spacing: float, seed: int) -> list[tuple[float, float]]:
    """Returns a triangular grid at 3 per m2, shifted by the seed. Random placement cannot keep wide bodies apart."""
    shift = 0.3 * (seed * 0.618 % 1)
    columns = math.floor(13 / spacing)
    return [
        (-6.6 + shift + spacing * (i % columns + i // columns % 2 / 2), -0.35 - i // columns / (3 * spacing))
        for i in range(people)
    ]


def flow(model: str, width: float, seed: int) -> float | str:
    """Returns the flow between the crossings of rank 10 % and 90 %, or why there is none."""
    people = 80 if width <= 1.2 else 180 if width <= 2 else 350
    floor = [
        shapely.box(-7, -people / 42 - 2, 7, 0),
        shapely.box(-width / 2, 0, width / 2, 1),
        shapely.box(-7, 1, 7, 6),
    ]
    law, person = MODELS[model]
    simulation = jps.Simulation(model=law(), geometry=shapely.union_all(floor))
    stage = simulation.add_exit_stage(shapely.box(-7, 5, 7, 6))
    journey = simulation.add_journey(jps.JourneyDescription([stage]))
    for spot in spots(people, 0.62, seed):
        simulation.add_agent(person(position=spot, journey_id=journey, stage_id=stage))
    first, last = math.ceil(people / 10), math.ceil(9 * people / 10)
    crossed: dict[int, float] = {}
    while len(crossed) < last:
        if simulation.elapsed_time() > TIME_LIMIT:
            return "clogs"
        try:
            simulation.iterate(5)
        except RuntimeError:  # Someone was pushed through a wall.
            return "fails"
        for agent in simulation.agents():
            if agent.position[1] > 0.5:
                crossed.setdefault(agent.id, simulation.elapsed_time())
    times = list(crossed.values())
    return (last - first) / (times[last - 1] - times[first - 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    results: dict[str, dict[float, float]] = {model: {} for model in MODELS}
    with ProcessPoolExecutor() as pool:
        for model in MODELS:
            for width in WIDTHS:
                runs = list(pool.map(flow, repeat(model), repeat(width), range(options.seeds)))
                print(model, width, runs, flush=True)
                if flows := [run for run in runs if isinstance(run, float)]:
                    results[model][width] = statistics.mean(flows)
    options.out.write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
