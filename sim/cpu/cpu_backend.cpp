#include "sim/cpu/cpu_backend.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_scan.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/backend/host_systems.h"
#include "sim/core/stopwatch.h"
#include "sim/cpu/cpu_device.h"
#include "sim/cpu/think_batch.h"
#include "sim/cpu/walk_batch.h"
#include "sim/measure/measurer.h"
#include "sim/step/drift.h"
#include "sim/step/groups.h"
#include "sim/step/meter.h"
#include "sim/step/queues.h"
#include "sim/step/removal.h"
#include "sim/step/spawn.h"

namespace crowdsim {
namespace {

/// A task takes this many people, which is enough work to repay handing it to a thread.
constexpr int32_t kBatch = 512;
/// A task takes this many people in the light passes, such as the sort.
constexpr int32_t kSortBatch = 1 << 14;

class CpuBackend final : public Backend {
 public:
  CpuBackend(const World& world, const MovementModel& law, SimState state, const MeasureSums& measure_sums,
             const Compute& compute)
      : device_name_(describe_cpu(compute)),
        device_(compute),
        systems_(world, state, device_),
        law_(law),
        state_(std::move(state)),
        capacity_(state_.capacity(world.spawns.size())),
        widest_(state_.widest(world.spawns)),
        grid_(make_neighbour_grid(world.plan.extent(), range_of(law), 1, capacity_,
                                  std::max(float{kLongestRange}, world.machine.longest_search()))),
        other_bodies_(capacity_ + kMostLanes),
        other_minds_(capacity_ + kMostLanes),
        lists_(capacity_ / kWalkBatch + 1),
        cell_offsets_(capacity_),
        counts_(static_cast<size_t>(grid_.cells) + 1),
        starts_(counts_.size()),
        view_(systems_.view()),
        measurer_(world.measure_setup, world.doors.regions, measure_sums,
                  {device_, world.boundary, world.plan.atlas(), view_.walls.door_states, state_.arrivals.size(),
                   capacity_, false}),
        spawn_view_(spawn_view_of(world.spawns, state_.spawn_steps.data(), device_)),
        features_(systems_.features(measurer_.view())) {
    state_.bodies.resize(other_bodies_.size());
    state_.minds.resize(other_minds_.size());
    const StepCounters counters = state_.counters_with_leaving();
    std::ranges::copy(std::exchange(state_.leaving_bodies, {}), state_.bodies.begin() + slots());
    std::ranges::copy(std::exchange(state_.leaving_minds, {}), state_.minds.begin() + slots());
    state_.counters = counters;
    view_.counters = &state_.counters;
    view_.arrivals = state_.arrivals.data();
    view_.exit_counts = state_.exit_counts.data();
    state_.routes = {};  // The host systems have taken these three over.
    state_.followers = {};
    state_.behaviour = {};
  }

  [[nodiscard]] bool is_cuda() const override { return false; }
  [[nodiscard]] std::string device_name() const override { return device_name_; }
  [[nodiscard]] size_t capacity() const override { return capacity_; }
  [[nodiscard]] size_t ids() const override { return state_.arrivals.size(); }
  [[nodiscard]] size_t spare() const override { return state_.spare; }
  [[nodiscard]] size_t bytes() const override {
    size_t listed = 0;
    for (const BatchLists& lists : lists_)
      listed += sizeof lists + (lists.contacts.room + lists.noticed.room) * sizeof(int32_t);
    return device_.bytes() + listed + capacity_ * 2 * (sizeof(Body) + sizeof(Mind)) +
           state_.arrivals.size() * sizeof(ArrivalRecord) +
           (cell_offsets_.size() + counts_.size() + starts_.size()) * sizeof(uint32_t);
  }

  void step(int count) override {
    device_.run([&] {
      for (int i = 0; i < count; ++i) take_step([&](auto stage) { run(stage); });
    });
  }

  double timed_step() override {
    const Stopwatch watch;
    step(1);
    return watch.ms();
  }

