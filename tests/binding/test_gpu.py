"""These need a GPU, and PyTorch or CuPy."""

import gc

import crowdsim
import numpy as np
import pytest


@pytest.fixture
def hall():
    try:
        return crowdsim.Simulation("hall", backend="cuda")
    except crowdsim.MachineError as error:
        pytest.skip(str(error))


def test_a_tensor_shares_memory_with_the_simulation(hall):
    torch = pytest.importorskip("torch")
    positions = torch.from_dlpack(hall.arrays().positions)
    assert positions.is_cuda
    assert positions.data_ptr() == torch.from_dlpack(hall.arrays().positions).data_ptr()
    before = positions.clone()
    hall.step(30)
    after = positions.cpu().numpy()
    people = hall.people()
    assert np.array_equal(after[people.ids - 1], people.positions)
    assert not torch.equal(before, positions)


def test_floors_heights_headings_and_states_are_shared(hall):
    torch = pytest.importorskip("torch")
    simulation = crowdsim.Simulation("station", agents=300, backend=hall.backend)
    arrays = simulation.arrays()
    simulation.step(3000)
    people = simulation.people()
    assert len(set(people.heights)) > 2
    for name in ("floors", "heights", "headings", "states"):
        shared = torch.from_dlpack(getattr(arrays, name)).cpu().numpy()
        assert np.allclose(shared[people.ids - 1], getattr(people, name)), name


def test_a_policy_on_its_own_stream_steers_as_one_on_the_cpu(hall):
    torch = pytest.importorskip("torch")
    twin = crowdsim.Simulation("hall", backend="cpu")
    host = twin.arrays()
    positions = torch.from_dlpack(hall.arrays().positions)
    desired = torch.from_dlpack(hall.arrays().desired_velocities)
    stream = torch.cuda.Stream()
    hall.set_stream(stream.cuda_stream)
    with torch.cuda.stream(stream):
        for _ in range(100):
            torch.cuda._sleep(2_000_000)  # A step that did not wait would read stale velocities.
            desired[:] = (15 - positions) / 8
            hall.step()
    for _ in range(100):
        host.desired_velocities[:] = (15 - host.positions) / 8
        twin.step()
    assert hall.state_hash() == twin.state_hash()


def test_cupy_steers_and_its_arrays_outlive_the_simulation(hall):
    cupy = pytest.importorskip("cupy")
    simulation = crowdsim.Simulation("hall", backend=hall.backend)
    arrays = simulation.arrays()
    positions = cupy.from_dlpack(arrays.positions)
    cupy.from_dlpack(arrays.desired_velocities)[:] = 0
    simulation.step(300)
    assert simulation.statistics().mean_speed < 0.02
    last = positions.get()
    simulation.add_people(simulation.people().positions + 0.01)
    simulation.step(10)
    assert simulation.arrays().positions.shape[0] == 2 * len(last)
    del simulation, arrays
    gc.collect()
    crowdsim.Simulation("hall", backend="cuda", seed=2).arrays()
    assert np.array_equal(positions.get(), last, equal_nan=True)
