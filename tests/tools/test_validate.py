import importlib
import shutil

import numpy as np
import pytest


def test_the_guidelines_and_door_flows_pass(crowdsim):
    done = crowdsim("validate", "--data", ".", "--json", "result.json")
    assert "SKIPPED Experiments" in done.stdout
    checks = crowdsim.json("result.json")["checks"]
    assert all(check["passed"] and check["expected"] and check["measured"] is not None for check in checks)
    cases = {check["name"].split(":")[0] for check in checks}
    assert {f"RiMEA {number}" for number in range(1, 17)} | {"IMO 4", "IMO 8"} <= cases


def test_the_experiments_and_relations_pass(crowdsim, data):
    crowdsim("validate", "--data", data, "--only", "Experiment", "--only", "Relation", "--json", "result.json")
    checks = crowdsim.json("result.json")["checks"]
    runs = {check["name"].split(":")[0]: check.get("fitted", False) for check in checks}
    folders = [folder.name for folder in data.glob("experiments*/*") if folder.is_dir()]
    assert {f"Experiment {name}" for name in folders} <= set(runs)
    assert sum(not runs[f"Experiment {name}"] for name in folders) > len(folders) / 2


def test_a_wrong_model_fails_visibly(crowdsim):
    done = crowdsim("validate", "--only", "Door flow 1.0", "--set", "lane=0.6", "--json", "result.json", status=1)
    assert "FAIL" in done.stdout
    assert not crowdsim.json("result.json")["checks"][0]["passed"]


def failures(crowdsim, case, settings, *flags):
    settings = [f"--set={setting}" for setting in settings]
    crowdsim("validate", "--only", case, "--seeds", 1, *settings, *flags, "--json", "result.json", status=1)
    return " | ".join(check["name"] for check in crowdsim.json("result.json")["checks"] if not check["passed"])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (["crowding=1"], "speed at 1 per m2"),
        (["crowding=4"], "speed at 3 per m2"),
    ],
)
def test_a_corridor_that_is_too_slow_or_too_fast_fails(crowdsim, settings, expected):
    assert expected in failures(crowdsim, "RiMEA 4", settings)


def test_a_jam_that_is_looser_still_fails(crowdsim, data):
    failed = failures(crowdsim, "Experiment bottleneck_050_wuppertal2018_040", ["converging=0"], "--data", data)
    assert "front density (known error)" in failed


def test_the_fit_sees_no_case_that_is_held_out(crowdsim):
    crowdsim("validate", "--data", ".", "--only", "fitted", "--json", "result.json")
    names = {check["name"] for check in crowdsim.json("result.json")["checks"]}
    assert "Door flow 0.8 m" in names
    assert "Door flow 1.0 m" not in names


def test_the_fit_goes_to_the_measurement_whatever_the_bounds(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "tools/dev")
    calibrate = importlib.import_module("calibrate")
    # The flow equals its measurement where the one parameter is 0.55.
    points = np.linspace(0.3, 0.7, 400)[:, None]
    for bounds in ({}, {"min": 0.1, "max": 1.0}, {"min": 1.2, "max": 9.0}):
        figures = [[{"name": "Door", "reference": 1.1, "measured": 2 * x, "passed": True} | bounds] for (x,) in points]
        best, _ = calibrate.improve(np.array([0.5]), 0.1, points, figures)
        assert best[0] == pytest.approx(0.55, abs=0.005)


def test_bad_input_is_named(crowdsim, data):
    assert "did you mean 'RiMEA 6'" in crowdsim("validate", "--only", "Rimea 6", status=2).stderr
    assert "time_gap" in crowdsim("validate", "--set", "timegap=1", status=2).stderr
    folder = crowdsim.folder / "experiments/corner"
    shutil.copytree(data / "experiments/corner_300", folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    (folder / "measured.json").write_text("{}")
    assert "corner/measured.json" in crowdsim("validate", "--data", ".", status=2).stderr
