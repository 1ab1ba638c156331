#include "sim/cpu/cpu_backend.h"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_scan.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <deque>
#include <fstream>
#include <numeric>
#include <utility>

#include "sim/core/stopwatch.h"
#include "sim/cpu/walk_batch.h"
#include "sim/step/entry.h"
#include "sim/world/world.h"

namespace crowdsim {
namespace {

/// People per task: a multiple of every SIMD width, and enough work to pay for handing it to a thread.
constexpr int32_t kBatch = 512;
/// The same for the light passes of the sort.
constexpr int32_t kSortBatch = 1 << 14;

struct SimdPath {
  const char* name;
  void (*walk)(const WalkBatch&);
};

SimdPath best_path([[maybe_unused]] int max_lanes) {
#ifdef __x86_64__
  const int64_t supported = hwy::SupportedTargets();
  if (max_lanes >= 16 && (supported & HWY_AVX3) != 0) return {"AVX-512", walk_avx512};
  if (max_lanes >= 8 && (supported & HWY_AVX2) != 0) return {"AVX2", walk_avx2};
#endif
  return {"scalar", walk_scalar};
}

int thread_count(const Compute& compute) {
  const int cores = tbb::info::default_concurrency();
  const auto allowed =
      static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  return std::min(compute.threads > 0 ? compute.threads : cores, allowed);
}

/// Leaves the world's arrays where they are, and counts their bytes.
struct HostPlace {
  size_t bytes = 0;
  std::deque<std::vector<Goal>> copies;

  template <class T>
  const T* operator()(const std::vector<T>& elements) {
    bytes += elements.size() * sizeof(T);
    return elements.data();
  }
  const Goal* copy(const std::vector<Goal>& goals) { return (*this)(copies.emplace_back(goals)); }
};

class CpuBackend final : public Backend {
 public:
  CpuBackend(const World& world, const Law& law, State state, Readings readings, const Compute& compute)
      : device_(describe_cpu(compute)),
        walk_(best_path(compute.max_lanes).walk),
        threads_(thread_count(compute)),
        arena_(threads_),
        law_(law),
        state_(std::move(state)),
        readings_(std::move(readings)),
        capacity_(state_.bodies.size() + world.entrants.size() - state_.counters.entered),
        grid_(make_neighbour_grid(world.plan.extent(), range_of(law), 1, capacity_)),
        sorted_bodies_(capacity_),
        sorted_minds_(capacity_),
        ranks_(capacity_),
        counts_(static_cast<size_t>(grid_.cells) + 1),
        starts_(counts_.size()),
        chains_(2 * world.entrants.size(), kNone),
        view_(world.view(place_)),
        gauges_(world.instruments.view(place_, world.seam)),
        entry_{place_(world.entrants), static_cast<uint32_t>(world.entrants.size()), state_.entry_steps.data(),
               chains_.data(), chains_.data() + world.entrants.size()} {
    state_.bodies.resize(capacity_);
    state_.minds.resize(capacity_);
    view_.arrivals = state_.arrivals.data();
    view_.exit_counts = state_.exit_counts.data();
    gauges_.crossings = readings_.crossings.data();
    gauges_.sums = readings_.areas.data();
    gauges_.map_now = readings_.map_now.data();
    gauges_.map = readings_.map.data();
  }

  [[nodiscard]] bool is_cuda() const override { return false; }
  [[nodiscard]] std::string device() const override { return device_; }
  [[nodiscard]] size_t capacity() const override { return capacity_; }
  [[nodiscard]] size_t bytes() const override {
    return place_.bytes + capacity_ * 2 * (sizeof(Body) + sizeof(Mind)) + state_.arrivals.size() * sizeof(Arrival) +
           readings_.map.size() * sizeof(MapCell) +
           (readings_.crossings.size() + readings_.map_now.size() + ranks_.size() + counts_.size() + starts_.size() +
            chains_.size()) *
               sizeof(uint32_t);
  }

  void step(int count) override {
    arena_.execute([&] {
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
    arena_.execute([&] { run_stages([&](const char* stage) { times.push_back({stage, watch.lap()}); }); });
    return times;
  }

  void set_law(const Law& law) override { law_ = law; }

  Tally tally() override {
    Totals totals;
    for (uint32_t i = 0; i < state_.counters.slots; ++i) totals = totals + totals_of(state_.bodies[i]);
    return {state_.counters, totals, state_.exit_counts, readings_.areas};
  }

  Readings readings() override { return readings_; }

  State save() override {
    State copy = state_;
    copy.drop_gone();
    return copy;
  }

  size_t write_sprites(Body* target, bool /*on_device*/) override {
    for (uint32_t i = 0; i < state_.counters.slots; ++i) target[i] = sprite_of(state_.bodies[i], state_.minds[i]);
    return state_.counters.slots;
  }

 private:
  template <class Done>
  void run_stages(const Done& done) {
    count_cells();
    scan_cells();
    done("index");
    scatter();
    done("sort");
    walk();
    done("walk");
    if (gauges_.any()) {
      measure();
      done("measure");
    }
    if (entry_.count == 0) return;
    admit();
    done("entry");
  }

  /// Calls work(begin, end) for batches that cover [0, count).
  template <class Work>
  void in_batches(int32_t count, int32_t batch, const Work& work) const {
    if (threads_ == 1 || count < 2 * batch) return work(0, count);
    tbb::parallel_for(0, count, batch, [&](int32_t begin) { work(begin, std::min(begin + batch, count)); });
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
    if (threads_ <= 2 || !all.is_divisible()) {  // a parallel scan reads everything twice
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
    std::swap(state_.minds, sorted_minds_);  // minds do not change in a step, so the sorted ones are the state
    Counters& counters = state_.counters;
    counters.slots = starts_.back();
    if (counters.slots > 0 || counters.entered < entry_.count) ++counters.step;
  }

  void walk() {
    const SortedCrowd sorted = crowd();
    in_batches(sorted.count, kBatch, [&](int32_t begin, int32_t end) {
      walk_({view_, law_, sorted, state_.minds.data(), state_.bodies.data(), state_.counters.step, begin, end});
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
  void (*walk_)(const WalkBatch&);
  int threads_;
  tbb::task_arena arena_;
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
  HostPlace place_;
  StepView view_;
  GaugeView gauges_;
  EntryView entry_;
};

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (const size_t colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return "CPU";
}

}  // namespace

std::string describe_cpu(const Compute& compute) {
  static const std::string processor = processor_name();
  const int threads = thread_count(compute);
  return fmt::format("{}, {}, {} thread{}", processor, best_path(compute.max_lanes).name, threads,
                     threads == 1 ? "" : "s");
}

std::unique_ptr<Backend> make_cpu_backend(const World& world, const Law& law, const State& state, Readings readings,
                                          const Compute& compute) {
  return std::make_unique<CpuBackend>(world, law, state, std::move(readings), compute);
}

}  // namespace crowdsim
