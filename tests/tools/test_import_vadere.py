import json

import pytest
from plans import imported, run_to_end


def rectangle(x, y, width, height):
    return {"type": "RECTANGLE", "x": x, "y": y, "width": width, "height": height}


def vadere_room(**more):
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


@pytest.mark.parametrize(("name", "people"), [("06_corner", 22), ("09_public_room_4_exits_nelder_mead", 1000)])
def test_vaderes_rimea_scenarios_run_unedited(crowdsim, data, name, people):
    assert run_to_end(crowdsim, data / f"plans/vadere/rimea_{name}.scenario")["arrived"] == people


def target(number, shape, absorbs=True, **more):
    return {"id": number, "shape": shape, "absorber": {"enabled": absorbs}, **more}


def source(spawner, **more):
    return {"id": 9, "shape": rectangle(1, 1, 7, 8), "targetIds": [1], "spawner": spawner, **more}


def changer(number, x, kind, targets, chances):
    keys = {"changeAlgorithmType": kind, "nextTarget": targets, "probabilityToChangeTarget": chances}
    return {"id": number, "shape": rectangle(x, 0, 1, 10), **keys}


def save_hall(crowdsim, scenario=None, **topography):
    """A hall of 20 x 10 m in the keys of 2.4, with the targets 1 and 2 in the east."""
    usual = {
        "attributes": {"bounds": rectangle(0, 0, 20, 10)},
        "targets": [target(1, rectangle(18.5, 1, 1, 3)), target(2, rectangle(18.5, 6, 1, 3))],
        "sources": [source({"eventElementCount": 10})],
    }
    text = json.dumps({"release": "2.4", "scenario": {"topography": usual | topography, **(scenario or {})}})
    (crowdsim.folder / "hall.scenario").write_text(text)
    return "hall.scenario"


def people_in(crowdsim, file):
    return int(crowdsim("check", file).stdout.split("in all: ")[1].split()[0])


EVERY_SECOND = {"constraintsTimeEnd": 9, "distribution": {"updateFrequency": 1}}


@pytest.mark.parametrize(
    ("spawner", "sizes", "people"),
    [
        ({"eventElementCount": 10}, [0, 0, 0, 1], 40),
        (EVERY_SECOND, [0.5, 0.5], 15),
        (EVERY_SECOND | {"constraintsElementsMax": 10}, [0, 0, 1], 12),
        ({"constraintsTimeEnd": 10, "distribution": {"mean": 0.5}}, [0, 1], 40),
    ],
)
def test_with_the_group_model_a_source_counts_groups(crowdsim, spawner, sizes, people):
    model = {"attributesModel": {"OSM": {"submodels": ["org.vadere.simulator.models.groups.cgm.CentroidGroupModel"]}}}
    assert (
        people_in(crowdsim, save_hall(crowdsim, model, sources=[source(spawner, groupSizeDistribution=sizes)]))
        == people
    )


def test_a_time_series_counts_events_from_time_0_until_the_end(crowdsim):
    series = {"intervalLength": 10, "spawnsPerInterval": [4, 0, 1]}
    spawner = {"constraintsTimeStart": 5, "constraintsTimeEnd": 50, "eventElementCount": 3, "distribution": series}
    assert people_in(crowdsim, save_hall(crowdsim, sources=[source(spawner)])) == 3 * (2 + 3)


@pytest.mark.parametrize(
    ("kind", "targets", "chances", "weights"),
    [("SELECT_ELEMENT", [2], [0.1, 0.9], [0.1, 0.9]), ("SORTED_SUB_LIST", [2, 1], [0.2, 0.5], [0.2, 0.8])],
)
def test_a_changer_diverts_only_its_share(crowdsim, kind, targets, chances, weights):
    scenario = imported(crowdsim, save_hall(crowdsim, targetChangers=[changer(5, 10, kind, targets, chances)]))[0]
    shares = scenario["state"][0]["next"][0]["to"]
    assert [shares[state] for state in sorted(shares, key=lambda name: name[-1], reverse=True)] == weights


def test_a_changer_acts_once_on_each_person(crowdsim):
    """The second changer sends them back through the first, to a target in the west."""
    targets = [target(1, rectangle(18.5, 1, 1, 3)), target(2, rectangle(0.5, 1, 0.4, 3))]
    changers = [changer(5, 10, "SELECT_LIST", [1], [1]), changer(6, 14, "SELECT_LIST", [2], [1])]
    file = save_hall(crowdsim, targets=targets, targetChangers=changers)
    assert run_to_end(crowdsim, file, "--until", 120)["exits"] == {"target 1": 0, "target 2": 10}


def test_a_source_has_its_own_people(crowdsim):
    own = {"speedDistributionMean": 0.4, "speedDistributionStandardDeviation": 0, "radius": 0.25}
    (crowd,) = imported(crowdsim, save_hall(crowdsim, sources=[source({"eventElement": own})]))[0]["crowd"]
    assert (crowd["speed"], crowd["radius"]) == (0.4, 0.25)


def test_a_corridor_for_one_is_floor(crowdsim):
    corridor = {"attributes": {"bounds": rectangle(0, 0, 10, 1.5)}, "targets": [target(1, rectangle(8, 0.5, 1, 0.5))]}
    file = save_hall(crowdsim, **corridor, sources=[source({}, shape=rectangle(1, 0.5, 1, 0.5))])
    assert imported(crowdsim, file)[1].area == 4.5
    assert run_to_end(crowdsim, file)["arrived"] == 1


def test_people_wait_at_a_target_before_it_absorbs_them(crowdsim):
    waiter = {"enabled": True, "distribution": {"updateFrequency": 60}}
    file = save_hall(crowdsim, targets=[target(1, rectangle(18.5, 1, 1, 3), waiter=waiter)], sources=[source({})])
    assert 60 + 5 < run_to_end(crowdsim, file)["clear_time_s"] < 60 + 35


def test_an_absorbing_area_takes_whoever_crosses_it(crowdsim):
    file = save_hall(crowdsim, absorbingAreas=[{"id": 7, "shape": rectangle(12, 0, 2, 10)}])
    assert run_to_end(crowdsim, file)["exits"] == {"target 1": 0, "target 2": 0, "absorbing area 7": 10}


def test_what_is_not_honoured_is_named(crowdsim):
    scenario = {
        "attributesModel": {"OSM": {"submodels": ["org.vadere.simulator.models.queuing.QueueingGame"]}},
        "attributesPsychology": {"usePsychologyLayer": True},
        "stimulusInfos": [{"stimuli": [{"type": "Wait"}]}],
    }
    targets = [target(1, rectangle(18.5, 1, 1, 3)), target(2, rectangle(9, 1, 1, 3), absorbs=False, leavingSpeed=0.5)]
    spawner = {"constraintsTimeEnd": 9, "distribution": {"mean": 2, "sd": 0.1}, "eventElement": {"radius": 0.9}}
    said = imported(crowdsim, save_hall(crowdsim, scenario, targets=targets, sources=[source(spawner)]))[2]
    for words in ("QueueingGame", "psychology", "stimulusInfos", "leavingSpeed", "at random", "a radius"):
        assert words in said
