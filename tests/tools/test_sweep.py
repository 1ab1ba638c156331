import csv
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from scipy import stats


@pytest.fixture
def door(crowdsim, root):
    shutil.copy(root / "examples/door.toml", crowdsim.folder)
    return "door.toml"


def rows(crowdsim, name):
    with (crowdsim.folder / name).open(newline="") as file:
        return list(csv.DictReader(file))


def mpirun(crowdsim, *arguments):
    if "MPI_C_LIB_NAMES" not in (crowdsim.program.parent / "CMakeCache.txt").read_text():
        pytest.skip("built without MPI")
    command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", *map(str, arguments)]
    return subprocess.run(command, cwd=crowdsim.folder, capture_output=True, text=True, timeout=300, check=False)


def test_each_row_is_the_run_with_that_seed(crowdsim, door):
    crowdsim("sweep", door, "--runs", 2, "--seed", 7, "--vary", "width=1:1.2:0.2", "--vary", "agents=5,9", "--out", "s")
    table = rows(crowdsim, "s/runs.csv")
    expected = [(width, agents, seed) for width in ("1", "1.2") for agents in "59" for seed in "78"]
    assert [(row["width"], row["agents"], row["seed"]) for row in table] == expected
    for row in table[::3]:
        flags = ("--seed", row["seed"], "--agents", row["agents"], "--set", f"width={row['width']}")
        crowdsim("run", door, *flags, "--out", "one", "--overwrite")
        one = crowdsim.json("one/summary.json")
        assert (row["state_hash"], float(row["clear_time_s"])) == (one["state_hash"], one["clear_time_s"])


def test_a_scene_whose_plan_follows_the_seed_and_a_run_that_is_cut_short(crowdsim):
    flags = ("city", "--agents", 50, "--until", 1.3)
    crowdsim("sweep", *flags, "--runs", 2, "--out", "s")
    crowdsim("run", *flags, "--seed", 2, "--out", "one")
    row = rows(crowdsim, "s/runs.csv")[1]
    assert (row["status"], row["clear_time_s"]) == ("until", "")
    assert row["state_hash"] == crowdsim.json("one/summary.json")["state_hash"]


@pytest.mark.parametrize("runs", [2, 7, 80])
def test_the_summary_agrees_with_scipy(crowdsim, door, runs):
    crowdsim("sweep", door, "--runs", runs, "--agents", 2, "--out", "s")
    times = np.array([float(row["clear_time_s"]) for row in rows(crowdsim, "s/runs.csv")])
    (summary,) = rows(crowdsim, "s/summary.csv")
    expected = {"mean_s": times.mean(), "sd_s": times.std(ddof=1), "p5_s": np.percentile(times, 5)}
    expected["mean_low_s"], expected["mean_high_s"] = stats.t.interval(0.95, runs - 1, times.mean(), stats.sem(times))
    for percent in (50, 95):
        interval = stats.quantile_test(times, p=percent / 100).confidence_interval()
        expected |= {
            f"p{percent}_s": np.percentile(times, percent),
            f"p{percent}_low_s": interval.low,
            f"p{percent}_high_s": interval.high,
        }
    assert {key: float(summary[key] or "nan") for key in expected} == pytest.approx(expected, abs=1e-4, nan_ok=True)


def test_two_ranks_give_the_rows_of_one(crowdsim, door):
    flags = ("sweep", door, "--runs", 5, "--vary", "crowd.guests.count=10,5000,20")
    crowdsim(*flags, "--out", "local", status=1)
    done = mpirun(crowdsim, "-n", 2, crowdsim.program, *flags, "--out", "spread")
    assert done.returncode == 1, done.stderr
    assert len(crowdsim.json("spread/study.json")["backends"]) == 2
    for name in ("runs.csv", "summary.csv"):
        assert (crowdsim.folder / "spread" / name).read_text() == (crowdsim.folder / "local" / name).read_text()


def test_a_rank_with_other_inputs_stops_the_sweep(crowdsim, door):
    flags = (crowdsim.program, "sweep", door, "--out", "s")
    done = mpirun(crowdsim, "-n", 1, *flags, ":", "-n", 1, *flags, "--agents", 3)
    assert (done.returncode, "rank 1 has another scenario" in done.stderr) == (2, True)
    done = mpirun(crowdsim, "-n", 1, *flags, ":", "-n", 1, crowdsim.program, "sweep", "gone.toml", "--out", "s")
    assert (done.returncode, "rank 1: cannot read gone.toml" in done.stderr) == (2, True)


