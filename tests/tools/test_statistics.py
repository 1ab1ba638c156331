"""Each statistic is worked out again here from the trajectories, which have a frame for every step."""

import re
import sqlite3
from contextlib import closing

import numpy as np
import pandas
import pytest
import shapely
from scipy import stats

HALL = """version = 1
world.walkable = "POLYGON ((0 0, 16 0, 16 4, 0 4, 0 0))"
exit = [{ name = "east", area = "POLYGON ((15 0, 16 0, 16 4, 15 4, 15 0))" }]
"""
CROWD = '[[crowd]]\narea = "POLYGON ((0 0, 7 0, 7 4, 0 4, 0 0))"\ncount = 40\n'


def run(crowdsim, text, *flags):
    """Returns what the command said, and the trajectory."""
    (crowdsim.folder / "s.toml").write_text(text)
    done = crowdsim("run", "s.toml", "--out", "out", "--fps", 60, "--overwrite", *flags)
    with closing(sqlite3.connect(crowdsim.folder / "out/trajectory.sqlite")) as file:
        rows = pandas.read_sql("SELECT frame, id, pos_x AS x, pos_y AS y FROM trajectory_data ORDER BY id, frame", file)
    return done.stdout + done.stderr, rows


def table(crowdsim, name):
    return pandas.read_csv(crowdsim.folder / f"out/{name}.csv")


def page(crowdsim):
    crowdsim("report", "out")
    return (crowdsim.folder / "out/report.html").read_text()


def first_crossings(rows, start, end):
    """Returns the frame in which each person first crossed a line."""
    before = rows.groupby("id")[["x", "y"]].shift().dropna()
    moves = shapely.linestrings(np.stack([before, rows.loc[before.index, ["x", "y"]]], axis=1))
    return rows.loc[before.index][shapely.intersects(moves, shapely.LineString([start, end]))].groupby("id").frame.min()


def test_densities_are_over_the_floor_that_is_free_at_the_time(crowdsim):
    # They overlap, one is slanted, one has a hole, and two change within an interval.
    obstacles = [
        ("POLYGON ((8 0, 14 0, 14 1.3, 8 1.3, 8 0))", "", 0, np.inf),
        ("POLYGON ((9 0.5, 11.5 0.5, 10.2 1.9, 9 0.5))", "appears = 4.5", 4.5, np.inf),
        (
            "POLYGON ((8 2.7, 14 2.7, 14 4, 8 4, 8 2.7), (9 3, 10.5 3, 10.5 3.5, 9 3.5, 9 3))",
            "vanishes = 9.25",
            0,
            9.25,
        ),
    ]
    area = shapely.Polygon([(7, 0), (12, 0), (13, 4), (7, 4)])
    text = HALL + CROWD + f'[map]\ncell = 2\nthreshold = 1\n[[area]]\nname = "a"\narea = "{area}"\n'
    text += "".join(f'[[obstacle]]\nname = "o{i}"\narea = "{o[0]}"\n{o[1]}\n' for i, o in enumerate(obstacles))
    _, rows = run(crowdsim, text, "--until", 15)
    times = np.arange(1, 901) / 60

    def density_by_second(shape):
        there = rows[shapely.contains_xy(shape, rows.x, rows.y)]
        counts = np.bincount(there.frame, minlength=901)[1:]
        free = np.empty(900)
        for since in (0, 4.5, 9.25):
            shut = [shapely.from_wkt(wkt) for wkt, _, start, end in obstacles if start <= since < end]
            free[times > since] = max(shape.difference(shapely.union_all(shut)).area, 0.5)
        return (counts / free).reshape(15, 60).mean(axis=1), free[-1]

    assert list(table(crowdsim, "areas").density_per_m2) == pytest.approx(density_by_second(area)[0], abs=0.003)
    for cell in table(crowdsim, "map").itertuples():
        density, free = density_by_second(shapely.box(cell.x - 1, cell.y - 1, cell.x + 1, cell.y + 1))
        assert (cell.mean_density_per_m2, cell.peak_density_per_m2, cell.area_m2) == pytest.approx(
            (density.mean(), density.max(), free), rel=0.003, abs=0.005
        )
        assert (density > 1.01).sum() <= cell.above_threshold_s <= (density > 0.99).sum()


