"""Draws docs/validation.svg from the results of `crowdsim validate --full --json` and of jupedsim_doors.py.

Run it as: tools/dev/python tools/dev/plot_validation.py validation.json jupedsim.json docs/validation.svg
"""

import argparse
import json
import re
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

Row = dict[str, Any]
OURS: Row = {"color": "#0072b2", "marker": "o", "label": "crowdsim"}
REAL: Row = {"color": "black", "marker": "s", "linestyle": "none"}


def series(rows: list[Row], pattern: str, key: str) -> tuple[list[float], list[float]]:
    """Returns the number in each matching name, and that row's value."""
    found = [
        (float(match[1]), row[key]) for row in rows if key in row and (match := re.fullmatch(pattern, row["name"]))
    ]
    return [x for x, _ in found], [y for _, y in found]


def doors(axes: Axes, rows: list[Row], peers: dict[str, dict[str, float]]) -> None:
    pattern = r"Door flow (\S+) m"
    axes.plot(*series(rows, pattern, "reference"), **REAL, label="laboratories")
    axes.plot(*series(rows, pattern, "measured"), **OURS)
    for (model, flows), colour in zip(peers.items(), ("#e69f00", "#cc79a7"), strict=True):
        axes.plot(
            [float(width) for width in flows], list(flows.values()), "x--", color=colour, label=f"JuPedSim, {model}"
        )
    axes.set(title="Door flow", xlabel="width (m)", ylabel="people per s")


def experiments(axes: Axes, rows: list[Row]) -> None:
    by_name = {row["name"].removesuffix(" (known error)"): row for row in rows}
    speeds = [name for name in by_name if re.fullmatch(r"Experiment .*speed", name)]
    pairs = [(by_name[name.removesuffix("speed") + "density"], by_name[name]) for name in speeds]
    for density, speed in pairs:
        axes.plot([density["reference"], density["measured"]], [speed["reference"], speed["measured"]], color="#bbbbbb")
    styles: dict[str, Row] = {"reference": REAL | {"label": "laboratory run"}, "measured": OURS | {"linestyle": "none"}}
    for key, style in styles.items():
        axes.plot([density[key] for density, _ in pairs], [speed[key] for _, speed in pairs], **style)
    axes.set(title="Laboratory runs", xlabel="people per m²", ylabel="speed (m/s)")


def corridor(axes: Axes, rows: list[Row]) -> None:
    pattern = r"RiMEA 4: speed at (\S+) per m2.*"
    axes.plot(*series(rows, pattern, "reference"), **REAL, label="Weidmann's curve")
    axes.plot(*series(rows, pattern, "measured"), **OURS)
    axes.set(title="RiMEA 4: a wide corridor", xlabel="people per m²", ylabel="speed (m/s)")


def single_file(axes: Axes, rows: list[Row]) -> None:
    pattern = r"RiMEA 16: speed at (\S+) per m"
    densities, low = series(rows, pattern, "min")
    axes.fill_between(densities, low, series(rows, pattern, "max")[1], color="#dddddd", label="measured, 10 to 90 %")
    axes.plot(*series(rows, pattern, "measured"), **OURS)
    axes.set(title="RiMEA 16: single file", xlabel="people per m", ylabel="speed (m/s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("validation", "jupedsim", "out"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    result = json.loads(options.validation.read_text())
    rows = result["checks"] + result["noted"]
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "crowdsim"})
    figure, grid = plt.subplots(2, 2, figsize=(10, 7.5), layout="constrained")
    doors(grid[0, 0], rows, json.loads(options.jupedsim.read_text()))
    experiments(grid[0, 1], rows)
    corridor(grid[1, 0], rows)
    single_file(grid[1, 1], rows)
    for axes in grid.flat:
        axes.set(xlim=(0, None), ylim=(0, None))
        axes.legend(frameon=False)
    figure.savefig(options.out, metadata={"Date": None})


if __name__ == "__main__":
    main()
