#include "sim/cpu/cpu_backend.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_scan.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/step/groups.h"
#include "sim/step/queues.h"
#include "sim/core/stopwatch.h"
#include "sim/cpu/cpu_device.h"
#include "sim/cpu/think_batch.h"
#include "sim/cpu/walk_batch.h"
#include "sim/step/removal.h"
#include "sim/step/spawn.h"
#include "sim/step/meter.h"
#include "sim/backend/host_systems.h"

namespace crowdsim {
namespace {

/// People per task: a multiple of every SIMD width, and enough work to pay for handing it to a thread.
constexpr int32_t kBatch = 512;
/// The same for the light passes of the sort.
constexpr int32_t kSortBatch = 1 << 14;

class CpuBackend final : public Backend {
 public:
  CpuBackend(const World& world, const Law& law, State state, Readings readings, const Compute& compute)
      : device_(describe_cpu(compute)),
        processor_(compute),
        scenery_(world, state, processor_),
        law_(law),
        state_(std::move(state)),
        readings_(std::move(readings)),
        capacity_(state_.capacity(world.entrants.size())),
        grid_(make_neighbour_grid(world.plan.extent(), range_of(law), 1, capacity_)),
        sorted_bodies_(capacity_ + kBodiesBeyond),
        sorted_minds_(capacity_),
        ranks_(capacity_),
        counts_(static_cast<size_t>(grid_.cells) + 1),
        starts_(counts_.size()),
        chains_(2 * world.entrants.size(), kNone),
        view_(scenery_.view()),
        gauges_(world.instruments.view(processor_, world.seam, world.plan.sheets())),
        entry_{processor_(world.entrants), static_cast<uint32_t>(world.entrants.size()), state_.entry_steps.data(),
               chains_.data(), chains_.data() + world.entrants.size()} {
    state_.bodies.resize(capacity_);
    state_.minds.resize(capacity_);
    view_.arrivals = state_.arrivals.data();
    view_.exit_counts = state_.exit_counts.data();
    state_.routes = {};  // the scenery has taken these over
    state_.errands = {};
    state_.behaviour = {};
    gauges_.crossings = readings_.crossings.data();
    gauges_.sums = readings_.areas.data();
    gauges_.map_now = readings_.map_now.data();
    gauges_.map = readings_.map.data();
  }

  [[nodiscard]] bool is_cuda() const override { return false; }
  [[nodiscard]] std::string device() const override { return device_; }
  [[nodiscard]] size_t capacity() const override { return capacity_; }
  [[nodiscard]] size_t ids() const override { return state_.arrivals.size(); }
  [[nodiscard]] size_t spare() const override { return state_.spare; }
  [[nodiscard]] size_t bytes() const override {
    return processor_.bytes() + capacity_ * 2 * (sizeof(Body) + sizeof(Mind)) +
           state_.arrivals.size() * sizeof(Arrival) + readings_.map.size() * sizeof(MapCell) +
           (readings_.crossings.size() + readings_.map_now.size() + ranks_.size() + counts_.size() + starts_.size() +
            chains_.size()) *
               sizeof(uint32_t);
  }