def test_a_corridor_is_as_dense_in_a_large_cell_as_it_is(crowdsim):
    (crowdsim.folder / "s.toml").write_text("""version = 1
        world.walkable = "POLYGON ((0 0, 8 0, 8 1.3, 0 1.3, 0 0))"
        map.cell = 8
        crowd = [{ area = "POLYGON ((0 0, 8 0, 8 1.3, 0 1.3, 0 0))", count = 26, direction = [1, 0], speed = 0 }]
    """)
    crowdsim("run", "s.toml", "--until", 1, "--out", "out")
    cells = table(crowdsim, "map")
    assert cells.area_m2.sum() == pytest.approx(10.4, rel=0.015)
    assert np.average(cells.mean_density_per_m2, weights=cells.area_m2) == pytest.approx(2.5, rel=0.015)


def test_the_density_of_a_crowd_is_over_the_floor_that_is_free_at_the_start(crowdsim):
    (crowdsim.folder / "s.toml").write_text(
        HALL
        + """crowd = [{ area = "POLYGON ((0 0, 10 0, 10 4, 0 4, 0 0))", density = 2 }]
        obstacle = [{ name = "a", area = "POLYGON ((0 0, 6 0, 6 2, 0 2, 0 0))" },
                    { name = "b", area = "POLYGON ((4 0, 12 0, 12 1, 4 1, 4 0))" },
                    { name = "later", area = "POLYGON ((0 3, 5 3, 5 4, 0 4, 0 3))", appears = 60 }]"""
    )
    assert "48 people on 24.0 m2, 2.00 per m2" in crowdsim("check", "s.toml").stdout


