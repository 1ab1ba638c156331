"""The measurements, snapshots and trajectories of the Python package, against the command's files."""

import crowdsim as cs
import numpy as np
import pandas
import pytest

MEASURED = """name = "guests"
premovement = { min = 0, max = 3 }
[[line]]
name = "middle"
from = [10, 0]
to = [10, 10]
[[area]]
name = "east half"
area = "POLYGON ((10 0, 20 0, 20 10, 10 10, 10 0))"
[map]
"""


def test_pandas_takes_the_tables_and_finds_the_commands_files(crowdsim):
    crowdsim("run", crowdsim.room(MEASURED), "--out", "out", "--until", 12.5, "--format", "text", "--fps", 7)
    simulation = cs.Simulation(crowdsim.folder / "room.toml")
    with cs.TrajectoryWriter(crowdsim.folder / "own", simulation, format="text", fps=7) as writer:
        end = simulation.run(12.5, fps=0, writer=writer).end
    assert 0 < end.arrived < 100
    simulation.write_tables(crowdsim.folder / "own")
    assert len(list((crowdsim.folder / "own").iterdir())) == 7
    for file in (crowdsim.folder / "own").iterdir():
        assert file.read_bytes() == (crowdsim.folder / "out" / file.name).read_bytes(), file.name
    for name, table in {
        "travel_times": simulation.travel_times(),
        "crossings": simulation.crossings(),
        "flows": simulation.flow_series(),
        "areas": simulation.area_series(),
        "remaining": simulation.count_series(),
        "map": simulation.density_map(),
    }.items():
        stored = pandas.read_csv(crowdsim.folder / f"out/{name}.csv")
        frame = pandas.DataFrame(table).fillna(np.nan)
        pandas.testing.assert_frame_equal(frame, stored, check_dtype=False, atol=1e-3, obj=name)
    assert simulation.steady_flows() == {"middle": crowdsim.json("out/summary.json")["lines"]["middle"]["flow_per_s"]}
    arrivals = pandas.DataFrame(simulation.take_arrivals())
    assert (len(arrivals), set(arrivals.exit)) == (end.arrived, {"east"})
    assert pandas.DataFrame(simulation.take_arrivals()).empty


def test_what_is_not_measured_is_an_empty_table(crowdsim):
    simulation = cs.Simulation(crowdsim.folder / crowdsim.room())
    simulation.step(90)
    for table in (simulation.crossings(), simulation.area_series(), simulation.density_map(), simulation.queues()):
        assert pandas.DataFrame(table).empty
    assert list(pandas.DataFrame(simulation.count_series()).time_s) == [0, 1, 1.5]


def test_queues_states_and_floors_of_a_station():
    simulation = cs.Simulation("station", agents=200, backend="cpu")
    arrays = simulation.arrays()
    end = simulation.run(40, fps=0).end
    queues = pandas.DataFrame(simulation.queues()).set_index("counter")
    assert queues.served.to_dict() == {name: counter.served for name, counter in end.counters.items()}
    last = pandas.DataFrame(simulation.count_series()).iloc[-1]
    assert {name: last[f"state:{name}"] for name in end.states} == end.states
    people = pandas.DataFrame(simulation.people().table())
    assert (people.height.min(), people.height.max()) == (-6, 0)
    assert people.state.nunique() > 1
    for column, shared in (("floor", arrays.floors), ("state", arrays.states), ("height", arrays.heights)):
        assert np.allclose(shared[people.id - 1], people[column])


def test_a_snapshot_goes_on_in_another_simulation():
    first, second = cs.Simulation("hall"), cs.Simulation("hall")
    first.step(100)
    snapshot = first.save()
    first.step(100)
    second.restore(snapshot)
    second.step(100)
    assert (snapshot.step, second.state_hash()) == (100, first.state_hash())
    with pytest.raises(cs.InputError, match="another scenario"):
        cs.Simulation("hall", seed=2).restore(snapshot)


def test_files_are_replaced_only_when_asked_and_no_frame_is_skipped(tmp_path):
    simulation = cs.Simulation("hall")
    simulation.write_tables(tmp_path)
    with pytest.raises(cs.InputError, match="overwrite"):
        simulation.write_tables(tmp_path)
    with cs.TrajectoryWriter(tmp_path, simulation) as writer:
        assert writer.record() == 6
        simulation.step(7)
        with pytest.raises(cs.InputError, match=r"0\.10 s was missed"):
            writer.record()
    with cs.TrajectoryWriter(tmp_path / "rolled back", simulation) as writer:
        snapshot = simulation.save()
        simulation.run(1, fps=0, writer=writer)
        simulation.restore(snapshot)
        for steps in (0, 55):
            simulation.step(steps)
            with pytest.raises(cs.InputError, match="gone back"):
                writer.record()
    with pytest.raises(cs.InputError, match="overwrite"):
        cs.TrajectoryWriter(tmp_path, simulation)
    cs.TrajectoryWriter(tmp_path, simulation, overwrite=True).close()


def test_overwriting_leaves_nothing_of_the_earlier_run_and_no_file_of_the_user_is_taken_for_it(crowdsim):
    out = crowdsim.folder / "out"
    for earlier in (cs.Simulation("station"), cs.Simulation(crowdsim.folder / crowdsim.room(MEASURED))):
        earlier.write_tables(out, overwrite=True)
        cs.TrajectoryWriter(out, earlier, overwrite=True).close()
    assert {"areas.csv", "crossings.csv", "flows.csv", "map.csv"} <= {file.name for file in out.iterdir()}
    (out / "states.csv").write_text("state,capital\n")
    plain = cs.Simulation(crowdsim.folder / crowdsim.room())
    plain.write_tables(out, overwrite=True)
    kept = {"remaining.csv", "travel_times.csv", "trajectory.sqlite", "states.csv"}
    assert {file.name for file in out.iterdir()} == kept
    assert (out / "states.csv").read_text() == "state,capital\n"