  void step(int count) override {
    processor_.run([&] {
      for (int i = 0; i < count; ++i) run_stages([](const char*) {});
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
    processor_.run([&] { run_stages([&](const char* stage) { times.push_back({stage, watch.lap()}); }); });
    return times;
  }

  void set_law(const Law& law) override { law_ = law; }
  void heed(const Vec* wishes) override { view_.wishes = wishes; }

  void add(const std::vector<Body>& bodies, const std::vector<Mind>& minds) override {
    std::ranges::copy(bodies, state_.bodies.begin() + slots());
    std::ranges::copy(minds, state_.minds.begin() + slots());
    state_.counters.slots += static_cast<uint32_t>(bodies.size());
    state_.spare -= bodies.size();
  }

  void remove(const std::vector<uint32_t>& ids) override {
    const Dismissal dismissal{ids.data(), static_cast<uint32_t>(ids.size())};
    for (int32_t i = 0; i < slots(); ++i)
      dismissal.apply(view_, state_.counters.step, state_.bodies[i], state_.minds[i]);
  }

  void reflect(const Reflection& reflection) override {
    std::fill_n(reflection.positions, reflection.rows, Position{NAN, NAN});
    std::fill_n(reflection.velocities, reflection.rows, Vec{NAN, NAN});
    processor_.run(
        [&] { for_each_slot(kSortBatch, [&](int32_t i) { reflection.put(state_.bodies[i], state_.minds[i]); }); });
  }

  Scenery& scenery() override { return scenery_; }

  Sightings test_sight(const Vision& vision, const std::vector<Segment>& rays,
                       const std::vector<Vec>& facings) override {
    Sightings result{std::vector<uint8_t>(rays.size())};
    const SightBatch batch{vision,
                           rays.size(),
                           rays.data(),
                           facings.empty() ? nullptr : facings.data(),
                           result.seen.data(),
                           scenery_.director().view().haze};
    const Stopwatch watch;
    processor_.run([&] {
      if (vision.bodies) {
        count_cells();
        scan_cells();
        scatter();
      }
      const SortedCrowd sorted = crowd();
      tbb::parallel_for(size_t{0}, rays.size(), [&](size_t i) { batch.test(i, view_.walls, sorted); });
    });
    result.ms = watch.ms();
    return result;
  }

  Tally tally() override {
    Totals totals;
    for (uint32_t i = 0; i < state_.counters.slots; ++i) totals = totals + totals_of(state_.bodies[i]);
    std::vector<uint32_t> states(scenery_.director().view().state_count);
    for (uint32_t i = 0; !states.empty() && i < state_.counters.slots; ++i)
      states[view_.routes.goals[state_.minds[i].goal].state] += is_gone(state_.bodies[i]) ? 0 : 1;
    return {state_.counters, totals, state_.exit_counts, readings_.areas, std::move(states)};
  }

  Readings readings() override { return readings_; }

  State save_people() override {
    State copy{state_.counters, state_.bodies, state_.minds, {}, {}, {}};
    copy.drop_gone();
    return copy;
  }

  State save() override {
    State copy = state_;
    copy.drop_gone();
    scenery_.save(copy);
    return copy;
  }

  size_t write_sprites(Sprite* target, bool /*on_device*/) override {
    for (uint32_t i = 0; i < state_.counters.slots; ++i) target[i] = sprite_of(state_.bodies[i], state_.minds[i]);
    return state_.counters.slots;
  }

 private:
  template <class Done>
  void run_stages(const Done& done) {
    scenery_.before_step({state_.bodies.data(), state_.minds.data(), &state_.counters.slots});
    if (scenery_.live()) done("routes");
    if (scenery_.has_errands()) {
      for_each_slot(kBatch, [&](int32_t i) { view_.errands.steer(view_.walls, state_.bodies[i], state_.minds[i]); });
      done("errands");
    }
    count_cells();
    scan_cells();
    done("index");
    scatter();
    adopt_order();
    done("sort");
    walk();
    done("walk");
    if (scenery_.metered_doors() > 0) {
      for_each_slot(kSortBatch,
                    [&](int32_t i) { charge_doors(view_.walls, view_.sheets, sorted_bodies_[i], state_.bodies[i]); });
      std::for_each_n(view_.walls.gates, scenery_.metered_doors(), [](Gate& gate) { refill(gate); });
      done("meter");
    }
    if (gauges_.any()) {
      measure();
      done("measure");
    }
    if (entry_.count > 0) {
      admit();
      done("entry");
    }
    if (!scenery_.director().thinks()) return;
    think();
    done("think");
  }

  /// Calls work(begin, end) for batches that cover [0, count).
  template <class Work>
  void in_batches(int32_t count, int32_t batch, const Work& work) const {
    if (processor_.threads() == 1 || count < 2 * batch) return work(0, count);
    tbb::parallel_for(0, count, batch, [&](int32_t begin) { work(begin, std::min(begin + batch, count)); });
  }

  template <class Work>
  void for_each_slot(int32_t batch, const Work& work) const {
    in_batches(slots(), batch, [&](int32_t begin, int32_t end) {
      for (int32_t i = begin; i < end; ++i) work(i);
    });
  }

  [[nodiscard]] int32_t slots() const { return static_cast<int32_t>(state_.counters.slots); }
  [[nodiscard]] SortedCrowd crowd() const {
    return {grid_, starts_.data(), sorted_bodies_.data(), static_cast<int32_t>(starts_.back())};
  }

  void count_cells() {
    in_batches(slots(), kSortBatch, [&](int32_t begin, int32_t end) {
      const bool alone = end - begin == slots();
      const NeighbourGrid grid = grid_;
      for (int32_t i = begin; i < end; ++i) {
        if (is_gone(state_.bodies[i])) continue;
        uint32_t& count = counts_[grid.cell(state_.bodies[i])];
        ranks_[i] = alone ? count++ : atomic_add(&count, 1);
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
    if (processor_.threads() <= 2 || !all.is_divisible()) {  // a parallel scan reads everything twice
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
        if (is_gone(body)) continue;
        const uint32_t slot = starts_[grid.cell(body)] + ranks_[i];
        sorted_bodies_[slot] = body;
        sorted_minds_[slot] = state_.minds[i];
      }
    });
  }

  void adopt_order() {
    std::swap(state_.minds, sorted_minds_);  // minds do not change in a step, so the sorted ones are the state
    Counters& counters = state_.counters;
    counters.slots = starts_.back();
    if (counters.slots > 0 || counters.entered < entry_.count) ++counters.step;
  }

  void walk() {
    const SortedCrowd sorted = crowd();
    in_batches(sorted.count, kBatch, [&](int32_t begin, int32_t end) {
      processor_.path().walk(
          {view_, law_, sorted, state_.minds.data(), state_.bodies.data(), state_.counters.step, begin, end});
    });
  }

  void measure() {
    const uint32_t step = state_.counters.step;
    in_batches(slots(), kSortBatch, [&](int32_t begin, int32_t end) {
      const GaugeView gauges = gauges_;
      for (int32_t i = begin; i < end; ++i)
        gauges.record(sorted_bodies_[i], state_.bodies[i], state_.minds[i].id, step);
      for (uint32_t area = 0; area < gauges.area_count; ++area) {
        AreaSum sum;
        for (int32_t i = begin; i < end; ++i) sum = sum + gauges.share(area, state_.bodies[i]);
        atomic_add(&gauges.sums[area].people, sum.people);
        atomic_add(&gauges.sums[area].speed, sum.speed);
      }
    });
    if (step % gauges_.interval != 0) return;
    for (uint32_t cell = 0; cell < gauges_.map_cells; ++cell) gauges_.end_interval(cell);
  }

  void think() {
    const ScriptView& script = scenery_.director().view();
    const SortedCrowd sorted = crowd();
    in_batches(sorted.count, kSortBatch, [&](int32_t begin, int32_t end) {
      std::copy(state_.minds.begin() + begin, state_.minds.begin() + end, sorted_minds_.begin() + begin);
      for (int32_t i = begin; script.party_ids > 0 && i < end; ++i) post(script, sorted_bodies_[i], sorted_minds_[i]);
    });
    in_batches(sorted.count, kBatch, [&](int32_t begin, int32_t end) {
      processor_.path().think(
          {script, view_, sorted, sorted_minds_.data(), state_.bodies.data(), state_.minds.data(), begin, end});
    });
    for (uint32_t desk = 0; desk < script.desk_count(); ++desk) keep_books(script, desk);
  }

  void admit() {
    Counters& counters = state_.counters;
    const uint32_t due = entry_.due_by(counters.step);
    for (uint32_t i = counters.first_waiting; i < due; ++i) entry_.apply(i, crowd());
    for (uint32_t i = counters.first_waiting; i < due; ++i) {
      if (const uint32_t slot = entry_.admit(i, &counters); slot != kNone) {
        state_.bodies[slot] = entry_.entrants[i].body;
        state_.minds[slot] = entry_.entrants[i].mind;
      }
    }
    for (uint32_t i = counters.first_waiting; i < due; ++i) entry_.withdraw(i);
    while (counters.first_waiting < due && state_.entry_steps[counters.first_waiting] != 0) ++counters.first_waiting;
  }

  std::string device_;
  CpuProcessor processor_;
  Scenery scenery_;
  Law law_;
  State state_;
  Readings readings_;
  size_t capacity_;
  NeighbourGrid grid_;
  std::vector<Body> sorted_bodies_;
  std::vector<Mind> sorted_minds_;
  std::vector<uint32_t> ranks_;   ///< Per slot: its place within its cell.
  std::vector<uint32_t> counts_;  ///< Per cell; zero between steps.
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> chains_;

  StepView view_;
  GaugeView gauges_;
  EntryView entry_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const World& world, const Law& law, const State& state, Readings readings,
                                          const Compute& compute) {
  return std::make_unique<CpuBackend>(world, law, state, std::move(readings), compute);
}

}  // namespace crowdsim