def test_speeds_are_those_of_the_moves(crowdsim):
    _, rows = run(crowdsim, HALL + CROWD + '[[area]]\nname = "a"\narea = "POLYGON ((6 0, 10 0, 10 4, 6 4, 6 0))"\n')
    rows["speed"] = 60 * np.hypot(*rows.groupby("id")[["x", "y"]].diff().T.to_numpy())
    inside = rows[rows.x.between(6, 10) & (rows.frame > 0)]
    expected = inside.groupby((inside.frame + 59) // 60).speed.mean()
    assert list(table(crowdsim, "areas").speed_m_s.dropna()) == pytest.approx(list(expected), abs=0.003)


@pytest.mark.parametrize("count", [6, 60])
def test_flows_are_those_of_the_moves_at_any_number_of_lines(crowdsim, count):
    random = np.random.default_rng(count)
    lines = random.uniform((0.5, 0.1), (14, 3.9), (count, 2, 2)).round(3).tolist()
    text = HALL + CROWD + "".join(f'[[line]]\nname = "l{i}"\nfrom = {a}\nto = {b}\n' for i, (a, b) in enumerate(lines))
    _, rows = run(crowdsim, text)
    crossings, flows = table(crowdsim, "crossings"), table(crowdsim, "flows")
    assert len(crossings) > 5 * count
    for i, line in enumerate(lines):
        frames = first_crossings(rows, *line)
        ours = crossings[crossings.line == f"l{i}"].set_index("id").time_s.sort_index()
        assert list(ours.index) == list(frames.index)
        assert list(ours * 60) == pytest.approx(list(frames), abs=1.1)
        series = flows[flows.line == f"l{i}"]
        so_far = [(ours <= time).sum() for time in series.time_s]
        assert list(series.crossed) == so_far
        assert list(series.flow_per_s * np.diff([0, *series.time_s])) == pytest.approx(np.diff([0, *so_far]), abs=0.03)


def test_the_steady_flow_leaves_out_the_time_between_two_trains(crowdsim):
    _, rows = run(
        crowdsim,
        HALL
        + """line = [{ name = "l", from = [10, 0], to = [10, 4] }]
        [[source]]
        area = "POLYGON ((0 0, 7 0, 7 4, 0 4, 0 0))"
        batches = [{ at = 0, count = 40, over = 5, every = 60, times = 2 }]""",
    )
    first, second = np.sort(first_crossings(rows, (10, 0), (10, 4)) / 60).reshape(2, 40)
    flow = 64 / (first[35] - first[3] + second[35] - second[3])
    assert crowdsim.json("out/summary.json")["lines"]["l"]["flow_per_s"] == pytest.approx(flow, rel=0.005)
    assert f"<td>{crowdsim.json('out/summary.json')['lines']['l']['flow_per_s']:.2f}</td>" in page(crowdsim)


def test_the_wait_to_enter_is_part_of_the_travel_time_and_is_reported(crowdsim):
    due = 0.5 + np.arange(30) / 10
    premovement = np.arange(30) % 3 // 2 * 2
    (crowdsim.folder / "p.csv").write_text(
        "x,y,t,premovement\n" + "".join(f"2,2,{t:.1f},{wait}\n" for t, wait in zip(due, premovement, strict=True))
    )
    text = HALL + 'crowd = [{ people = "p.csv" }]'
    said, rows = run(crowdsim, text)
    entered = rows.groupby("id").frame.min().to_numpy() / 60
    arrived = (rows.groupby("id").frame.max().to_numpy() + 1) / 60
    waits = entered - due
    assert waits.max() > 5
    times = table(crowdsim, "travel_times")
    for column, expected in {
        "due_s": due,
        "entered_s": entered,
        "entry_wait_s": waits,
        "started_s": np.maximum(entered, due + premovement),
        "arrived_s": arrived,
        "travel_time_s": arrived - due - premovement,
    }.items():
        assert list(times[column]) == pytest.approx(expected, abs=0.001), column
    summary = crowdsim.json("out/summary.json")
    assert summary["clear_time_s"] == pytest.approx(arrived.max())
    assert summary["deferred"] == (waits > 0.001).sum()
    assert summary["entry_wait"] == pytest.approx({"waiting": 0, "mean_s": waits.mean(), "longest_s": waits.max()})
    for shown in (said, page(crowdsim)):
        assert all(part in shown for part in (f"{summary['deferred']} people", f"{waits.mean():.1f} s on average"))

    # Those who are still waiting count too.
    run(crowdsim, text, "--until", 3)
    so_far = (np.minimum(entered, 3) - due)[due < 3.001]
    assert crowdsim.json("out/summary.json")["entry_wait"] == pytest.approx(
        {"waiting": (entered[due < 3.001] > 3).sum(), "mean_s": so_far.mean(), "longest_s": so_far.max()}
    )
    assert "yet to enter" in page(crowdsim)


def test_runs_that_did_not_clear_rank_as_the_slowest(crowdsim):
    text = HALL + CROWD.replace("40", "4")
    true = np.sort([(run(crowdsim, text, "--seed", seed)[1].frame.max() + 1) / 60 for seed in range(1, 10)])
    assert true[5] < true[6]
    said = crowdsim("sweep", "s.toml", "--runs", 9, "--until", true[5], "--out", "out", "--overwrite").stdout
    summary = table(crowdsim, "summary").iloc[0]
    assert summary.cleared == 6
    assert list(summary[["min_s", "p5_s", "p50_s"]]) == pytest.approx(np.percentile(true, [0, 5, 50]), abs=1e-4)
    assert list(summary[["mean_s", "p95_s", "max_s"]]) == [np.inf] * 3
    assert f"median {true[4]:.2f}, 95th percentile over {true[5]:.1f} s" in said
    assert f"mean over {np.minimum(true, true[5]).mean():.1f} s" in said
    assert page(crowdsim).count(f"<td>over {true[5]:.1f} s</td>") >= 2


@pytest.mark.parametrize(
    ("written", "law", "low", "high"),
    [
        ("mean = 30, sd = 30", stats.norm(30, 30), 3, 120),
        (
            'distribution = "lognormal", mean = 30, sd = 30, max = 60',
            stats.lognorm(np.log(2) ** 0.5, 0, 450**0.5),
            0,
            60,
        ),
        ('distribution = "exponential", mean = 30, min = 10', stats.expon(0, 30), 10, 360),
    ],
)
def test_a_distribution_that_its_bounds_change_is_given_with_its_true_figures(crowdsim, written, law, low, high):
    room = crowdsim.room(f"premovement = {{ {written} }}")
    mean, square = (law.expect(lambda x, n=n: x**n, lb=low, ub=high, conditional=True) for n in (1, 2))
    crowdsim("run", room, "--until", 0, "--out", "out")
    for shown in (crowdsim("check", room).stderr, page(crowdsim)):
        figures = re.search(r"room.toml:\d+:.*premovement.*mean is (\S+) and its sd (\S+), not 30", shown).groups()
        assert [*map(float, figures)] == pytest.approx([mean, (square - mean**2) ** 0.5], abs=0.051)
    assert "warning" not in crowdsim("check", crowdsim.room("premovement = { mean = 30, sd = 5 }")).stderr
