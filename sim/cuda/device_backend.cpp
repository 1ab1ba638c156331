#include "sim/cuda/device_backend.h"

#include "sim/cuda/cuda_backend.h"

namespace crowdsim::cuda {

DeviceBackend::DeviceBackend(std::unique_ptr<GpuDevice> device, const World& world, const MovementModel& law,
                             const SimState& state, const MeasureSums& measure_sums, bool may_keep_lists)
    : device_(std::move(device)),
      systems_(world, state, *device_),
      law_(law),
      view_(systems_.view()),
      measurer_(world.measure_setup, world.doors.regions, measure_sums,
                {*device_, world.boundary, world.plan.atlas(), view_.walls.door_states, state.arrivals.size(),
                 state.capacity(world.spawns.size()), true}),
      measure_view_(measurer_.view()),
      features_(systems_.features(measure_view_)),
      ids_(state.arrivals.size()),
      spare_(state.spare),
      exits_(state.exit_counts.size()) {
  const size_t capacity = state.capacity(world.spawns.size());
  const size_t more = capacity - state.bodies.size();

  crowd_.grid = make_neighbour_grid(world.plan.extent(), range_of(law), rows_in_range_for(law), capacity,
                                    std::max(float{kLongestRange}, world.machine.longest_search()));
  crowd_.widest = state.widest(world.spawns);
  crowd_.drift = device_->allocate<Drift>(1);
  crowd_.capacity = static_cast<uint32_t>(capacity);
  crowd_.counters = device_->copy(std::vector{state.counters_with_leaving()});
  view_.counters = crowd_.counters;
  crowd_.bodies = device_->copy(state.bodies, more + kBodiesBeyond);
  crowd_.minds = device_->copy(state.minds, more);
  device_->transfer(crowd_.bodies + state.bodies.size(), state.leaving_bodies.data(), state.leaving_bodies.size());
  device_->transfer(crowd_.minds + state.minds.size(), state.leaving_minds.data(), state.leaving_minds.size());
  crowd_.other_bodies = device_->allocate<Body>(capacity + kBodiesBeyond);
  crowd_.other_minds = device_->allocate<Mind>(capacity);
  // A newcomer or a jump needs a sort, and the host does not wait to learn whether there was one.
  if (may_keep_lists && !features_.spawns && view_.floor_links.listed == nullptr && view_.boundary.period == 0) {
    crowd_.list_words = list_words_for(law);
    crowd_.list_rest = device_->allocate<ListWord>((crowd_.list_words - 1) * capacity);
  }
  crowd_.decided = device_->allocate<uint32_t>(capacity / 32 + kMostEach);
  crowd_.deferred = device_->allocate<uint32_t>(capacity / 32 + 1);
  crowd_.cell_offsets = device_->allocate<uint32_t>(capacity);
  crowd_.counts = device_->allocate<uint32_t>(crowd_.grid.cells + 1);
  crowd_.starts = device_->allocate<uint32_t>(crowd_.grid.cells + 1);
  crowd_.scan_bytes = scan_bytes_for(crowd_.grid);
  crowd_.scan_space = device_->allocate<std::byte>(crowd_.scan_bytes);
  view_.arrivals = device_->copy(state.arrivals);
  view_.exit_counts = device_->copy(state.exit_counts);
  spawn_view_ = spawn_view_of(world.spawns, device_->copy(state.spawn_steps), *device_);
  device_->flush();
  prepare_sort();
}

void DeviceBackend::prepare_sort() {
  count_cells(crowd_, cuda_stream());
  steps_to_sort_ = 0;
}

std::string DeviceBackend::device_name() const { return list_gpus().at(static_cast<size_t>(device_->gpu())).name; }

void DeviceBackend::set_movement_model(const MovementModel& law) {
  law_ = law;
  adopt_changes();
}

void DeviceBackend::set_desired_velocities(const Vec* desired_velocities) {
  view_.desired_velocities = desired_velocities;
  adopt_changes();
}

void DeviceBackend::add(const std::vector<Body>& bodies, const std::vector<Mind>& minds) {
  device_->flush();
  StepCounters now = counters();
  device_->transfer(crowd_.bodies + now.slots, bodies.data(), bodies.size());
  device_->transfer(crowd_.minds + now.slots, minds.data(), minds.size());
  now.slots += static_cast<uint32_t>(bodies.size());
  device_->transfer(crowd_.counters, &now, 1);
  spare_ -= bodies.size();
  const float widest = crowd_.widest;
  for (const Body& body : bodies) crowd_.widest = std::max(crowd_.widest, radius_of(body));
  if (crowd_.widest != widest) adopt_changes();
  prepare_sort();
}

void DeviceBackend::remove(const std::vector<uint32_t>& ids) {
  device_->flush();
  // The cell offsets are counted anew afterwards, so their array can hold the ids meanwhile.
  for (size_t first = 0; crowd_.capacity > 0 && first < ids.size(); first += crowd_.capacity) {
    const size_t count = std::min<size_t>(ids.size() - first, crowd_.capacity);
    device_->transfer(crowd_.cell_offsets, ids.data() + first, count);
    remove_agents(crowd_, view_, {crowd_.cell_offsets, static_cast<uint32_t>(count)}, cuda_stream());
  }
  prepare_sort();
}

void DeviceBackend::export_agents(const ExportView& export_view) {
  device_->flush();
  cuda::export_agents(crowd_, export_view, cuda_stream());
}

void DeviceBackend::order_streams(cudaStream_t first, cudaStream_t then) {
  device_->flush();
  CROWDSIM_CUDA(cudaEventRecord(handover_.get(), first));
  CROWDSIM_CUDA(cudaStreamWaitEvent(then, handover_.get()));
}

double DeviceBackend::timed_step() {
  device_->flush();
  CROWDSIM_CUDA(cudaEventRecord(start_.get(), cuda_stream()));
  step(1);
  device_->flush();
  CROWDSIM_CUDA(cudaEventRecord(stop_.get(), cuda_stream()));
  return ms_between(start_, stop_);
}

SightResults DeviceBackend::test_sight(const Vision& vision, const std::vector<Segment>& rays,
                                       const std::vector<Vec>& facings) {
  GpuDevice scratch;
  // It is allocated first, so that the copies wait for it to be cleared.
  auto* seen = scratch.allocate<uint8_t>(rays.size());
  const SightBatch batch{vision,
                         rays.size(),
                         scratch.copy(rays),
                         scratch.copy(facings),
                         seen,
                         systems_.behaviour_system().view().hazard_field};
  device_->flush();
  CROWDSIM_CUDA(cudaEventRecord(start_.get(), cuda_stream()));
  if (vision.bodies) prepare_sort();
  cuda::test_sight(crowd_, view_.walls, batch, cuda_stream());
  CROWDSIM_CUDA(cudaEventRecord(stop_.get(), cuda_stream()));
  const double ms = ms_between(start_, stop_);
  return {scratch.fetch(seen, rays.size()), ms};
}

StepSummary DeviceBackend::summary() {
  device_->flush();
  sum_speeds(crowd_, speed_sums_, cuda_stream());
  if (states_ > 0) count_states(crowd_, view_.routes.goals, state_counts_, states_, cuda_stream());
  const StepCounters now = counters();
  return {now, device_->fetch(speed_sums_, 1).front(), device_->fetch(view_.exit_counts, exits_),
          measurer_.recent_areas(now.step), device_->fetch(state_counts_, states_)};
}

MeasureSums DeviceBackend::measure_sums() { return measurer_.sums(); }

std::vector<Arrival> DeviceBackend::arrivals_from(uint32_t step) {
  if (arrival_list_ == nullptr) arrival_list_ = device_->allocate<ArrivalList>(1);
  device_->flush();
  list_arrivals(view_.arrivals, static_cast<uint32_t>(ids_), step, arrival_list_, cuda_stream());
  const uint32_t count = device_->fetch(&arrival_list_->count, 1).front();
  if (count <= ArrivalList::kCapacity) return device_->fetch(&arrival_list_->arrivals[0], count);
  return select_arrivals(device_->fetch(view_.arrivals, ids_), step);
}

SimState DeviceBackend::save_people() {
  const StepCounters now = counters();
  SimState state{now, device_->fetch(crowd_.bodies, now.slots), device_->fetch(crowd_.minds, now.slots), {}, {}, {}};
  state.drop_gone();
  return state;
}

SimState DeviceBackend::save() {
  SimState state = save_people();
  state.arrivals = device_->fetch(view_.arrivals, ids_);
  state.exit_counts = device_->fetch(view_.exit_counts, exits_);
  state.spawn_steps = device_->fetch(spawn_view_.spawn_steps, spawn_view_.count);
  state.spare = spare_;
  systems_.save(state);
  return state;
}

size_t DeviceBackend::write_sprites(Sprite* target, bool on_device) {
  device_->flush();
  // The other bodies are free between steps.
  static_assert(sizeof(Sprite) == sizeof(Body));
  auto* scratch = reinterpret_cast<Sprite*>(crowd_.other_bodies);
  cuda::write_sprites(crowd_, on_device ? target : scratch, cuda_stream());
  const size_t slots = counters().slots;
  if (!on_device) device_->transfer(target, scratch, slots);
  return slots;
}

}  // namespace crowdsim::cuda
