import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import jupedsim
import numpy as np
import pytest
from PIL import Image

SMALL = ("--size", 320, 180, "--overwrite")


def picture(crowdsim, *arguments):
    crowdsim("render", *arguments, "--out", "a.png", *SMALL)
    with Image.open(crowdsim.folder / "a.png") as image:
        return np.asarray(image, dtype=float)


@pytest.mark.parametrize("name", ["-a b;$c.mp4", "pipe:1.GIF"])
def test_a_video_has_its_frames_and_takes_any_name(crowdsim, name):
    crowdsim("render", "hall", f"--out={name}", "--seconds", 1, "--fps", 10, "--camera", "orbit", "--size", 321, 181)
    assert [file.name for file in crowdsim.folder.iterdir()] == [name]
    probe = "ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0"
    assert subprocess.check_output([*probe.split(), crowdsim.folder / name], text=True).strip() == "10"
    assert "would be lost" in crowdsim("render", "hall", f"--out={name}", status=2).stderr


def test_a_video_that_fails_leaves_nothing(crowdsim, tmp_path_factory):
    assert ".mp4 or .gif" in crowdsim("render", "hall", "--out", "a.avi", status=2).stderr
    programs = tmp_path_factory.mktemp("bin")
    arguments = ("render", "hall", "--out", "a.mp4", *SMALL)
    assert "need the program ffmpeg" in crowdsim(*arguments, status=3, env=os.environ | {"PATH": str(programs)}).stderr
    (programs / "ffmpeg").write_text("#!/bin/sh\necho 'No space left on device' >&2\nexit 1\n")
    (programs / "ffmpeg").chmod(0o755)
    assert "a.mp4: No space" in crowdsim(*arguments, status=3, env=os.environ | {"PATH": str(programs)}).stderr
    assert not list(crowdsim.folder.iterdir())


@pytest.mark.parametrize("scene", ["hall", "tower"])
def test_a_replay_shows_people_where_the_run_had_them(crowdsim, scene):
    crowdsim("run", scene, "--agents", 300, "--out", "out", "--until", 6)
    look = ("--colour", "clothes", "--samples", 1)

    def moved(*source):
        return (
            np.abs(picture(crowdsim, *source, *look, "--start", 5.05) - picture(crowdsim, *source, *look)).sum(2) > 40
        )

    live, replayed = moved(scene, "--agents", 300), moved("out/trajectory.sqlite")
    assert live.sum() > 50
    assert (live & replayed).sum() > 0.85 * (live | replayed).sum()


def test_a_file_of_jupedsim_is_replayed(crowdsim):
    writer = jupedsim.SqliteTrajectoryWriter(output_file=Path(crowdsim.folder / "j.sqlite"))
    simulation = jupedsim.Simulation(
        model=jupedsim.CollisionFreeSpeedModel(), geometry=[(0, 0), (16, 0), (16, 9), (0, 9)], trajectory_writer=writer
    )
    stage = simulation.add_exit_stage([(15, 4), (16, 4), (16, 5), (15, 5)])
    journey = simulation.add_journey(jupedsim.JourneyDescription([stage]))
    simulation.add_agent(
        jupedsim.CollisionFreeSpeedModelAgentParameters(position=(2, 4.5), journey_id=journey, stage_id=stage)
    )
    simulation.iterate(600)
    writer.close()
    rows, columns = np.nonzero(picture(crowdsim, "j.sqlite", "--start", 5, "--view", 8, 4.5, 12)[:, :, 2] > 200)
    assert (columns.mean(), rows.mean()) == pytest.approx((160, 90), abs=3)  # 5 s at 1.2 m/s


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ("DROP TABLE trajectory_data", "no such table"),
        ("UPDATE metadata SET value = 9 WHERE key = 'version'", "not 9"),
        ("UPDATE metadata SET value = 'x' WHERE key = 'fps'", "'fps'"),
        ("DELETE FROM geometry", "no geometry"),
    ],
)
def test_a_damaged_trajectory_file_is_named(crowdsim, damage, words):
    crowdsim("run", crowdsim.room(), "--out", "out", "--until", 1)
    with closing(sqlite3.connect(crowdsim.folder / "out/trajectory.sqlite")) as file, file:
        file.execute(damage)
    said = crowdsim("render", "out/trajectory.sqlite", "--out", "a.png", status=2).stderr
    assert "trajectory.sqlite" in said
    assert words in said


@pytest.mark.parametrize(("name", "mode"), [("g.jpg", "RGB"), ("g.jpg", "L"), ("g.png", "P"), ("g.png", "RGBA")])
def test_a_ground_image_lies_between_its_corners(crowdsim, name, mode):
    image = Image.new("RGB", (600, 300))
    image.paste((255, 255, 255), (0, 0, 300, 150))
    image.convert(mode).save(crowdsim.folder / name)
    room = crowdsim.room(f'[ground]\nimage = "{name}"\nfrom = [10, 0]\nto = [18, 4]\nopacity = 1\n')
    grey = picture(crowdsim, room, "--view", 14, 2, 8).mean(2)
    assert [grey[row, column] > 200 for row in (45, 135) for column in (80, 240)] == [True, False, False, False]
    (crowdsim.folder / name).write_text("no picture")
    assert "room.toml:11:9: cannot read" in crowdsim("render", room, "--out", "b.png", status=2).stderr
