import math
import shlex

import pytest
import shapely
from plans import box, feature, imported, run_to_end, save_geojson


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


def shape(kind, coordinates, **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}


@pytest.mark.parametrize("flags", [[], ["--walls", "room", "--doors", "points"]])
@pytest.mark.parametrize("level", [{}, {"level": "0"}])
def test_rooms_have_walls_and_their_doors_open_them(crowdsim, flags, level):
    features = [
        feature(box(0, 0, 10, 2), indoor="corridor", **level),
        feature(box(0, 2, 5, 8), indoor="room", **level),
        feature(box(5, 2, 10, 8), indoor="room", **level),
        shape("Point", (2, 2), door="hinged", **level),
        shape("Point", (7, 2.05), door="no", width="1.5 m", **level),
    ]
    floor = imported(crowdsim, save_geojson(crowdsim, features), *flags)[1]
    assert (floor.geom_type, floor.area) == ("Polygon", pytest.approx(79.5, abs=0.3))
    assert not floor.contains(shapely.Point(5, 5))
    doorways = floor.intersection(shapely.LineString([(0, 2), (10, 2)])).geoms
    assert sorted(doorway.length for doorway in doorways) == pytest.approx([0.9, 1.5])


@pytest.mark.parametrize("lift", [{"level": "-1-1"}, {"level": "-3--1; 0.0;7"}, {"level": 1, "repeat_on": "0"}])
def test_a_lift_is_on_its_storeys_and_makes_none(crowdsim, lift):
    features = [
        feature(box(0, 0, 30, 10), indoor="room", level="0"),
        feature(box(0, 0, 20, 10), indoor="room", level=1.0),
        feature(box(-2, 0, 0, 2), indoor="room", **lift),
    ]
    said = crowdsim("check", save_geojson(crowdsim, features), status=2).stderr
    assert "2 storeys" in said
    assert imported(crowdsim, "plan.geojson", *shlex.split(said.split(" with ")[1]))[1].area == 304


def test_a_building_is_cut_out_unless_its_inside_is_mapped(crowdsim):
    features = [
        feature(box(0, 0, 100, 100), highway="pedestrian"),
        feature(box(10, 10, 40, 30), building="yes"),
        feature(box(10, 10, 40, 20), indoor="corridor", level="0"),
        feature(box(50, 50, 70, 70), building="yes"),
        feature(box(80, 80, 90, 90), building="roof"),
    ]
    assert imported(crowdsim, save_geojson(crowdsim, features))[1].area == 9600


def test_long_lines_do_not_make_degrees_metres(crowdsim):
    rivers = [shape("LineString", [(11, 48 + i), (12.2, 48.3 + i)], waterway="river") for i in range(3)]
    features = [feature(box(11.5, 48.1, 11.501, 48.101), layer="walkable"), *rivers]
    assert imported(crowdsim, save_geojson(crowdsim, features))[1].area == pytest.approx(74.48 * 111.19, rel=0.002)


def test_empty_geometries_are_skipped_aloud(crowdsim):
    empty = [shape("Point", []), shape("LineString", []), shape("MultiLineString", [[]]), shape("Polygon", [[]])]
    _, floor, said = imported(crowdsim, save_geojson(crowdsim, [feature(box(0, 0, 30, 10)), *empty]))
    assert (floor.area, "4 shapes with no coordinates" in said) == (300, True)


@pytest.mark.parametrize(
    "name",
    [
        "urn:ogc:def:crs,crs:EPSG::25832,crs:EPSG::7837",
        "EPSG:25832+7837",
        "urn:crs-compound?1=def/crs/EPSG/0/25832&2=def/crs/EPSG/0/7837",
    ],
)
def test_a_compound_system_is_read_by_its_horizontal_part(crowdsim, name):
    features = [feature(box(690000, 5330000, 690050, 5330050))]
    file = save_geojson(crowdsim, features, crs={"type": "name", "properties": {"name": name}})
    assert imported(crowdsim, file)[1].area == 2500


@pytest.mark.parametrize(
    ("count", "people"),
    [("1,200", 1200), ("1.200", 1200), ("1 200", 1200), ("1'200", 1200), (12.125, 12), ("many", None)],
)
def test_a_count_is_read_whole_or_refused(crowdsim, count, people):
    features = [
        feature(box(0, 0, 50, 50), number="A1"),
        feature(box(1, 1, 40, 40), role="crowd", name="Guests", count=count),
    ]
    file = save_geojson(crowdsim, features)
    if people is None:
        assert "the count of 'Guests'" in crowdsim("check", file, status=2).stderr
    else:
        assert imported(crowdsim, file)[0]["crowd"][0]["count"] == people


def test_a_closed_fence_is_a_line_and_a_wall_has_its_width(crowdsim):
    features = [
        feature(box(0, 0, 30, 10)),
        feature(box(2, 2, 8, 8), barrier="fence"),
        shape("LineString", [(20, 2), (20, 7)], barrier="wall", width=1),
    ]
    assert imported(crowdsim, save_geojson(crowdsim, features))[1].area == pytest.approx(300 - 24 * 0.02 - 6)


def test_heights_and_tags_that_a_plan_cannot_hold_are_named(crowdsim):
    features = [
        feature([(*corner, 0) for corner in box(0, 0, 30, 10)], access="yes"),
        feature([(*corner, 4) for corner in box(30, 0, 40, 10)], access="private", stairs="yes"),
    ]
    said = imported(crowdsim, save_geojson(crowdsim, features))[2]
    assert "ignored 2 tags: 'access=private'" in said
    assert "from 0.0 to 4.0 m up" in said
