#include "tools/study/worker_pool.h"

#include <fmt/format.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "sim/core/memory.h"

namespace crowdsim::study {
namespace {

/// So many blocks fill the largest card, even while half of the runs are between two launches.
constexpr size_t kLargestEnsemble = 512;
// A run in an ensemble has one block. That beats taking turns at the whole card if there is one run for so many people,
// and for so many route cells.
constexpr size_t kPeoplePerBatchedRun = 256;
constexpr size_t kCellsPerBatchedRun = 32'768;
/// A run is given this much memory, and four times that of its back end.
constexpr size_t kLeastBytes = 8 << 20;
/// A scenario may measure in intervals of at most so many seconds.
constexpr double kLongestInterval = 3600;

int cores_for(const Compute& compute, LocalRank local_rank) {
  if (compute.threads > 0) return compute.threads;
  const int fair = static_cast<int>(std::thread::hardware_concurrency()) / local_rank.of;
  return std::clamp(fair, 1, tbb::info::default_concurrency());
}

}  // namespace

WorkerPool::WorkerPool(StudyConfig config, const std::vector<Job>& sample, LocalRank local_rank)
    : config_(std::move(config)) {
  if (uses_gpu(config_.setup.compute)) {
    gpu_ = local_rank.index % static_cast<int>(list_gpus().size());
    choose_gpu(gpu_);
  }
  choose_size(try_out(sample), sample.size(), local_rank);
}

WorkerPool::~WorkerPool() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  given_.notify_all();
}

WorkerPool::Size WorkerPool::try_out(const std::vector<Job>& sample) {
  constexpr size_t kTries = 8;
  std::optional<Size> largest;
  std::optional<InputError> refusal;
  // It tries the first and the last, which are likely to be the smallest and the largest, and others only until one
  // starts.
  for (size_t i = 0; i < std::min(kTries, sample.size()); ++i) {
    const Job& job = i == 1 ? sample.back() : sample[i * (sample.size() - 1) / kTries];
    if (largest && (i > 1 || job.choice == sample.front().choice)) break;
    try {
      Simulation simulation(scenario_for(job), config_.setup.compute);
      const Layout& layout = simulation.layout();
      if (layout.people == 0) throw InputError(layout.name, "there is nobody in it");
      if (!config_.until) require_an_end(simulation);
      const Size size{layout.people, layout.routes.cells, simulation.device_bytes()};
      if (!largest || size.bytes > largest->bytes) largest = size;
      warnings_ = simulation.warnings();
    } catch (const InputError& error) {
      if (!refusal) refusal = error;
    }
  }
  if (largest) return *largest;
  throw InputError(refusal.value_or(InputError("there is nothing to run")));
}

void WorkerPool::choose_size(const Size& size, size_t jobs, LocalRank local_rank) {
  Compute& compute = config_.setup.compute;
  const auto cores = static_cast<size_t>(cores_for(compute, local_rank));
  const uint64_t memory = gpu_ < 0 ? free_host_memory() : std::min(free_host_memory(), free_gpu_memory());
  const size_t room = std::clamp<size_t>(memory / local_rank.of / (kLeastBytes + 4 * size.bytes), 1, jobs);
  if (gpu_ < 0) {
    slots_ = std::min(room, cores);
    compute.threads = static_cast<int>(cores / slots_);
    description_ = fmt::format("cpu ({} for each), {} at a time", describe_cpu(compute), slots_);
    return;
  }
  slots_ = std::min(room, kLargestEnsemble);
  if (slots_ > 1 && slots_ >= std::max(size.people / kPeoplePerBatchedRun, size.route_cells / kCellsPerBatchedRun)) {
    ensemble_ = std::make_unique<Ensemble>(slots_);
    compute = {Compute::Backend::kCpu, 1, compute.simd};
  } else {
    slots_ = std::min<size_t>(slots_, 2);  // One loads while the other steps.
    compute.threads = static_cast<int>(cores);
  }
  description_ = fmt::format("cuda ({}), {} at a time{}", list_gpus().at(static_cast<size_t>(gpu_)).name, slots_,
                             ensemble_ ? " in batches" : "");
}

Scenario WorkerPool::scenario_for(const Job& job) {
  constexpr size_t kMostKept = 4;
  const std::string& name = config_.setup.scenario;
  const Overrides overrides = job.applied_to(config_.setup.overrides);
  if (is_built_in(name)) return load_scenario(name, overrides);  // Its plan may follow from the seed.
  const std::scoped_lock lock(reading_);
  if (!read_.contains(job.choice)) {
    if (read_.size() == kMostKept) read_.erase(read_.begin());
    read_.emplace(job.choice, scenario_from(config_.source, name, overrides));
  }
  Scenario scenario = read_.at(job.choice);
  scenario.seed = job.seed;
  return scenario;
}

Outcome WorkerPool::carry_out(const Job& job) {
  // A look makes a GPU wait, while steps beyond the end cost a CPU more.
  const int stride = gpu_ < 0 ? 60 : 600;
  try {
    if (gpu_ >= 0) choose_gpu(gpu_);
    Scenario scenario = scenario_for(job);
    // No column of a study comes from the series, and each sample would end a batch on the GPU.
    scenario.interval = kLongestInterval;
    const Compute& compute = config_.setup.compute;
    Simulation simulation = ensemble_ ? Simulation(scenario, *ensemble_, compute) : Simulation(scenario, compute);
    const Ending ending =
        simulation.run(config_.until, [&](const Statistics& /*now*/) { return closing_ ? 0 : stride; });
    return outcome_of(job, simulation, ending == Ending::kStalled);
  } catch (const InputError& error) {
    return {job, Outcome::Status::kRefused, error.what()};
  } catch (const std::bad_alloc&) {
    return {job, Outcome::Status::kFailed, "out of memory"};
  } catch (const std::exception& error) {
    return {job, Outcome::Status::kFailed, error.what()};
  }
}

void WorkerPool::work() {
  tbb::task_arena arena(config_.setup.compute.threads);
  std::unique_lock lock(mutex_);
  for (;;) {
    given_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (closing_) return;
    const Job job = waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    Outcome outcome = arena.execute([&] { return carry_out(job); });
    lock.lock();
    outcomes_.push_back(std::move(outcome));
    ended_.notify_one();
  }
}

void WorkerPool::give(const Job& job) {
  try {
    if (threads_.size() < slots_) threads_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {
    if (threads_.empty()) throw;  // Otherwise the system allows no more threads, and the job waits.
  }
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(job);
  given_.notify_one();
}

std::vector<Outcome> WorkerPool::take() {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, std::chrono::milliseconds(5), [&] { return !outcomes_.empty(); });
  return std::exchange(outcomes_, {});
}

}  // namespace crowdsim::study