  std::vector<StageTime> profiled_step() override {
    std::vector<StageTime> times;
    Stopwatch watch;
    device_.run([&] {
      take_step([&]<class Stage>(Stage stage) {
        run(stage);
        times.push_back({Stage::kName, watch.lap()});
      });
    });
    return times;
  }

  void set_movement_model(const MovementModel& law) override { law_ = law; }
  void set_desired_velocities(const Vec* desired_velocities) override { view_.desired_velocities = desired_velocities; }

  void add(const std::vector<Body>& bodies, const std::vector<Mind>& minds) override {
    std::ranges::copy(bodies, state_.bodies.begin() + slots());
    std::ranges::copy(minds, state_.minds.begin() + slots());
    state_.counters.slots += static_cast<uint32_t>(bodies.size());
    state_.spare -= bodies.size();
    for (const Body& body : bodies) widest_ = std::max(widest_, radius_of(body));
    sort_due_ = true;
  }

  void remove(const std::vector<uint32_t>& ids) override {
    const RemovalView removal{ids.data(), static_cast<uint32_t>(ids.size())};
    for (int32_t i = 0; i < slots(); ++i) removal.apply(view_, state_.counters.step, state_.bodies[i], state_.minds[i]);
    sort_due_ = true;
  }

  void export_agents(const ExportView& export_view) override {
    std::fill_n(export_view.positions, export_view.rows, Position{NAN, NAN});
    std::fill_n(export_view.velocities, export_view.rows, Vec{NAN, NAN});
    device_.run(
        [&] { for_each_slot(kSortBatch, [&](int32_t i) { export_view.put(state_.bodies[i], state_.minds[i]); }); });
  }

  HostSystems& systems() override { return systems_; }

  SightResults test_sight(const Vision& vision, const std::vector<Segment>& rays,
                          const std::vector<Vec>& facings) override {
    SightResults result{std::vector<uint8_t>(rays.size())};
    const SightBatch batch{vision,
                           rays.size(),
                           rays.data(),
                           facings.empty() ? nullptr : facings.data(),
                           result.seen.data(),
                           systems_.behaviour_system().view().hazard_field};
    const Stopwatch watch;
    device_.run([&] {
      if (vision.bodies) {
        count_cells();
        scan_cells();
        scatter();
        sort_due_ = true;
      }
      const SortedCrowd sorted = crowd(other_bodies_);
      tbb::parallel_for(size_t{0}, rays.size(), [&](size_t i) { batch.test(i, view_.walls, sorted); });
    });
    result.ms = watch.ms();
    return result;
  }

  StepSummary summary() override {
    SpeedSums speed_sums;
    for (uint32_t i = 0; i < state_.counters.slots; ++i) speed_sums = speed_sums + speed_sums_of(state_.bodies[i]);
    std::vector<uint32_t> states(systems_.behaviour_system().view().state_count);
    for (uint32_t i = 0; !states.empty() && i < state_.counters.slots; ++i) {
      if (!is_gone(state_.bodies[i])) ++states[view_.routes.goals[state_.minds[i].goal].state];
    }
    return {state_.counters, speed_sums, state_.exit_counts, measurer_.recent_areas(state_.counters.step),
            std::move(states)};
  }

  MeasureSums measure_sums() override { return measurer_.sums(); }

  uint32_t step_count() override { return state_.counters.step; }
  std::vector<Arrival> arrivals_from(uint32_t step) override { return select_arrivals(state_.arrivals, step); }

  SimState save_people() override {
    SimState copy{state_.counters,
                  {state_.bodies.begin(), state_.bodies.begin() + slots()},
                  {state_.minds.begin(), state_.minds.begin() + slots()},
                  {},
                  {},
                  {}};
    copy.drop_gone();
    return copy;
  }

  SimState save() override {
    SimState copy = state_;
    copy.drop_gone();
    systems_.save(copy);
    return copy;
  }

  size_t write_sprites(Sprite* target, bool /*on_device*/) override {
    for (uint32_t i = 0; i < state_.counters.slots; ++i) target[i] = sprite_of(state_.bodies[i], state_.minds[i]);
    return state_.counters.slots;
  }

