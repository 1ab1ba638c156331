import itertools
import json
import math
import re
import shlex
import subprocess
import tomllib

import ezdxf
import pytest
import shapely
from PIL import Image, ImageDraw


def imported(crowdsim, name, *flags):
    """The scenario, its floor, and what was said."""
    done = crowdsim("import", name, "--out", "made.toml", "--overwrite", *flags)
    scenario = tomllib.loads((crowdsim.folder / "made.toml").read_text())
    return scenario, shapely.from_wkt(scenario["world"]["walkable"]), done.stderr


def run_to_end(crowdsim, name, *flags):
    crowdsim("run", name, "--out", "out", "--overwrite", "--fps", 0, *flags)
    summary = crowdsim.json("out/summary.json")
    assert summary["clear_time_s"] is not None
    return summary


def box(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


class Dxf:
    def __init__(self, units=6):
        self.document = ezdxf.new(units=units)
        self.space = self.document.modelspace()

    def outline(self, layer, corners):
        self.space.add_lwpolyline(corners, close=True, dxfattribs={"layer": layer})

    def lines(self, layer, *points):
        for start, end in itertools.pairwise(points):
            self.space.add_line(start, end, dxfattribs={"layer": layer})

    def save(self, crowdsim):
        self.document.saveas(crowdsim.folder / "plan.dxf")
        return "plan.dxf"


def jupedsim_hall():
    dxf = Dxf()
    dxf.outline("JPS-WalkableArea", box(0, 0, 20, 10))
    dxf.space.add_circle((10, 5), 1, dxfattribs={"layer": "obstacles"})
    dxf.outline("jps-exits", box(19, 0, 20, 2))
    dxf.outline("jps-exits", box(0, 9, 1, 10))
    dxf.outline("jps-distributions", box(1, 1, 5, 5))
    dxf.space.add_mtext("number=12\\Pradius=0.2", dxfattribs={"layer": "jps-parameters", "insert": (2, 2)})
    return dxf


@pytest.mark.parametrize(("code_page", "name"), [("cp1252", "Möbel"), ("cp1251", "Мебель")])
def test_a_drawing_is_read_in_the_code_page_that_it_declares(crowdsim, code_page, name):
    document = ezdxf.new("R2000", units=6)
    document.encoding = code_page
    for layer in ("walkable", name):
        document.modelspace().add_lwpolyline(box(0, 0, 20, 10), close=True, dxfattribs={"layer": layer})
    document.saveas(crowdsim.folder / "plan.dxf")
    assert name.encode(code_page) in (crowdsim.folder / "plan.dxf").read_bytes()
    assert f"ignored 1 layer: '{name}'" in imported(crowdsim, "plan.dxf")[2]


def test_jupedsim_layers_give_exits_people_and_journeys(crowdsim):
    dxf = jupedsim_hall()
    dxf.space.add_circle((15, 8), 1, dxfattribs={"layer": "jps-waypoints"})
    dxf.lines("jps-journeys", (3, 3), (15, 8), (19.5, 1))
    dxf.document.layers.add("jps-obstacles").freeze()
    dxf.outline("jps-obstacles", box(6, 0, 7, 10))
    dxf.outline("Möbel", box(12, 2, 13, 3))
    scenario, floor, said = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(200 - math.pi, abs=0.02)
    assert "off or frozen: 'jps-obstacles'" in said
    assert "'Möbel'" in said
    assert (scenario["crowd"][0]["count"], scenario["crowd"][0]["radius"]) == (12, 0.2)
    direct = run_to_end(crowdsim, "plan.dxf")
    assert direct["exits"] == {"exit 1": 12, "exit 2": 0}
    assert direct["clear_time_s"] > 14  # by the waypoint
    assert run_to_end(crowdsim, "made.toml")["state_hash"] == direct["state_hash"]


def test_an_architects_drawing_opens_without_options(crowdsim):
    """In millimetres: double lines with a door, a column block in an array, a door symbol and an apse."""
    dxf = Dxf(units=4)
    for inset in (0, 200):
        dxf.lines("A-WALL", (4000, inset), (inset, inset), (inset, 8000 - inset), (12000, 8000 - inset))
        dxf.lines("A-WALL", (5000, inset), (12000, inset))
        dxf.space.add_arc((12000, 4000), 4000 - inset, -90, 90, dxfattribs={"layer": "A-WALL"})
    for x in (4000, 5000):
        dxf.lines("A-WALL", (x, 0), (x, 200))
    dxf.document.blocks.new("column").add_lwpolyline(box(0, 0, 500, 500), close=True)
    dxf.space.add_blockref("column", (3000, 4000), dxfattribs={"layer": "S-COLS", "rotation": 0}).grid(
        (1, 3), (0, 3000)
    )
    door = dxf.document.blocks.new("door")
    door.add_line((0, 0), (0, 1000))
    door.add_arc((0, 0), 1000, 0, 90)
    dxf.space.add_blockref("door", (4000, 200), dxfattribs={"layer": "A-DOOR"})
    dxf.space.add_text("Hall", dxfattribs={"layer": "A-ANNO", "insert": (90000, 90000)})
    scenario, floor, said = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(11.8 * 7.6 + math.pi * 3.8**2 / 2 - 0.75, rel=0.01)
    assert len(floor.interiors) == 3
    (way_out,) = scenario["exit"]
    assert shapely.from_wkt(way_out["area"]).contains(shapely.Point(4.5, 0.1))
    assert "0.001 m" in said


def test_loose_lines_enclose_rooms_and_corridors_but_not_recesses(crowdsim):
    dxf = Dxf()
    dxf.lines("0", (0, 0), (40, 0), (40, 30), (22, 30), (22, 25), (20, 25), (20, 30), (0, 30), (0, 0.1))
    dxf.lines("0", (40, 0), (43, 0), (43, 1))  # a porch with a doorway
    dxf.lines("0", (43, 1.9), (43, 3), (40, 3))
    scenario, floor, _ = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(1200 - 10 + 9, abs=2.5)
    assert [shapely.from_wkt(way["area"]).contains(shapely.Point(42.9, 1.5)) for way in scenario["exit"]] == [True]

    dxf = Dxf()
    dxf.lines("0", (0, 0), (12, 0), (12, 12))
    dxf.lines("0", (0, 2), (10, 2), (10, 12))
    scenario, floor, _ = imported(crowdsim, dxf.save(crowdsim))
    assert (floor.area, len(scenario["exit"])) == (pytest.approx(44, abs=0.6), 2)


def test_an_error_suggests_options_that_work(crowdsim):
    dxf = Dxf()
    dxf.lines("Room_1", (0, 0), (100, 0), (100, 80), (0, 80), (0, 0))
    dxf.lines("Room_2", (100, 0), (200, 0), (200, 80), (100, 80))
    dxf.lines("Frame", (-50, -50), (300, -50))
    dxf.lines("Doors", (100, 30), (100, 40))
    dxf.lines("Doors", (200, 30), (200, 40))
    advice = shlex.split(crowdsim("check", dxf.save(crowdsim), status=2).stderr.split("Try ")[1])
    scenario, floor, _ = imported(crowdsim, "plan.dxf", *advice)
    assert (floor.geom_type, len(scenario["exit"])) == ("Polygon", 1)
    assert floor.area == pytest.approx(160, rel=0.01)

    plan = 'version = 1\n[world]\nfile = "plan.dxf"\n'
    (crowdsim.folder / "own.toml").write_text(plan)
    keys = crowdsim("check", "own.toml", status=2).stderr.split("Try ")[1]
    (crowdsim.folder / "own.toml").write_text(plan + keys.replace(" and ", "\n"))
    assert f"{floor.area:.1f} m2" in crowdsim("check", "own.toml").stdout
    assert "no layer matches 'Wall*'" in crowdsim("check", "plan.dxf", "--walls", "Wall*", status=2).stderr


@pytest.mark.parametrize(("units", "size", "metres"), [(1, 400, 10.16), (5, 1000, 10), (0, 9000, 9), (4, 20, 20)])
def test_units_are_taken_or_guessed_aloud(crowdsim, units, size, metres):
    dxf = Dxf(units)
    dxf.outline("walkablearea", box(0, 0, size, size))
    _, floor, said = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(metres**2)
    assert "a unit is" in said


def test_outlines_are_repaired_aloud(crowdsim):
    dxf = Dxf()
    dxf.space.add_lwpolyline([*box(0, 0, 10, 10), (0, 0.05)], dxfattribs={"layer": "walkablearea"})
    dxf.outline("obstacles", [(2, 2), (4, 4), (4, 2), (2, 4)])
    _, floor, said = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(98)
    assert "did not quite meet" in said
    assert "crossing edges" in said


def test_exploded_outlines_points_and_labels(crowdsim):
    dxf = Dxf()
    loops = {"walkablearea": [(0, 0, 20, 10), (8, 4, 10, 6)], "obstacles": [(12, 4, 14, 6)], "exits": [(19, 0, 20, 2)]}
    for layer, corners in (loops | {"distributions": [(1, 1, 7, 9)]}).items():
        for one in corners:
            dxf.lines(layer, *box(*one))
            dxf.lines(layer, box(*one)[0], box(*one)[3])
    dxf.space.add_text("EXIT", dxfattribs={"layer": "exits", "insert": (15, 8)})
    dxf.space.add_point((19.5, 9), dxfattribs={"layer": "exits"})
    dxf.space.add_text("number=1,500", dxfattribs={"layer": "parameters", "insert": (2, 2)})
    scenario, floor, _ = imported(crowdsim, dxf.save(crowdsim))
    assert (floor.area, len(scenario["exit"]), [crowd["count"] for crowd in scenario["crowd"]]) == (192, 2, [1500])


def test_wide_polylines_and_every_kind_of_spline(crowdsim):
    dxf = Dxf()
    dxf.outline("walkablearea", box(0, 0, 30, 10))
    obstacle = {"dxfattribs": {"layer": "obstacles"}}
    dxf.space.add_lwpolyline([(25, 2), (25, 8)], dxfattribs={"layer": "obstacles", "const_width": 1})
    ring = [(math.cos(i * math.pi / 6), math.sin(i * math.pi / 6)) for i in range(12)]
    dxf.space.add_spline([(5 + 2 * x, 5 + 2 * y) for x, y in ring], **obstacle).closed = True
    periodic = dxf.space.add_spline(**obstacle)
    periodic.set_closed([(15 + 2 * x, 5 + 2 * y, 0) for x, y in ring])
    dxf.space.add_mpolygon(**obstacle).paths.add_polyline_path(box(1, 1, 2, 2))
    _, floor, said = imported(crowdsim, dxf.save(crowdsim))
    areas = [shapely.Polygon(hole).area for hole in sorted(floor.interiors, key=lambda hole: hole.centroid.x)]
    assert areas == pytest.approx([4 * math.pi, math.pi * (2 * (2 + math.cos(math.pi / 6)) / 3) ** 2, 7], rel=0.01)
    assert "'MPOLYGON'" in said


@pytest.mark.parametrize("walls", ["Outdoor walls", "WÄNDE_Etage1", "Residential-Wall"])
def test_a_door_opens_a_double_wall_but_not_its_cavity(crowdsim, walls):
    dxf = Dxf()
    dxf.outline(walls, box(0, 0, 20, 10))
    dxf.outline(walls, box(0.4, 0.4, 19.6, 9.6))
    dxf.lines("Doors", (5, 0.2), (6, 0.2))
    dxf.outline("Doors", box(10, 9.6, 11, 10))
    dxf.space.add_arc((5, 5), 1, 0, 90, dxfattribs={"layer": "Door swings"})
    scenario, floor, _ = imported(crowdsim, dxf.save(crowdsim))
    assert (floor.area, len(scenario["exit"])) == (pytest.approx(19.18 * 9.18 + 0.84, abs=0.1), 2)


def test_gdal_is_not_loaded_at_the_start(crowdsim):
    assert "gdal" not in subprocess.check_output(["ldd", crowdsim.program], text=True)


def feature(corners, **properties):
    geometry = {"type": "Polygon", "coordinates": [[*corners, corners[0]]]}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def save_geojson(crowdsim, features, **more):
    (crowdsim.folder / "plan.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features, **more})
    )
    return "plan.geojson"


@pytest.mark.parametrize(("longitude", "latitude"), [(6.4, 50.9), (-70.6, -33.4), (0, 0)])
@pytest.mark.parametrize("mercator", [False, True])
def test_geojson_is_projected_to_true_metres(crowdsim, longitude, latitude, mercator):
    def on_earth(corners):
        shrink = 1 - 0.00669438 * math.sin(math.radians(latitude)) ** 2
        east = 111319.49 * math.cos(math.radians(latitude)) / math.sqrt(shrink)
        north = 110574.27 / shrink**1.5
        degrees = [(longitude + x / east, latitude + y / north) for x, y in corners]
        if not mercator:
            return [(*point, 12.5) for point in degrees]
        return [(111319.49 * x, 6378137 * math.asinh(math.tan(math.radians(y)))) for x, y in degrees]

    features = [
        feature(on_earth(box(0, 0, 30, 10))),
        feature(on_earth(box(29, 0, 30, 10)), type="Exit", name="Tor 'Süd'"),
        feature(on_earth(box(1, 1, 6, 9)), role="crowd", count=9),
    ]
    crs = {"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}} if mercator else {}
    _, floor, said = imported(crowdsim, save_geojson(crowdsim, features, **crs))
    assert floor.area == pytest.approx(300, rel=0.003)
    assert "UTM zone" in said
    assert run_to_end(crowdsim, "made.toml")["exits"] == {"Tor 'Süd'": 9}


def test_a_map_export_with_buildings_and_a_crowd_in_two_parts(crowdsim):
    parts = [feature(corners)["geometry"]["coordinates"] for corners in (box(0, 0, 10, 10), box(0, 20, 30, 30))]
    crowd = {"properties": {"layer": "", "role": "crowd", "count": 100}, "type": "Feature"}
    features = [
        feature(box(0, 0, 100, 100), highway="pedestrian"),
        feature(box(50, 50, 70, 70), building="yes", layer=1),
        crowd | {"geometry": {"type": "MultiPolygon", "coordinates": parts}},
    ]
    scenario, floor, _ = imported(crowdsim, save_geojson(crowdsim, features))
    assert (floor.area, [crowd["count"] for crowd in scenario["crowd"]]) == (9600, [25, 75])


def test_a_semicolon_after_a_level_doubles_nothing(crowdsim):
    features = [feature(box(0, 0, 30, 10), level="0;"), feature(box(1, 1, 6, 9), role="crowd", count=9, level="0;")]
    assert [crowd["count"] for crowd in imported(crowdsim, save_geojson(crowdsim, features))[0]["crowd"]] == [9]


@pytest.mark.parametrize(
    "geometry",
    [
        {"type": "LineString", "coordinates": [[30, 4], [30, 5.2]]},
        {"type": "LineString", "coordinates": [[30, 4], [30, 4.5], [30, 5.2]]},
        {"type": "Polygon", "coordinates": [[[30, 4], [31, 4], [31, 5.2], [30, 5.2], [30, 4]]]},
    ],
)
def test_an_exit_on_or_outside_the_wall_keeps_its_width(crowdsim, geometry):
    door = {"type": "Feature", "properties": {"type": "Exit"}, "geometry": geometry}
    features = [feature(box(0, 0, 30, 10)), door, feature(box(1, 1, 6, 9), role="crowd", count=9)]
    assert "a door 1.20 m wide" in crowdsim("check", save_geojson(crowdsim, features)).stdout


def test_geojson_in_metres_with_storeys_or_a_link(crowdsim):
    _, floor, said = imported(crowdsim, save_geojson(crowdsim, [feature(box(0, 0, 30, 10))]))
    assert (floor.bounds, "are metres" in said) == ((0, 0, 30, 10), True)
    storeys = save_geojson(crowdsim, [feature(box(0, 0, 30, 10), level=0), feature(box(0, 0, 5, 50), level=1)])
    advice = shlex.split(crowdsim("check", storeys, status=2).stderr.split(" with ")[1])
    assert imported(crowdsim, storeys, *advice)[1].area == 300
    linked = save_geojson(crowdsim, [feature(box(0, 0, 3, 3))], crs={"type": "link", "properties": {"href": "a.prj"}})
    assert "EPSG" in crowdsim("check", linked, status=2).stderr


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


def vadere_room(**more):
    def rectangle(x, y, width, height):
        return {"type": "RECTANGLE", "x": x, "y": y, "width": width, "height": height}

    topography = {
        "attributes": {"bounds": rectangle(0, 0, 20, 10), "boundingBoxWidth": 0.5, "bounded": True},
        "obstacles": [{"shape": {"type": "CIRCLE", "center": {"x": 10, "y": 2}, "radius": 1}}],
        "targets": [
            {"id": 1, "shape": rectangle(9, 7, 2, 2), "absorbing": False, "waitingTime": 30},
            {"id": 2, "shape": rectangle(18, 1, 1, 2), "absorbing": True},
            {"id": 3, "shape": rectangle(1, 8, 1, 1), "absorbing": True},
        ],
        "sources": [
            {
                "id": 4,
                "shape": rectangle(1, 1, 3, 3),
                "targetIds": [1, 2],
                "spawnNumber": 2,
                "maxSpawnNumberTotal": 7,
                "startTime": 1,
                "endTime": 100,
                "interSpawnTimeDistribution": "org.vadere.state.scenario.ConstantDistribution",
                "distributionParameters": {"updateFrequency": 5},
            }
        ],
        "targetChangers": [{"id": 5, "shape": rectangle(5, 0, 1, 10), **more}] if more else [],
    }
    return json.dumps({"release": "2.1", "scenario": {"topography": topography}})


def test_an_older_vadere_scenario_keeps_its_schedule_and_its_waits(crowdsim):
    (crowdsim.folder / "room.scenario").write_text(vadere_room())
    summary = run_to_end(crowdsim, "room.scenario")
    assert summary["exits"] == {"target 2": 7, "target 3": 0}
    assert 16 + 30 + 8 < summary["clear_time_s"] < 90
    (crowdsim.folder / "room.scenario").write_text(vadere_room(nextTarget=[3], probabilityToChangeTarget=[1]))
    assert run_to_end(crowdsim, "room.scenario")["exits"] == {"target 2": 0, "target 3": 7}
    (crowdsim.folder / "room.scenario").write_text(vadere_room().replace("[1, 2]", "[1, 9]"))
    assert "sources[0].targetIds[1]: there is no target 9" in crowdsim("check", "room.scenario", status=2).stderr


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


def test_a_real_drawing_matches_its_wkt_twin(crowdsim, data):
    twin = shapely.union_all(shapely.from_wkt((data / "plans/wkt/SiB2023_entrance_jupedsim.wkt").read_text()))
    floor = imported(crowdsim, data / "plans/dxf/SiB2023_entrance_jupedsim.dxf")[1]
    assert floor.area == pytest.approx(twin.area, rel=0.01)


@pytest.mark.parametrize(("name", "people"), [("06_corner", 22), ("09_public_room_4_exits_nelder_mead", 1000)])
def test_vaderes_rimea_scenarios_run_unedited(crowdsim, data, name, people):
    assert run_to_end(crowdsim, data / f"plans/vadere/rimea_{name}.scenario")["arrived"] == people
