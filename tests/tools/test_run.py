import resource
import signal
import sqlite3
import subprocess
import time

import pedpy
import pytest
import shapely


def test_university_empties_and_pedpy_loads_it(crowdsim, data):
    crowdsim("run", data / "scenarios/university.toml", "--out", "out")
    summary = crowdsim.json("out/summary.json")
    assert (summary["spawned"], summary["arrived"], summary["remaining"]) == (600, 600, 0)
    assert sum(summary["exits"].values()) == 600
    assert summary["clear_time_s"] == summary["time_s"]

    file = crowdsim.folder / "out/trajectory.sqlite"
    trajectory = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=file)
    area = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=file)
    plan = shapely.from_wkt((data / "plans/wkt/BUW.wkt").read_text())
    assert trajectory.frame_rate == 10
    assert trajectory.data.id.nunique() == 600
    assert area.area == pytest.approx(plan.area, rel=1e-4)
    assert pedpy.is_trajectory_valid(traj_data=trajectory, walkable_area=area)


@pytest.mark.parametrize(("name", "people"), [("district", 20_000), ("festival", 50_000)])
def test_large_plans_run_in_their_own_coordinates(crowdsim, data, name, people):
    crowdsim("run", data / f"scenarios/{name}.toml", "--out", "out", "--until", 5, "--fps", 0.2)
    summary = crowdsim.json("out/summary.json")
    assert (summary["spawned"], summary["time_s"], summary["clear_time_s"]) == (people, 5, None)
    with sqlite3.connect(crowdsim.folder / "out/trajectory.sqlite") as database:
        plan = shapely.from_wkt(database.execute("SELECT wkt FROM geometry").fetchone()[0])
        last = database.execute("SELECT pos_x, pos_y FROM trajectory_data WHERE frame = 1").fetchall()
    assert len(last) == summary["remaining"]
    assert shapely.contains_xy(plan, last).all()


def test_the_seed_alone_decides_the_result(crowdsim):
    def state_hash(*flags):
        crowdsim("run", crowdsim.room(), "--out", "out", "--overwrite", *flags)
        return crowdsim.json("out/summary.json")["state_hash"]

    assert state_hash() == state_hash("--fps", 7, "--simd", "off", "--threads", 1) == state_hash("--fps", 0)
    assert not (crowdsim.folder / "out/trajectory.sqlite").exists()
    assert state_hash() != state_hash("--seed", 2)


def test_earlier_results_are_kept(crowdsim):
    crowdsim("run", crowdsim.room(), "--out", "out", "--agents", 7)
    assert "--overwrite" in crowdsim("run", "room.toml", "--out", "out", status=2).stderr
    crowdsim("run", crowdsim.room("colour = 1"), "--out", "out", "--overwrite", status=2)
    assert crowdsim.json("out/summary.json")["arrived"] == 7


def test_a_stall_ends_the_run_and_says_where(crowdsim):
    done = crowdsim("run", crowdsim.room("speed = 0"), "--out", "out", "--agents", 3, "--fps", 0, status=1)
    assert "stalled: 3 people near" in done.stdout
    assert crowdsim.json("out/summary.json")["stalled"]


def test_a_full_disk_is_status_3(crowdsim):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    assert "trajectory.sqlite" in crowdsim("run", crowdsim.room(), "--out", "out", status=3, preexec_fn=limit).stderr


def test_an_interrupted_run_leaves_whole_results(crowdsim):
    command = [crowdsim.program, "run", "plaza", "--agents", "2000", "--until", "1e6", "--out", "out"]
    file = crowdsim.folder / "out/trajectory.sqlite"
    with subprocess.Popen(command, cwd=crowdsim.folder) as process:
        while process.poll() is None and not (file.exists() and file.stat().st_size > 500_000):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert crowdsim.json("out/summary.json")["interrupted"]
    with sqlite3.connect(file) as database:
        assert database.execute("SELECT DISTINCT count(*) FROM trajectory_data GROUP BY frame").fetchall() == [(2000,)]
