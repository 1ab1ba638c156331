import json
import os

import pytest


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["check", "absent.toml"], "absent.toml"),
        (["check", "plazza"], "did you mean 'plaza'"),
        (["check", "hall", "--model", "clasic"], "did you mean 'classic'"),
        (["check", "hall", "--agents", "-1"], "--agents"),
        (["check", "hall", "--agents", "1000000"], "would"),
        (["run", "hall"], "--out"),
        (["run", "hall", "--out", "out", "--until", "nan"], "--until"),
        (["run", "plaza", "--out", "out"], "--until"),
        (["--bench", "--json", "absent/out.json"], "absent"),
        (["--overwrite", "run", "hall", "--out", "out"], "after 'run'"),
        (["--screenshot", "out.png"], "--frames"),
    ],
)
def test_bad_usage_is_status_2_and_writes_nothing(crowdsim, arguments, says):
    done = crowdsim(*arguments, status=2)
    assert says in done.stderr
    assert done.stdout == ""
    assert list(crowdsim.folder.iterdir()) == []


def test_check_describes_scenarios_and_bare_plans(crowdsim):
    assert "100 people on 64.0 m2" in crowdsim("check", crowdsim.room()).stdout
    (crowdsim.folder / "plan.wkt").write_text("POLYGON ((0 0, 5 0, 5 4, 0 4, 0 0), (1 1, 2 1, 2 2, 1 2, 1 1))")
    assert "19.0 m2; parts: 1, obstacles: 1" in crowdsim("check", "plan.wkt").stdout


def test_without_a_gpu_auto_says_so_and_cuda_fails(crowdsim):
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    assert "scalar, 1 thread" in crowdsim("devices", "--simd", "off", "--threads", 1, env=hidden).stdout
    assert "backend: cpu" in crowdsim("--bench", "hall", "--steps", 1, env=hidden).stderr
    assert "cannot be used" in crowdsim("--bench", "hall", "--backend", "cuda", status=3, env=hidden).stderr


def test_bench_saves_results_and_compares_with_a_baseline(crowdsim):
    bench = ["--bench", "--agents", 1000, "--warmup", 2, "--steps", 5]
    crowdsim(*bench, "--json", "now.json")
    now = crowdsim.json("now.json")
    assert now["agents"] == 1000
    assert {"backend", "device", "stages", "bytes_per_agent", "mean_forward_speed", "state_hash"} <= now.keys()
    assert 0 < now["step_ms"]["p50"] <= now["frame_ms"]["p50"] <= now["frame_ms"]["p99"] <= now["frame_ms"]["max"]
    for change, status in [({"frame_ms": {"p50": 1e6}}, 0), ({"frame_ms": {"p50": 1e-6}}, 1), ({"agents": 5}, 2)]:
        (crowdsim.folder / "then.json").write_text(json.dumps(now | change))
        crowdsim(*bench, "--baseline", "then.json", status=status)


@pytest.mark.parametrize(
    "command",
    [
        ["--bench", "hall", "--steps", 1, "--json"],
        ["--bench", "hall", "--steps", 1, "--warmup", 0, "--render", "--size", 64, 64, "--screenshot"],
        ["validate", "--only", "RiMEA 1", "--json"],
    ],
)
def test_a_file_is_replaced_only_when_asked(crowdsim, command):
    file = crowdsim.folder / "mine"
    file.write_text("mine")
    assert "--overwrite" in crowdsim(*command, file, status=2).stderr
    assert file.read_text() == "mine"
    crowdsim(*command, file, "--overwrite")
    assert file.read_bytes() != b"mine"


def test_bench_draws_without_a_display(crowdsim):
    headless = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    crowdsim("--bench", "hall", "--render", "--warmup", 0, "--steps", 2, "--json", "now.json", env=headless)
    assert crowdsim.json("now.json")["stages"]["draw people"] > 0
    assert "display" in crowdsim("hall", "--frames", 1, status=3, env=headless).stderr.lower()
