import os
import re
import subprocess
import time

import pytest
from PIL import Image


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def test_the_window_draws_people_and_steps_as_a_headless_run_does(crowdsim, display):
    done = crowdsim("hall", "--frames", 30, "--size", 960, 540, "--screenshot", "shot.png", env=display)
    crowdsim("run", "hall", "--out", "out", "--until", 0.5)
    assert crowdsim.json("out/summary.json")["state_hash"] in done.stdout
    with Image.open(crowdsim.folder / "shot.png") as shot:
        assert shot.size == (960, 540)
        colours = shot.convert("RGB").crop((400, 0, 960, 540)).getcolors(960 * 540)
    assert sum(count for count, (red, _, blue) in colours if red > 150 > blue) > 2000


def test_university_empties_in_the_window(crowdsim, data, display):
    done = crowdsim(
        data / "scenarios/university.toml", "--frames", 150, "--speed", 100, "--size", 640, 360, env=display
    )
    assert "600 of 600 arrived" in done.stdout


def test_keys_and_the_slider_work(crowdsim, display):
    def xdotool(*arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=display, check=True, timeout=60)
        time.sleep(0.5)

    command = [crowdsim.program, "hall", "--size", "960", "540"]
    with subprocess.Popen(command, env=display, stdout=subprocess.PIPE, text=True) as app:
        try:
            xdotool("search", "--sync", "--onlyvisible", "--name", "crowdsim", "windowfocus", "--sync")
            xdotool("mousemove", 800, 300, "sleep", 1)
            for key in ["space", "r", "n", "n", "n"]:
                xdotool("key", key)
            xdotool("mousemove", 90, 40, "sleep", 0.5, "mousedown", 1, "sleep", 0.5, "mouseup", 1)
            xdotool("key", "q")
            said = app.communicate(timeout=60)[0]
        finally:
            app.kill()
    people = re.match(r"0 of (\d+) arrived after 0.05 s", said)
    assert people, said
    assert 1 < int(people[1]) < 200