 private:
  /// Calls work(begin, end) for batches that cover [0, count).
  template <class Work>
  void in_batches(int32_t count, int32_t batch, const Work& work) const {
    if (device_.threads() == 1 || count < 2 * batch) return work(0, count);
    tbb::parallel_for(0, count, batch, [&](int32_t begin) { work(begin, std::min(begin + batch, count)); });
  }

  template <class Work>
  void for_each_slot(int32_t batch, const Work& work) const {
    in_batches(slots(), batch, [&](int32_t begin, int32_t end) {
      for (int32_t i = begin; i < end; ++i) work(i);
    });
  }

  [[nodiscard]] int32_t slots() const { return static_cast<int32_t>(state_.counters.slots); }
  [[nodiscard]] SortedCrowd crowd(const std::vector<Body>& bodies) const {
    return {grid_, starts_.data(), bodies.data(), static_cast<int32_t>(starts_.back()), drift_.total, widest_};
  }

  /// People are sorted only when the lists would no longer be complete.
  template <class Executor>
  void take_step(const Executor& execute) {
    sorts_ = std::exchange(sort_due_, false) || !drift_.lists_will_hold();
    measurer_.before_step();
    for_each_stage(features_, systems_.begin_step(), sorts_, execute);
  }

  void count_cells() {
    in_batches(slots(), kSortBatch, [&](int32_t begin, int32_t end) {
      const bool alone = end - begin == slots();
      const NeighbourGrid grid = grid_;
      for (int32_t i = begin; i < end; ++i) {
        if (is_vacant(state_.bodies[i])) continue;
        uint32_t& count = counts_[grid.cell(state_.bodies[i])];
        cell_offsets_[i] = alone ? count++ : atomic_add(&count, 1);
      }
    });
  }

  void scan_cells() {
    const auto scan = [&](const tbb::blocked_range<size_t>& cells, uint32_t sum, bool write) {
      if (!write) return std::accumulate(counts_.data() + cells.begin(), counts_.data() + cells.end(), sum);
      for (size_t cell = cells.begin(); cell < cells.end(); ++cell) {
        starts_[cell] = sum;
        sum += std::exchange(counts_[cell], 0);
      }
      return sum;
    };
    const tbb::blocked_range<size_t> all(0, counts_.size(), size_t{4} * kSortBatch);
    if (device_.threads() <= 2 || !all.is_divisible()) {  // A parallel scan reads everything twice.
      scan(all, 0, true);
    } else {
      tbb::parallel_scan(all, uint32_t{0}, scan, std::plus<>());
    }
  }

  void scatter() {
    in_batches(slots(), kSortBatch, [&](int32_t begin, int32_t end) {
      const NeighbourGrid grid = grid_;
      for (int32_t i = begin; i < end; ++i) {
        const Body body = state_.bodies[i];
        if (is_vacant(body)) continue;
        const uint32_t slot = starts_[grid.cell(body)] + cell_offsets_[i];
        other_bodies_[slot] = body;
        other_minds_[slot] = state_.minds[i];
      }
    });
  }

  // These overloads execute the stages that sim/step/stages.h lists.

  void run(RoutesStage /*stage*/) {
    systems_.update_routes({state_.bodies.data(), state_.minds.data(), &state_.counters.slots});
  }

  void run(FollowStage /*stage*/) {
    for_each_slot(kBatch, [&](int32_t i) { view_.followers.steer(view_.walls, state_.bodies[i], state_.minds[i]); });
  }

  void run(IndexStage /*stage*/) {
    count_cells();
    scan_cells();
  }

  void run(SortStage /*stage*/) {
    scatter();
    std::swap(state_.bodies, other_bodies_);
    std::swap(state_.minds, other_minds_);
    state_.counters.slots = starts_.back();
  }

  void run(ClockStage /*stage*/) { begin_walk(state_.counters, drift_, sorts_, spawn_view_.count); }

