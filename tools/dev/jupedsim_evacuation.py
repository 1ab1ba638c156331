"""Times an evacuation from start to finish on one CPU thread, in crowdsim and then in JuPedSim.

Run it as: tools/dev/python tools/dev/jupedsim_evacuation.py SCENARIO
The scenario has one floor, and only exits and crowds. In JuPedSim the same people start on the same spots, and head for
the exit that they took in crowdsim.
"""

import argparse
import csv
import json
import sqlite3
import subprocess
import tempfile
import time
import tomllib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import jupedsim as jps
import shapely
from jupedsim_doors import MODELS

CROWDSIM = Path(__file__).parents[2] / "build/crowdsim"
RADIUS = 0.15  # JuPedSim refuses a start where bodies overlap each other or a wall.
SPEED = 1.34
TIME_LIMIT = 600


@dataclass
class Start:
    floor: shapely.Geometry
    exits: dict[str, shapely.Geometry]
    people: list[tuple[tuple[float, float], str]]  # Each comes with the name of their exit.


def run_crowdsim(scenario: Path, out: Path, fps: int) -> float:
    began = time.perf_counter()
    command = [str(CROWDSIM), "run", str(scenario), f"--out={out}", f"--fps={fps}", "--backend=cpu", "--threads=1"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def start_of(scenario: Path, out: Path) -> Start:
    with closing(sqlite3.connect(out / "trajectory.sqlite")) as file:
        floor = shapely.from_wkt(file.execute("SELECT wkt FROM geometry").fetchone()[0])
        spots = file.execute("SELECT id, pos_x, pos_y FROM trajectory_data WHERE frame = 0").fetchall()
    with (out / "travel_times.csv").open(newline="") as table:
        taken = {int(row["id"]): row["exit"] for row in csv.DictReader(table)}
    exits = {table["name"]: shapely.from_wkt(table["area"]) for table in tomllib.loads(scenario.read_text())["exit"]}
    return Start(floor, exits, [((x, y), taken[person]) for person, x, y in spots])


def run_jupedsim(start: Start, model: str) -> str:
    began = time.perf_counter()
    law, person = MODELS[model]
    simulation = jps.Simulation(model=law(), geometry=start.floor)
    stages = {name: simulation.add_exit_stage(area) for name, area in start.exits.items()}
    journeys = {name: simulation.add_journey(jps.JourneyDescription([stage])) for name, stage in stages.items()}
    for spot, name in start.people:
        simulation.add_agent(
            person(position=spot, journey_id=journeys[name], stage_id=stages[name], radius=RADIUS, desired_speed=SPEED)
        )
    try:
        while simulation.agent_count() > 0 and simulation.elapsed_time() < TIME_LIMIT:
            simulation.iterate(10)
    except RuntimeError as error:
        return f"fails after {simulation.elapsed_time():.1f} simulated s: {error}"
    took = time.perf_counter() - began
    return f"{took:.2f} s for {simulation.elapsed_time():.1f} simulated s; {simulation.agent_count()} remain"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", type=Path)
    scenario = parser.parse_args().scenario
    with tempfile.TemporaryDirectory() as folder:
        recorded, timed = Path(folder) / "recorded", Path(folder) / "timed"
        run_crowdsim(scenario, recorded, fps=1)
        start = start_of(scenario, recorded)
        took = run_crowdsim(scenario, timed, fps=0)
        end = json.loads((timed / "summary.json").read_text())
    print(f"crowdsim: {took:.2f} s for {end['time_s']:.1f} simulated s; {end['remaining']} remain")
    for model in MODELS:
        print(f"JuPedSim {jps.__version__}, {model}: {run_jupedsim(start, model)}", flush=True)


if __name__ == "__main__":
    main()
