import math
import re
import shlex
import subprocess

import pytest
import shapely
from PIL import Image, ImageDraw
from plans import Dxf, box, feature, imported, jupedsim_hall, run_to_end, save_geojson


def test_gdal_is_not_loaded_at_the_start(crowdsim):
    assert "gdal" not in subprocess.check_output(["ldd", crowdsim.program], text=True)


@pytest.mark.parametrize(("mode", "ending"), [("1", "png"), ("P", "png"), ("RGB", "jpg")])
def test_a_picture_is_traced_at_its_scale(crowdsim, mode, ending):
    picture = Image.new("RGB", (400, 200), "black")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((10, 10, 389, 189), fill="white")
    pen.ellipse((50, 20, 109, 79), fill="black")
    pen.line((250, 0, 330, 200), fill="black")
    picture.convert(mode).save(crowdsim.folder / f"plan.{ending}", quality=95)
    assert "--scale" in crowdsim("check", f"plan.{ending}", status=2).stderr
    _, floor, _ = imported(crowdsim, f"plan.{ending}", "--scale", 0.05)
    assert len(floor.geoms) == 2  # a slanted line of one pixel is a wall
    assert floor.area == pytest.approx(19 * 9 - math.pi * 1.5**2 - 0.45, rel=0.005)
    assert not floor.contains(shapely.Point(4, 7.5))
    assert shapely.get_num_coordinates(floor) < 200


def test_the_picture_marks_what_is_cut_off_even_if_loading_fails(crowdsim):
    def fraction_marked():
        with Image.open(crowdsim.folder / "seen.png") as picture:
            counts = picture.getcolors(1 << 24)
            return sum(count for count, (r, g, b) in counts if r - b > 100 and r - g > 50) / math.prod(picture.size)

    crowdsim("check", crowdsim.room(), "--picture", "seen.png")
    assert fraction_marked() < 0.001
    walled = crowdsim.room("[[wall]]\nfrom = [15, 0]\nto = [15, 10]")
    assert "--overwrite" in crowdsim("check", walled, "--picture", "seen.png", status=2).stderr
    assert "149.0 m2" in crowdsim("check", walled, "--picture", "seen.png", "--overwrite", status=2).stdout
    assert fraction_marked() > 0.3


def test_import_replaces_nothing_unasked(crowdsim):
    crowdsim("import", jupedsim_hall().save(crowdsim))
    (crowdsim.folder / "plan.toml").write_text("mine")
    crowdsim("import", "plan.dxf", status=2)
    assert (crowdsim.folder / "plan.toml").read_text() == "mine"


def test_every_real_plan_opens(crowdsim, data):
    plans = sorted(path for path in (data / "plans").glob("*/*"))
    assert len(plans) >= 13
    for plan in plans:
        advice = []
        if "Einkaufsebene" in plan.name:
            advice = shlex.split(crowdsim("check", plan, status=2).stderr.split("Try ")[1])
        assert re.search(r"walkable: [1-9]", crowdsim("check", plan, *advice).stdout), plan


def two_storeys(crowdsim):
    """In millimetres: a ground floor with a door, and 10 m to its right a shorter one."""
    dxf = Dxf(units=4)
    dxf.lines("walls", (0, 4000), (0, 0), (20000, 0), (20000, 10000), (0, 10000), (0, 6000))
    dxf.outline("walls", box(30000, 0, 42000, 10000))
    return dxf.save(crowdsim)


def test_storeys_side_by_side_are_cropped_into_floors(crowdsim):
    said = imported(crowdsim, two_storeys(crowdsim))[2]
    crops = re.findall(r"--crop (\S+)", said)
    assert [round(imported(crowdsim, "plan.dxf", "--crop", crop)[1].area) for crop in crops] == [199, 120]
    floor = imported(crowdsim, "plan.dxf", "--crop", crops[1], "--origin", "22,0")[1]
    assert floor.bounds == pytest.approx((8, 0, 20, 10), abs=0.02)
    (crowdsim.folder / "house.toml").write_text(
        """version = 1
        floor = [
          { name = "ground", file = "plan.dxf", crop = [[-1, -1], [21, 11]] },
          { name = "upper", file = "plan.dxf", crop = [[29, -1], [43, 11]], origin = [22, 0] },
        ]
        stair = [{ name = "steps", floors = ["ground", "upper"], from = [9, 2], to = [15, 2], width = 1.5 }]
        exit = [{ name = "door", area = "POLYGON ((0 4, 1 4, 1 6, 0 6, 0 4))" }]
        crowd = [{ floor = "upper", area = "POLYGON ((10 5, 19 5, 19 9, 10 9, 10 5))", count = 8 }]"""
    )
    assert run_to_end(crowdsim, "house.toml")["exits"] == {"door": 8}
    assert "to (42.00, 10.00) m" in crowdsim("check", "plan.dxf", "--crop", "50,0,60,10", status=2).stderr
    assert "X0,Y0,X1,Y1" in crowdsim("check", "plan.dxf", "--crop", "0,0,5", status=2).stderr
    assert "bottom left" in crowdsim("check", "plan.dxf", "--crop", "5,5,0,0", status=2).stderr


@pytest.mark.parametrize("name", ["plan.wkt", "plan.png", "plan.geojson", "plan.scenario"])
def test_every_kind_of_plan_can_be_cropped_and_moved(crowdsim, name):
    (crowdsim.folder / "plan.wkt").write_text(shapely.box(0, 0, 30, 10).wkt)
    Image.new("1", (30, 10), 1).save(crowdsim.folder / "plan.png")
    save_geojson(crowdsim, [feature(box(0, 0, 30, 10))])
    (crowdsim.folder / "plan.scenario").write_text(
        '{"scenario": {"topography": {"attributes": '
        '{"bounded": false, "bounds": {"x": 0, "y": 0, "width": 30, "height": 10}}}}}'
    )
    scale = ["--scale", 1] if name == "plan.png" else []
    assert imported(crowdsim, name, "--crop", "18,-5,40,8", "--origin", "18,1", *scale)[1].bounds == (0, -1, 12, 7)
    keys = "crop = [[18, -5], [40, 8]]\n" + ("scale = 1" if scale else "")
    (crowdsim.folder / "own.toml").write_text(f'version = 1\n[world]\nfile = "{name}"\n{keys}')
    assert "walkable: 96.0 m2" in crowdsim("check", "own.toml").stdout