  void run(WalkStage /*stage*/) {
    const SortedCrowd sorted = crowd(state_.bodies);
    in_batches(sorted.count, kWalkBatch, [&](int32_t begin, int32_t end) {
      for (; begin < end; begin += kWalkBatch) {
        drift_.note(device_.path().walk({view_, law_, sorted, state_.minds.data(), other_bodies_.data(),
                                         lists_[begin / kWalkBatch], sorts_, drift_.skin, state_.counters.step, begin,
                                         std::min(begin + kWalkBatch, end)}));
      }
    });
    std::swap(state_.bodies, other_bodies_);
  }

  void run(MeterStage /*stage*/) {
    for_each_slot(kSortBatch,
                  [&](int32_t i) { charge_doors(view_.walls, view_.atlas, other_bodies_[i], state_.bodies[i]); });
    std::for_each_n(view_.walls.door_states, systems_.metered_doors(), [](DoorState& door) { refill(door); });
  }

  void run(MeasureStage /*stage*/) {
    const uint32_t step = state_.counters.step;
    in_batches(slots(), kSortBatch, [&](int32_t begin, int32_t end) {
      measurer_.record(other_bodies_.data(), state_.bodies.data(), state_.minds.data(), begin, end, step);
    });
    const MeasureView& measure_view = measurer_.view();
    if (step % measure_view.interval != 0) return;
    for (uint32_t cell = 0; cell < measure_view.map_cells; ++cell) measure_view.end_interval(cell, step);
  }

  void run(SpawnStage /*stage*/) {
    const auto for_all = [](uint32_t count, const auto& work) {
      for (uint32_t i = 0; i < count; ++i) work(i);
    };
    spawn_view_.admit_due(&state_.counters, crowd(other_bodies_), for_all,
                          [&](uint32_t slot, const PendingSpawn& spawn) {
                            state_.bodies[slot] = spawn.body;
                            state_.minds[slot] = spawn.mind;
                            sort_due_ = true;
                          });
  }

  void run_machines(ThinkBatch::Work work) {
    const SortedCrowd before = crowd(other_bodies_);
    in_batches(before.count, kBatch, [&](int32_t begin, int32_t end) {
      device_.path().think({work, systems_.behaviour_system().view(), view_, before, state_.bodies.data(),
                            state_.minds.data(), systems_.step(), begin, end});
    });
  }

  void run(PerceiveStage /*stage*/) { run_machines(ThinkBatch::kPerceive); }

  void run(ThinkStage /*stage*/) {
    const StateMachineView& machine = systems_.behaviour_system().view();
    in_batches(machine.grouped_ids > 0 ? crowd(other_bodies_).count : 0, kSortBatch, [&](int32_t begin, int32_t end) {
      for (int32_t i = begin; i < end; ++i) snapshot_member(machine, other_bodies_[i], state_.minds[i]);
    });
    run_machines(ThinkBatch::kThink);
    for (uint32_t i = 0; i < machine.queue_count(); ++i) update_queues(machine, i);
  }

  std::string device_name_;
  CpuDevice device_;
  HostSystems systems_;
  MovementModel law_;
  SimState state_;
  size_t capacity_;
  float widest_;
  NeighbourGrid grid_;
  Drift drift_;
  bool sort_due_ = true;
  bool sorts_ = true;               ///< It tells whether the present step sorts.
  std::vector<Body> other_bodies_;  ///< From the walk to the end of a step, it holds the bodies from before the move.
  std::vector<Mind> other_minds_;
  std::vector<BatchLists> lists_;
  std::vector<uint32_t> cell_offsets_;  ///< It holds each slot's offset within its cell.
  std::vector<uint32_t> counts_;        ///< It holds the people in each cell, and is zero between steps.
  std::vector<uint32_t> starts_;

  StepView view_;
  Measurer measurer_;
  SpawnView spawn_view_;
  StepFeatures features_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const World& world, const MovementModel& law, const SimState& state,
                                          const MeasureSums& measure_sums, const Compute& compute) {
  return std::make_unique<CpuBackend>(world, law, state, measure_sums, compute);
}

}  // namespace crowdsim
