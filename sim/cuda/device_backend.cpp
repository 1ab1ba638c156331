#include "sim/cuda/device_backend.h"

#include "sim/cuda/cuda_backend.h"

namespace crowdsim::cuda {

DeviceBackend::DeviceBackend(std::unique_ptr<GpuDevice> device, const World& world, const MovementModel& law,
                             const SimState& state, const MeasureSums& measure_sums)
    : memory_(std::move(device)),
      systems_(world, state, *memory_),
      law_(law),
      view_(systems_.view()),
      measure_view_(world.measure_setup.view(*memory_, world.boundary, world.plan.atlas())),
      ids_(state.arrivals.size()),
      spare_(state.spare),
      exits_(state.exit_counts.size()) {
  const size_t capacity = state.capacity(world.spawns.size());
  const size_t more = capacity - state.bodies.size();

  crowd_.grid = make_neighbour_grid(world.plan.extent(), range_of(law), kRowsInRange, capacity);
  crowd_.capacity = static_cast<uint32_t>(capacity);
  crowd_.counters = memory_->copy(std::vector{state.counters});
  crowd_.bodies = memory_->copy(state.bodies, more);
  crowd_.minds = memory_->copy(state.minds, more);
  crowd_.sorted_bodies = memory_->allocate<Body>(capacity);
  crowd_.sorted_minds = memory_->allocate<Mind>(capacity);
  crowd_.cell_offsets = memory_->allocate<uint32_t>(capacity);
  crowd_.counts = memory_->allocate<uint32_t>(crowd_.grid.cells + 1);
  crowd_.starts = memory_->allocate<uint32_t>(crowd_.grid.cells + 1);
  crowd_.scan_bytes = scan_bytes_for(crowd_.grid);
  crowd_.scan_space = memory_->allocate<std::byte>(crowd_.scan_bytes);
  view_.arrivals = memory_->copy(state.arrivals);
  view_.exit_counts = memory_->copy(state.exit_counts);
  measure_view_.crossings = memory_->copy(measure_sums.crossings);
  measure_view_.sums = memory_->copy(measure_sums.areas);
  measure_view_.map_now = memory_->copy(measure_sums.map_now);
  measure_view_.map = memory_->copy(measure_sums.map);
  const size_t spawns = world.spawns.size();
  entry_ = {(*memory_)(world.spawns), static_cast<uint32_t>(spawns), memory_->copy(state.entry_steps),
            memory_->allocate<uint32_t>(spawns, 0xFF), memory_->allocate<uint32_t>(spawns, 0xFF)};
  count_cells(crowd_, queue());
}

std::string DeviceBackend::device_name() const { return list_gpus().at(static_cast<size_t>(memory_->gpu())).name; }

void DeviceBackend::set_law(const MovementModel& law) {
  law_ = law;
  adopt_changes();
}

void DeviceBackend::set_desired_velocities(const Vec* desired_velocities) {
  view_.desired_velocities = desired_velocities;
  adopt_changes();
}

void DeviceBackend::add(const std::vector<Body>& bodies, const std::vector<Mind>& minds) {
  StepCounters now = counters();
  memory_->transfer(crowd_.bodies + now.slots, bodies.data(), bodies.size());
  memory_->transfer(crowd_.minds + now.slots, minds.data(), minds.size());
  now.slots += static_cast<uint32_t>(bodies.size());
  memory_->transfer(crowd_.counters, &now, 1);
  spare_ -= bodies.size();
  count_cells(crowd_, queue());
}

void DeviceBackend::remove(const std::vector<uint32_t>& ids) {
  // The ranks are counted anew afterwards, so the ids can lie there meanwhile.
  for (size_t first = 0; crowd_.capacity > 0 && first < ids.size(); first += crowd_.capacity) {
    const size_t count = std::min<size_t>(ids.size() - first, crowd_.capacity);
    memory_->transfer(crowd_.cell_offsets, ids.data() + first, count);
    remove_agents(crowd_, view_, {crowd_.cell_offsets, static_cast<uint32_t>(count)}, queue());
  }
  count_cells(crowd_, queue());
}

void DeviceBackend::export_agents(const ExportView& export_view) { cuda::export_agents(crowd_, export_view, queue()); }

void DeviceBackend::order(cudaStream_t first, cudaStream_t then) {
  CROWDSIM_CUDA(cudaEventRecord(handover_.get(), first));
  CROWDSIM_CUDA(cudaStreamWaitEvent(then, handover_.get()));
}

double DeviceBackend::timed_step() {
  CROWDSIM_CUDA(cudaEventRecord(start_.get(), queue()));
  step(1);
  CROWDSIM_CUDA(cudaEventRecord(stop_.get(), queue()));
  return ms_between(start_, stop_);
}

SightResults DeviceBackend::test_sight(const Vision& vision, const std::vector<Segment>& rays,
                                       const std::vector<Vec>& facings) {
  GpuDevice scratch;
  auto* seen = scratch.allocate<uint8_t>(rays.size());  // first, so that the copies wait for it to be cleared
  const SightBatch batch{vision,
                         rays.size(),
                         scratch.copy(rays),
                         scratch.copy(facings),
                         seen,
                         systems_.behaviour_system().view().hazard_field};
  CROWDSIM_CUDA(cudaEventRecord(start_.get(), queue()));
  cuda::test_sight(crowd_, view_.walls, batch, queue());
  CROWDSIM_CUDA(cudaEventRecord(stop_.get(), queue()));
  const double ms = ms_between(start_, stop_);
  return {scratch.fetch(seen, rays.size()), ms};
}

StepSummary DeviceBackend::summary() {
  sum_speeds(crowd_, speed_sums_, queue());
  if (states_ > 0) count_states(crowd_, view_.routes.goals, state_counts_, states_, queue());
  return {counters(), memory_->fetch(speed_sums_, 1).front(), memory_->fetch(view_.exit_counts, exits_),
          memory_->fetch(measure_view_.sums, measure_view_.area_count), memory_->fetch(state_counts_, states_)};
}

MeasureSums DeviceBackend::measure_sums() {
  return {memory_->fetch(measure_view_.crossings, ids_ * measure_view_.line_count),
          memory_->fetch(measure_view_.sums, measure_view_.area_count),
          memory_->fetch(measure_view_.map_now, measure_view_.map_cells),
          memory_->fetch(measure_view_.map, measure_view_.map_cells)};
}

std::vector<Arrival> DeviceBackend::arrivals_from(uint32_t step) {
  if (arrival_list_ == nullptr) arrival_list_ = memory_->allocate<ArrivalList>(1);
  list_arrivals(view_.arrivals, static_cast<uint32_t>(ids_), step, arrival_list_, queue());
  const uint32_t count = memory_->fetch(&arrival_list_->count, 1).front();
  if (count <= ArrivalList::kCapacity) return memory_->fetch(&arrival_list_->arrivals[0], count);
  return select_arrivals(memory_->fetch(view_.arrivals, ids_), step);
}

SimState DeviceBackend::save_people() {
  const StepCounters now = counters();
  SimState state{now, memory_->fetch(crowd_.bodies, now.slots), memory_->fetch(crowd_.minds, now.slots), {}, {}, {}};
  state.drop_gone();
  return state;
}

SimState DeviceBackend::save() {
  SimState state = save_people();
  state.arrivals = memory_->fetch(view_.arrivals, ids_);
  state.exit_counts = memory_->fetch(view_.exit_counts, exits_);
  state.entry_steps = memory_->fetch(entry_.entry_steps, entry_.count);
  state.spare = spare_;
  systems_.save(state);
  return state;
}

size_t DeviceBackend::write_sprites(Sprite* target, bool on_device) {
  // The sorted copy is free between steps.
  static_assert(sizeof(Sprite) == sizeof(Body));
  auto* spare = reinterpret_cast<Sprite*>(crowd_.sorted_bodies);
  cuda::write_sprites(crowd_, on_device ? target : spare, queue());
  const size_t slots = counters().slots;
  if (!on_device) memory_->transfer(target, spare, slots);
  return slots;
}

}  // namespace crowdsim::cuda
