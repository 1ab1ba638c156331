"""Checkpoints, and the trajectory in each format."""

import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import h5py
import numpy
import pandas
import pedpy
import pytest
import shapely

FILES = {"sqlite": "trajectory.sqlite", "text": "trajectory.txt", "hdf5": "trajectory.h5"}
MEASURED = """premovement = { min = 0, max = 6 }
[[source]]
area = "POLYGON ((1 1, 3 1, 3 9, 1 9, 1 1))"
rate = 2
until = 12
[[door]]
name = "gate"
from = [14, 0]
to = [14, 6]
closes = 5
opens = 11
[[line]]
name = "middle"
from = [10, 0]
to = [10, 10]
[[area]]
name = "east half"
area = "POLYGON ((10 0, 20 0, 20 10, 10 10, 10 0))"
[map]
"""


def rows_of(file):
    """frame, id, x, y"""
    if file.suffix == ".txt":
        return numpy.loadtxt(file, ndmin=2)[:, [1, 0, 2, 3]]
    if file.suffix == ".h5":
        with h5py.File(file) as opened:
            table = opened["trajectory"][:]
        return numpy.column_stack([table[name] for name in ("frame", "id", "x", "y")])
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
        rows = database.execute("SELECT frame, id, pos_x, pos_y FROM trajectory_data").fetchall()
    return numpy.array(rows).reshape(-1, 4)


def assert_same_results(one, other):
    assert sorted(path.name for path in one.iterdir()) == sorted(path.name for path in other.iterdir())
    for file in one.iterdir():
        if file.suffix == ".sqlite":
            assert numpy.array_equal(rows_of(file), rows_of(other / file.name)), file.name
        elif file.name != "checkpoint":
            assert file.read_bytes() == (other / file.name).read_bytes(), file.name


@pytest.mark.parametrize("kind", FILES)
def test_a_run_in_parts_equals_an_unbroken_one(crowdsim, kind):
    room = crowdsim.room(MEASURED)
    flags = ["--format", kind, "--fps", 7, "--seed", 5]
    crowdsim("run", room, "--out", "whole", *flags)
    crowdsim("run", room, "--out", "parts", "--until", 0, *flags)
    for more in (["--until", 5.27, "--simd", "off"], ["--until", 9], []):
        crowdsim("run", room, "--out", "parts", "--resume", "parts/checkpoint", *more)
    assert_same_results(crowdsim.folder / "whole", crowdsim.folder / "parts")
    assert not (crowdsim.folder / "parts/checkpoint").exists()


@pytest.mark.parametrize("scene", ["station", "festival", "flock"])
def test_scenes_with_behaviour_and_floors_resume(crowdsim, scene):
    flags = ["--agents", 150, "--fps", 0.5, "--format", "hdf5"]
    crowdsim("run", scene, "--out", "whole", "--until", 70, *flags)
    crowdsim("run", scene, "--out", "parts", "--until", 41.3, *flags)
    crowdsim("run", scene, "--out", "parts", "--until", 70, "--resume", "parts/checkpoint")
    assert_same_results(crowdsim.folder / "whole", crowdsim.folder / "parts")


def test_another_folder_gets_the_frames_that_follow(crowdsim):
    room = crowdsim.room(MEASURED)
    crowdsim("run", room, "--out", "whole")
    crowdsim("run", room, "--out", "first", "--until", 4)
    crowdsim("run", room, "--out", "whole", "--resume", "first/checkpoint", status=2)
    crowdsim("run", room, "--out", "rest", "--resume", "first/checkpoint")
    whole, first, rest = (rows_of(crowdsim.folder / name / FILES["sqlite"]) for name in ("whole", "first", "rest"))
    assert numpy.array_equal(whole, numpy.vstack([first, rest]))
    assert crowdsim.json("rest/summary.json") == crowdsim.json("whole/summary.json")


