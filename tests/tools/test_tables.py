import csv

import pandas
import pedpy
import pytest

DOOR = """version = 1
[world]
walkable = "POLYGON ((0 0, 8 0, 8 3, 9 3, 9 0, 14 0, 14 8, 9 8, 9 4.5, 8 4.5, 8 8, 0 8, 0 0))"
[[exit]]
name = "east"
area = "POLYGON ((13 0, 14 0, 14 8, 13 8, 13 0))"
[[crowd]]
area = "POLYGON ((0 0, 5 0, 5 8, 0 8, 0 0))"
count = 100
premovement = { min = 0, max = 3 }
[[line]]
name = "door"
from = [8.5, 3]
to = [8.5, 4.5]
[[area]]
name = "front"
area = "POLYGON ((6 2, 8 3, 8 5, 6 6, 6 2))"
[map]
"""


@pytest.fixture
def door(crowdsim):
    (crowdsim.folder / "door.toml").write_text(DOOR)
    crowdsim("run", "door.toml", "--out", "out", "--fps", 60)
    return pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=crowdsim.folder / "out/trajectory.sqlite")


def table(crowdsim, name):
    return pandas.read_csv(crowdsim.folder / f"out/{name}.csv")


def test_crossings_and_flow_agree_with_pedpy(crowdsim, door):
    counts, frames = pedpy.compute_n_t(traj_data=door, measurement_line=pedpy.MeasurementLine([(8.5, 3), (8.5, 4.5)]))
    ours = table(crowdsim, "crossings").set_index("id").sort_index()
    assert len(ours) == 100
    assert list(ours.time_s) == pytest.approx(list(frames.sort_values("id").frame / 60), abs=1.1 / 60)
    assert set(ours.direction) == {1}

    times = sorted(frames.frame / 60)
    flow = crowdsim.json("out/summary.json")["lines"]["door"]["flow_per_s"]
    assert flow == pytest.approx(80 / (times[89] - times[9]), rel=0.002)
    flows = table(crowdsim, "flows")[:-1]
    assert list(flows.crossed) == pytest.approx(list(counts.cumulative_pedestrians[flows.time_s * 60]), abs=1)
    assert list(flows.flow_per_s.cumsum()) == list(flows.crossed)


def test_density_and_speed_agree_with_pedpy(crowdsim, door):
    area = pedpy.MeasurementArea([(6, 2), (8, 3), (8, 5), (6, 6)])
    density = pedpy.compute_classic_density(traj_data=door, measurement_area=area).set_index("frame").density
    speeds = pedpy.compute_individual_speed(
        traj_data=door, frame_step=12, speed_calculation=pedpy.SpeedCalculation.BORDER_SINGLE_SIDED
    )
    speed = pedpy.compute_mean_speed_per_frame(traj_data=door, individual_speed=speeds, measurement_area=area)
    speed = speed.set_index("frame").speed
    ours = table(crowdsim, "areas").set_index("time_s")
    for second in range(6, 30):
        frames = list(range(60 * second - 59, 60 * second + 1))
        assert ours.density_per_m2[second] == pytest.approx(density[frames].mean(), abs=0.001)
        pooled = (speed[frames] * density[frames]).sum() / density[frames].sum()
        assert ours.speed_m_s[second] == pytest.approx(pooled, rel=0.05)


def test_the_map_and_the_times_account_for_everyone(crowdsim, door):
    summary = crowdsim.json("out/summary.json")
    cells, people, remaining = (table(crowdsim, name) for name in ("map", "travel_times", "remaining"))
    present = (cells.mean_density_per_m2 * cells.area_m2).sum() * summary["time_s"]
    assert present == pytest.approx(people.arrived_s.sum(), rel=0.002)
    assert list(people.arrived_s) == pytest.approx(list((door.data.groupby("id").frame.max() + 1) / 60), abs=0.001)
    assert list(people.travel_time_s) == pytest.approx(list(people.arrived_s - people.started_s), abs=0.002)
    assert 2.5 < people.started_s.max() <= 3
    assert list(remaining.remaining) == [(people.arrived_s > time).sum() for time in remaining.time_s]
    assert set(remaining.remaining + remaining["exit:east"]) == {100}


def test_names_stay_text(crowdsim):
    name = '=1+1,"x"\nü'
    more = 'name = "@staff"\n[[line]]\nname = "=1+1,\\"x\\"\\nü"\nfrom = [10, 0]\nto = [10, 10]\n'
    crowdsim("run", crowdsim.room(more), "--out", "out")
    with (crowdsim.folder / "out/crossings.csv").open(newline="", encoding="utf-8") as file:
        assert {row["line"] for row in csv.DictReader(file)} == {"'" + name}
    assert set(table(crowdsim, "travel_times").crowd) == {"'@staff"}
    assert crowdsim.json("out/summary.json")["lines"][name]["crossed"] == 100


def test_a_crowd_without_a_name_is_told_from_one_named_by_its_number(crowdsim):
    area = 'area = "POLYGON ((11 1, 18 1, 18 9, 11 9, 11 1))"'
    more = f'[[crowd]]\nname = "1"\n{area}\ncount = 5\n[[crowd]]\n{area}\ncount = 7\n'
    crowdsim("run", crowdsim.room(more), "--out", "out", "--until", 1)
    assert table(crowdsim, "travel_times").crowd.value_counts().to_dict() == {"#1": 100, "1": 5, "3": 7}


def test_overwriting_leaves_no_stale_table(crowdsim):
    crowdsim("run", crowdsim.room('[[line]]\nname = "a"\nfrom = [10, 0]\nto = [10, 10]'), "--out", "out", "--until", 1)
    assert table(crowdsim, "travel_times").arrived_s.isna().all()
    assert (crowdsim.folder / "out/flows.csv").exists()
    crowdsim("run", crowdsim.room(), "--out", "out", "--until", 1, "--overwrite")
    assert not (crowdsim.folder / "out/flows.csv").exists()