def test_refused_and_stalled_runs_are_recorded_and_the_rest_go_on(crowdsim, door):
    with (crowdsim.folder / door).open("a") as file:
        file.write("[[door]]\nname = 'leaf'\nfrom = [8.5, 0]\nto = [8.5, 12]\ncloses = 1000\n")
    done = crowdsim(
        "sweep",
        door,
        "--runs",
        1,
        "--agents",
        3,
        "--vary",
        "width=0.1,2",
        "--vary",
        "door.leaf.closes=0,50",
        "--out",
        "s",
        status=1,
    )
    table = rows(crowdsim, "s/runs.csv")
    assert [row["status"] for row in table] == ["refused", "refused", "stalled", "cleared"]
    assert "cannot reach" in table[0]["error"]
    assert "2 runs refused" in done.stderr
    crowdsim("run", door, "--agents", 3, "--set", "door.leaf.closes=0", "--fps", 0, "--out", "one", status=1)
    assert table[2]["state_hash"] == crowdsim.json("one/summary.json")["state_hash"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_goes_on(crowdsim, door, how):
    flags = ("sweep", door, "--runs", "30", "--agents", "15", "--threads", "1", "--backend", "cpu")
    journal = crowdsim.folder / "s/runs.jsonl"
    with subprocess.Popen([crowdsim.program, *flags, "--out", "s"], cwd=crowdsim.folder) as process:
        while process.poll() is None and not (journal.exists() and os.path.getsize(journal) > 0):
            time.sleep(0.002)
        process.send_signal(how)
    before = journal.read_text()
    assert 0 < before.count("\n") < 30
    journal.write_text(before + '{"seed": 2')
    crowdsim(*flags, "--out", "s")
    crowdsim(*flags, "--out", "whole")
    assert rows(crowdsim, "s/runs.csv") == rows(crowdsim, "whole/runs.csv")
    assert journal.read_text().count("\n") == 30


def test_a_sweep_grows_but_is_not_mixed_with_another(crowdsim, door):
    flags = ("sweep", door, "--agents", 3, "--out", "s")
    crowdsim(*flags, "--runs", 2)
    assert "going on after 2 runs" in crowdsim(*flags, "--runs", 3).stderr
    for other in (("--runs", 2), ("--seed", 5), ("--vary", "width=1,2"), ("--set", "width=1")):
        assert "--overwrite" in crowdsim(*flags, *other, status=2).stderr
    assert "would be lost" in crowdsim("run", door, "--out", "s", status=2).stderr
    assert len(rows(crowdsim, "s/runs.csv")) == 3
    crowdsim(*flags, "--runs", 1, "--overwrite")
    assert len(rows(crowdsim, "s/runs.csv")) == 1


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("width", "NAME=A,B,C"),
        ("width=2:1", "above FROM"),
        ("width=1:2:0", "STEP"),
        ("width=1,x", "'x'"),
        ("widht=1,2", "did you mean 'width'"),
        ("crowd.gests.count=1,2", "did you mean 'guests'"),
        ("agents=1.5", "whole"),
        ("width=0:9:0.0001", "at most"),
    ],
)
def test_a_bad_range_is_refused_before_anything_is_written(crowdsim, door, vary, message):
    assert message in crowdsim("sweep", door, "--vary", vary, "--out", "s", status=2).stderr
    assert not (crowdsim.folder / "s").exists()


def test_the_optimiser_finds_the_middle_of_a_symmetric_room(crowdsim, door):
    crowdsim("optimise", door, "--vary", "door=1.5:10.5", "--out", "best")
    optimum = crowdsim.json("best/study.json")["optimum"]
    assert optimum["start"] == {"door": 1.5}
    assert optimum["best"]["door"] == pytest.approx(6, abs=0.5)
    assert optimum["confirmed"]
    table = rows(crowdsim, "best/runs.csv")
    assert not {row["seed"] for row in table[-32:]} & {row["seed"] for row in table[:-64]}
    assert optimum["result"]["mean"] == pytest.approx(np.mean([float(row["clear_time_s"]) for row in table[-32:]]))


def test_the_optimiser_names_an_unknown_result(crowdsim, door):
    flags = ("optimise", door, "--vary", "door=2,3", "--runs", 1, "--agents", 2, "--out", "best")
    assert "did you mean 'mean_arrival_s'" in crowdsim(*flags, "--minimise", "mean_arival_s", status=2).stderr
    crowdsim(*flags, "--minimise", "mean_arrival_s")


def test_the_optimiser_does_not_win_by_trapping_people(crowdsim, door):
    with (crowdsim.folder / door).open("a") as file:
        file.write("[[door]]\nname = 'leaf'\nfrom = [8.5, 0]\nto = [8.5, 12]\ncloses = 30\n")
    flags = ("--runs", 1, "--agents", 8, "--vary", "door.leaf.closes=3,30", "--minimise", "arrived")
    crowdsim("optimise", door, *flags, "--out", "best")
    assert crowdsim.json("best/study.json")["optimum"]["best"] == {"door.leaf.closes": 30}


def test_a_variable_with_the_name_of_a_result_gets_a_column_of_its_own(crowdsim):
    room = crowdsim.room("speed = '{arrived}'\n[variables]\narrived = 1\n")
    crowdsim("sweep", room, "--out", "out", "--runs", 1, "--until", 1, "--vary", "arrived=1.5")
    (row,) = rows(crowdsim, "out/runs.csv")
    assert (row["variables.arrived"], row["arrived"]) == ("1.5", "0")
