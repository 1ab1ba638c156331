import shutil


def test_the_guidelines_and_door_flows_pass(crowdsim):
    done = crowdsim("validate", "--data", ".", "--json", "result.json")
    assert "SKIPPED Experiments" in done.stdout
    checks = crowdsim.json("result.json")["checks"]
    assert all(check["passed"] and check["expected"] and check["measured"] is not None for check in checks)
    cases = {check["name"].split(":")[0] for check in checks}
    assert {f"RiMEA {number}" for number in range(1, 17)} | {"IMO 4", "IMO 8"} <= cases


def test_the_experiments_pass(crowdsim, data):
    crowdsim("validate", "--data", data, "--only", "Experiment", "--json", "result.json")
    assert len({check["name"].split(":")[0] for check in crowdsim.json("result.json")["checks"]}) > 10


def test_a_wrong_model_fails_visibly(crowdsim):
    done = crowdsim("validate", "--only", "Door flow 1.0", "--set", "lane=0.4", "--json", "result.json", status=1)
    assert "FAIL" in done.stdout
    assert not crowdsim.json("result.json")["checks"][0]["passed"]


def test_bad_input_is_named(crowdsim, data):
    assert "did you mean 'RiMEA 6'" in crowdsim("validate", "--only", "Rimea 6", status=2).stderr
    assert "time_gap" in crowdsim("validate", "--set", "timegap=1", status=2).stderr
    folder = crowdsim.folder / "experiments/corner"
    shutil.copytree(data / "experiments/corner_300", folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    (folder / "measured.json").write_text("{}")
    assert "corner/measured.json" in crowdsim("validate", "--data", ".", status=2).stderr
