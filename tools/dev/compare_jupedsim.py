"""Times the plaza on one CPU thread in crowdsim and in JuPedSim's social force model, in turns.

Run it as: tools/dev/python tools/dev/compare_jupedsim.py
"""

import argparse
import json
import math
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import jupedsim as jps

CROWDSIM = Path(__file__).parents[2] / "build/crowdsim"
WARMUP = 60
STEPS = 200


def crowdsim_step(people: int, model: str, simd: str) -> tuple[float, str]:
    """Returns the mean step in ms, and the processor. The median would leave out the steps that sort."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "bench.json"
        flags = {"agents": people, "model": model, "backend": "cpu", "threads": 1, "simd": simd, "json": file}
        flags |= {"warmup": WARMUP, "steps": STEPS}
        command = [str(CROWDSIM), "--bench", "plaza", *(f"--{name}={value}" for name, value in flags.items())]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        result = json.loads(file.read_text())
    return result["step_ms"]["mean"], result["device"]


def jupedsim_step(people: int) -> float:
    """Returns the mean step in ms. The crowd is crowdsim's plaza; each person aims at a far point straight ahead."""
    across = math.ceil(math.sqrt(people))
    spacing = math.sqrt(0.5)
    low, high = -16.0, across * spacing + 16
    simulation = jps.Simulation(
        model=jps.SocialForceModel(), geometry=[(low, low), (high, low), (high, high), (low, high)], dt=1 / 60
    )
    stage = simulation.add_direct_steering_stage()
    journey = simulation.add_journey(jps.JourneyDescription([stage]))
    chance = random.Random(1)
    for i in range(people):
        x, y = (site * spacing + chance.uniform(0, 0.25) for site in (i % across, i // across))
        way = chance.choice((1, -1))
        person = jps.SocialForceModelAgentParameters(
            position=(x, y), orientation=(way, 0), journey_id=journey, stage_id=stage, desired_speed=1.34, radius=0.2
        )
        simulation.agent(simulation.add_agent(person)).target = (high - 1 if way > 0 else low + 1, y)
    simulation.iterate(WARMUP)
    times = []
    for _ in range(STEPS):
        start = time.perf_counter()
        simulation.iterate()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.mean(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=10_000)
    parser.add_argument("--model", default="classic")
    parser.add_argument("--simd", default="auto")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    ratios = []
    for _ in range(options.rounds):
        ours, device = crowdsim_step(options.agents, options.model, options.simd)
        theirs = jupedsim_step(options.agents)
        ratios.append(theirs / ours)
        print(f"crowdsim {ours:.3f} ms, JuPedSim {jps.__version__} {theirs:.1f} ms a step ({device})")
    print(f"crowdsim is {statistics.median(ratios):.1f} times as fast")


if __name__ == "__main__":
    main()
