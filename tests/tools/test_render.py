import json
import os
import sqlite3
import subprocess
import tomllib
from contextlib import closing
from pathlib import Path

import jupedsim
import numpy as np
import pytest
import shapely
from PIL import ExifTags, Image, ImageOps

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


def save_turned(folder, name, orientation):
    """Saves a picture with no symmetry and this EXIF orientation, and as upright.png what a viewer shows of it."""
    image = Image.new("L", (96, 64), 255)
    image.paste(0, (8, 8, 40, 24))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    image.save(folder / name, exif=exif, quality=100)
    with Image.open(folder / name) as stored:
        ImageOps.exif_transpose(stored).save(folder / "upright.png", exif=b"")


@pytest.mark.parametrize(("name", "orientation"), [*(("p.jpg", number) for number in range(10)), ("p.png", 6)])
def test_a_picture_plan_is_turned_as_its_exif_data_say(crowdsim, name, orientation):
    save_turned(crowdsim.folder, name, orientation)

    def floor_of(file):
        crowdsim("import", file, "--scale", 0.1, "--out", "plan.toml", "--overwrite")
        return shapely.from_wkt(tomllib.loads((crowdsim.folder / "plan.toml").read_text())["world"]["walkable"])

    floor = floor_of(name)
    assert floor.area == pytest.approx(9.6 * 6.4 - 3.2 * 1.6)
    assert floor.equals(floor_of("upright.png"))


def test_a_ground_image_is_turned_as_its_exif_data_say(crowdsim):
    save_turned(crowdsim.folder, "g.jpg", 6)
    turned, upright = (
        picture(crowdsim, crowdsim.room(f'[ground]\nimage = "{name}"\nopacity = 1\n'))
        for name in ("g.jpg", "upright.png")
    )
    assert np.array_equal(turned, upright)


def test_a_video_names_its_colour_space_and_keeps_its_colours(crowdsim):
    colour = (40, 200, 60)
    Image.new("RGB", (8, 8), colour).save(crowdsim.folder / "g.png")
    room = crowdsim.room('[ground]\nimage = "g.png"\nopacity = 1\n')
    crowdsim("render", room, "--view", 14, 5, 4, "--seconds", 0.1, "--out", "a.mp4", *SMALL)
    video = crowdsim.folder / "a.mp4"
    probe = "ffprobe -v error -show_streams -of json"
    (stream,) = json.loads(subprocess.check_output([*probe.split(), video]))["streams"]
    tags = [stream.get(f"color_{tag}") for tag in ("space", "range", "primaries", "transfer")]
    assert tags == ["bt709", "tv", "bt709", "iec61966-2-1"]
    decode = "-v error -frames:v 1 -pix_fmt yuv420p -f rawvideo -"
    planes = np.frombuffer(subprocess.check_output(["ffmpeg", "-i", video, *decode.split()]), np.uint8)
    y, u, v = (np.median(plane) for plane in np.split(planes, [320 * 180, 320 * 180 * 5 // 4]))
    red, green, blue = picture(crowdsim, room, "--view", 14, 5, 4)[90, 160] / 255
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    assert green > 2 * red
    assert (y, u, v) == pytest.approx(
        (16 + 219 * luma, 128 + 224 * (blue - luma) / 1.8556, 128 + 224 * (red - luma) / 1.5748), abs=1.5
    )


def test_the_run_script_installs_ffmpeg(root, tmp_path):
    programs = {
        "dpkg-query": 'case "$*" in *ffmpeg) ;; *) echo installed ;; esac',
        "sudo": 'exec "$@"',
        "apt-get": 'echo "apt-get $*"; [ "$1" = update ]',
        "cmake": "exit 1",
    }
    for name, text in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run([root / "tools/run"], env=environment, capture_output=True, text=True, check=False)
    assert "apt-get install -qy --no-install-recommends ffmpeg\n" in done.stderr