def start(crowdsim, *arguments, **options):
    command = [crowdsim.program, *map(str, arguments)]
    return subprocess.Popen(command, cwd=crowdsim.folder, stderr=subprocess.DEVNULL, **options)


def wait_for_new(process, file):
    def stamp():
        return file.stat().st_mtime_ns if file.exists() else None

    before = stamp()
    while process.poll() is None and stamp() == before:
        time.sleep(0.002)


@pytest.mark.parametrize(("kind", "kills"), [("sqlite", 25), ("hdf5", 15), ("text", 10)])
def test_kills_at_random_moments_lose_nothing(crowdsim, kind, kills):
    people = 200
    run = ["run", "plaza", "--agents", people, "--format", kind, "--threads", 1]
    out = crowdsim.folder / "killed"
    chance = random.Random(kills)
    for kill in range(kills):
        resume = ["--resume", out / "checkpoint"] if kill > 0 else []
        with start(crowdsim, *run, "--out", out, "--until", 1e6, "--checkpoint-every", 0.02, *resume) as process:
            wait_for_new(process, out / "checkpoint")
            time.sleep(chance.uniform(0, 0.05))
            process.kill()
        assert process.returncode == -signal.SIGKILL
        if kind != "text" and (out / FILES[kind]).exists():
            frames = rows_of(out / FILES[kind])[:, 0]
            assert numpy.array_equal(frames, numpy.arange(len(frames) // people).repeat(people))
    with start(crowdsim, *run, "--out", out, "--resume", out / "checkpoint", "--checkpoint-every", 0) as process:
        wait_for_new(process, out / "checkpoint")
        assert "another run" in crowdsim(*run, "--out", out, "--until", 1, "--overwrite", status=2).stderr
        process.terminate()
    assert process.returncode == 0
    end = crowdsim.json(out / "summary.json")["time_s"] + 1
    crowdsim(*run, "--out", out, "--resume", out / "checkpoint", "--until", end)
    crowdsim(*run, "--out", "whole", "--until", end)
    assert_same_results(crowdsim.folder / "whole", out)


def test_a_trajectory_on_a_network_file_system_has_no_write_ahead_log(crowdsim, preloading):
    nfs = preloading(
        "#include <sys/vfs.h>\nint statfs(const char* path, struct statfs* s) { s->f_type = 0x6969; return 0; }"
    )
    run = ["run", "plaza", "--agents", 200, "--threads", 1]
    out = crowdsim.folder / "killed"
    file = out / "trajectory.sqlite"
    crowdsim(*run, "--out", out, "--until", 0.5, env=nfs)
    for stop in (signal.SIGKILL, signal.SIGKILL, signal.SIGKILL, signal.SIGTERM):
        flags = ["--out", out, "--until", 1e6, "--checkpoint-every", 0.02, "--resume", out / "checkpoint"]
        with start(crowdsim, *run, *flags, env=nfs) as process:
            try:
                wait_for_new(process, out / "checkpoint")
                wait_for_new(process, out / "checkpoint")
                with closing(sqlite3.connect(file, timeout=60)) as reader:
                    assert reader.execute("PRAGMA journal_mode").fetchone() == ("delete",)
                    assert reader.execute("SELECT count(*) % 200 FROM trajectory_data").fetchone() == (0,)
                while process.poll() is None and not (out / "trajectory.sqlite-journal").exists():
                    time.sleep(0.0001)
            finally:
                process.send_signal(stop)
        assert process.returncode == (0 if stop == signal.SIGTERM else -stop)
    end = crowdsim.json(out / "summary.json")["time_s"] + 1
    crowdsim(*run, "--out", out, "--resume", out / "checkpoint", "--until", end, env=nfs)
    crowdsim(*run, "--out", "whole", "--until", end)
    assert_same_results(crowdsim.folder / "whole", out)


def test_a_trajectory_with_a_hot_journal_is_replayed(crowdsim):
    crowdsim("run", crowdsim.room(), "--out", "out", "--until", 5)
    with closing(sqlite3.connect(crowdsim.folder / "out/trajectory.sqlite")) as writer:
        writer.execute("PRAGMA cache_size = 1")
        writer.execute("UPDATE trajectory_data SET pos_x = 0.5")
        crashed = shutil.copytree(crowdsim.folder / "out", crowdsim.folder / "crashed")
    for folder in ("out", "crashed"):
        crowdsim("render", f"{folder}/trajectory.sqlite", "--out", f"{folder}/a.png", "--size", 320, 180)
    assert (crashed / "a.png").read_bytes() == (crowdsim.folder / "out/a.png").read_bytes()


@pytest.mark.parametrize("kind", FILES)
def test_a_run_goes_on_after_a_full_disk(crowdsim, kind):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    run = ["run", crowdsim.room(), "--format", kind]
    said = crowdsim(*run, "--out", "full", "--checkpoint-every", 0.01, status=3, preexec_fn=limit).stderr
    assert FILES[kind] in said
    assert "--resume full/checkpoint" in said
    crowdsim(*run, "--out", "full", "--resume", "full/checkpoint")
    crowdsim(*run, "--out", "whole")
    assert_same_results(crowdsim.folder / "whole", crowdsim.folder / "full")


def test_a_wrong_checkpoint_is_refused_and_changes_nothing(crowdsim):
    crowdsim("run", crowdsim.room(), "--out", "out", "--until", 2)
    out = crowdsim.folder / "out"
    before = {file.name: file.read_bytes() for file in out.iterdir()}
    good = before["checkpoint"]

    def refusal(content, scenario="room.toml", *flags):
        (crowdsim.folder / "saved").write_bytes(content)
        return crowdsim("run", scenario, "--out", "out", "--overwrite", "--resume", "saved", *flags, status=2).stderr

    assert "checksum" in refusal(good[:-100])
    assert "checksum" in refusal(good[:900] + bytes([good[900] ^ 1]) + good[901:])
    assert "up to version 2, not 3" in refusal(good[:20] + b"\3" + good[21:])
    assert "no checkpoint" in refusal(b"")
    assert "another scenario" in refusal(good, "hall")
    assert "--seed 1" in refusal(good, "room.toml", "--seed", 2)
    assert "--fps 10" in refusal(good, "room.toml", "--fps", 5)
    assert "2.00 s" in refusal(good, "room.toml", "--until", 1)
    assert "changed" in refusal(good, crowdsim.room("speed = 1"))
    assert before == {file.name: file.read_bytes() for file in out.iterdir()}

    crowdsim.room("# only a comment")
    (out / FILES["sqlite"]).unlink()
    assert "lacks frames" in refusal(good)
    crowdsim("run", "room.toml", "--out", "other", "--resume", "saved")


@pytest.mark.parametrize("kind", FILES)
def test_another_runs_trajectory_is_not_continued(crowdsim, kind):
    crowdsim("run", crowdsim.room(), "--out", "short", "--format", kind, "--until", 1)
    crowdsim("run", "room.toml", "--out", "long", "--format", kind, "--until", 3, "--seed", 5)
    shutil.copy(crowdsim.folder / "short/checkpoint", crowdsim.folder / "long")
    assert (
        "another run's" in crowdsim("run", "room.toml", "--out", "long", "--resume", "long/checkpoint", status=2).stderr
    )


@pytest.mark.parametrize("offset", [-7, 5_600_000])
def test_pedpy_finds_the_same_people_in_each_format(crowdsim, offset):
    plan = shapely.box(offset, 0, offset + 20, 10)
    (crowdsim.folder / "s.toml").write_text(
        f'version = 1\n[world]\nwalkable = "{plan}"\n[[crowd]]\narea = "{plan}"\ncount = 30\ndirection = [1, 0]'
    )
    for kind in FILES:
        crowdsim("run", "s.toml", "--out", kind, "--format", kind, "--until", 3, "--fps", 2.5)
    sqlite, text, hdf5 = (crowdsim.folder / kind / name for kind, name in FILES.items())
    expected = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=sqlite).data[["id", "frame", "x", "y"]]
    for other in (
        pedpy.load_trajectory(trajectory_file=text),
        pedpy.load_trajectory_from_ped_data_archive_hdf5(trajectory_file=hdf5),
    ):
        assert other.frame_rate == 2.5
        assert abs(other.data[expected.columns] - expected).to_numpy().max() < 1e-4
    assert pedpy.load_walkable_area_from_ped_data_archive_hdf5(trajectory_file=hdf5).polygon.equals(plan)
    for other in (text, hdf5):
        assert "only SQLite" in crowdsim("render", other, "--out", "seen.png", status=2).stderr


def test_pedpy_loads_a_plan_in_separate_parts(crowdsim):
    parts = [shapely.box(0, 0, 9, 9) - shapely.box(2, 2, 7, 7), shapely.box(3, 3, 6, 6), shapely.box(0, 12, 9, 15)]
    plan = shapely.MultiPolygon([*parts, shapely.Polygon([(12, 5), (20, 3), (20, 7)])])
    (crowdsim.folder / "s.toml").write_text(
        f'version = 1\n[world]\nwalkable = "{plan}"\n[[crowd]]\narea = "{plan}"\ncount = 30\ndirection = [1, 0]'
    )
    for kind, load in [
        ("sqlite", pedpy.load_walkable_area_from_jupedsim_sqlite),
        ("hdf5", pedpy.load_walkable_area_from_ped_data_archive_hdf5),
    ]:
        crowdsim("run", "s.toml", "--out", kind, "--format", kind, "--until", 1)
        assert load(trajectory_file=crowdsim.folder / kind / FILES[kind]).polygon.symmetric_difference(plan).area < 0.05
    with closing(sqlite3.connect(crowdsim.folder / "sqlite/trajectory.sqlite")) as file:
        assert shapely.from_wkt(dict(file.execute("SELECT * FROM metadata"))["plan"]).equals(plan)


@pytest.mark.parametrize("kind", FILES)
def test_what_version_1_stored_still_opens_and_goes_on(crowdsim, root, kind):
    stored = shutil.copytree(root / "tests/formats/1", crowdsim.folder / "1")
    before = rows_of(stored / kind / FILES[kind])
    crowdsim("run", stored / "scenario.toml", "--out", stored / kind, "--resume", stored / kind / "checkpoint")
    now, unbroken = crowdsim.json(stored / kind / "summary.json"), crowdsim.json("1/summary.json")
    (earlier,) = now["earlier_laws"]
    assert earlier["law_version"] == 1
    assert all(now[key] == unbroken[key] for key in ("spawned", "arrived", "exits"))
    # The last person gets going sooner, by the difference of the two laws' relaxation times.
    assert now["clear_time_s"] == pytest.approx(unbroken["clear_time_s"] - (0.503 - 0.32), rel=0.02)
    after = rows_of(stored / kind / FILES[kind])
    assert 0 < len(before) < len(after)
    assert numpy.array_equal(before, after[: len(before)])
    # What was measured before the stop is kept to the last digit.
    for name in ("areas", "crossings", "flows", "remaining", "states"):
        old, new = (pandas.read_csv(folder / f"{name}.csv") for folder in (stored, stored / kind))
        old, new = (table[table.time_s <= earlier["until_s"]] for table in (old, new))
        assert len(old) > 0
        assert old.equals(new)


def test_a_trajectory_of_version_1_replays(crowdsim, root):
    crowdsim("render", root / "tests/formats/1/sqlite/trajectory.sqlite", "--out", "seen.png", "--size", 64, 64)
    assert (crowdsim.folder / "seen.png").stat().st_size > 0
