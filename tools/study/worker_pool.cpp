#include "tools/study/worker_pool.h"

#include <fmt/format.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "sim/api/internal.h"
#include "sim/core/memory.h"
#include "sim/api/stall.h"
#include "sim/api/devices.h"
#include "sim/world/world.h"

namespace crowdsim::study {
namespace {

/// Enough blocks for the largest card, with half of the runs between two launches.
constexpr size_t kLargestCohort = 512;
// A run in a cohort has one block. That beats taking turns at the whole card if there is one run for so many people,
// and for so many route cells.
constexpr size_t kPeoplePerMember = 256;
constexpr size_t kCellsPerMember = 32'768;
/// A run's share of memory is this and four times its back end's.
constexpr size_t kLeastBytes = 8 << 20;

int cores_for(const Compute& compute, Share share) {
  if (compute.threads > 0) return compute.threads;
  const int fair = static_cast<int>(std::thread::hardware_concurrency()) / share.of;
  return std::clamp(fair, 1, tbb::info::default_concurrency());
}

}  // namespace

Workshop::Workshop(Brief brief, const std::vector<Job>& sample, Share share) : brief_(std::move(brief)) {
  if (wants_gpu(brief_.setup.compute)) {
    gpu_ = share.index % static_cast<int>(list_gpus().size());
    choose_gpu(gpu_);
  }
  furnish(try_out(sample), sample.size(), share);
}

Workshop::~Workshop() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  given_.notify_all();
}

Workshop::Size Workshop::try_out(const std::vector<Job>& sample) {
  constexpr size_t kTries = 8;
  std::optional<Size> largest;
  std::optional<InputError> refusal;
  // The first and the last, which are likely to be the smallest and the largest; others only until one starts.
  for (size_t i = 0; i < std::min(kTries, sample.size()); ++i) {
    const Job& job = i == 1 ? sample.back() : sample[i * (sample.size() - 1) / kTries];
    if (largest && (i > 1 || job.choice == sample.front().choice)) break;
    try {
      const Simulation simulation(scenario_for(job), brief_.setup.compute);
      const World& world = world_of(simulation);
      if (world.people() == 0) throw InputError(world.name, "there is nobody in it");
      if (!brief_.until) require_an_end(world);
      const Raster* raster = world.navigation.raster();
      const Size size{world.people(), raster == nullptr ? 0 : raster->grid().cells() * world.navigation.fields().size(),
                      backend_of(simulation).bytes()};
      if (!largest || size.bytes > largest->bytes) largest = size;
      warnings_ = world.warnings;
    } catch (const InputError& error) {
      if (!refusal) refusal = error;
    }
  }
  if (largest) return *largest;
  throw InputError(refusal.value_or(InputError("there is nothing to run")));
}

void Workshop::furnish(const Size& size, size_t jobs, Share share) {
  Compute& compute = brief_.setup.compute;
  const auto cores = static_cast<size_t>(cores_for(compute, share));
  const uint64_t memory = gpu_ < 0 ? free_host_memory() : std::min(free_host_memory(), free_gpu_memory());
  const size_t room = std::clamp<size_t>(memory / share.of / (kLeastBytes + 4 * size.bytes), 1, jobs);
  if (gpu_ < 0) {
    seats_ = std::min(room, cores);
    compute.threads = static_cast<int>(cores / seats_);
    description_ = fmt::format("cpu ({} for each), {} at a time", describe_cpu(compute), seats_);
    return;
  }
  seats_ = std::min(room, kLargestCohort);
  if (seats_ > 1 && seats_ >= std::max(size.people / kPeoplePerMember, size.route_cells / kCellsPerMember)) {
    cohort_ = make_cohort(seats_);
    compute = {Compute::Backend::kCpu, 1, compute.simd};
  } else {
    seats_ = std::min<size_t>(seats_, 2);  // one loads while the other steps
    compute.threads = static_cast<int>(cores);
  }
  description_ = fmt::format("cuda ({}), {} at a time{}", list_gpus().at(static_cast<size_t>(gpu_)).name, seats_,
                             cohort_ ? " in batches" : "");
}

Scenario Workshop::scenario_for(const Job& job) {
  constexpr size_t kMostKept = 4;
  const std::string& name = brief_.setup.scenario;
  const Overrides overrides = job.applied_to(brief_.setup.overrides);
  if (is_built_in(name)) return load_scenario(name, overrides);  // whose plan may follow from the seed
  const std::scoped_lock lock(reading_);
  if (!read_.contains(job.choice)) {
    if (read_.size() == kMostKept) read_.erase(read_.begin());
    read_.emplace(job.choice, scenario_from(brief_.source, name, overrides));
  }
  Scenario scenario = read_.at(job.choice);
  scenario.seed = job.seed;
  return scenario;
}

Outcome Workshop::carry_out(const Job& job) {
  // A look makes a GPU wait, while steps beyond the end cost a CPU more.
  const int stride = gpu_ < 0 ? 60 : 600;
  try {
    if (gpu_ >= 0) choose_gpu(gpu_);
    BackendMaker enrol;
    if (cohort_) enrol = std::bind_front(&Cohort::enrol, cohort_.get());
    Simulation simulation = simulation_on(enrol, scenario_for(job), brief_.setup.compute);
    const Ending ending =
        simulation.run(brief_.until, [&](const Statistics& /*now*/) { return closing_ ? 0 : stride; });
    return outcome_of(job, simulation, ending == Ending::kStalled);
  } catch (const InputError& error) {
    return {job, Outcome::Status::kRefused, error.what()};
  } catch (const std::bad_alloc&) {
    return {job, Outcome::Status::kFailed, "out of memory"};
  } catch (const std::exception& error) {
    return {job, Outcome::Status::kFailed, error.what()};
  }
}

void Workshop::work() {
  tbb::task_arena arena(brief_.setup.compute.threads);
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

void Workshop::give(const Job& job) {
  try {
    if (threads_.size() < seats_) threads_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {
    if (threads_.empty()) throw;  // otherwise the system allows no more, and the job waits
  }
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(job);
  given_.notify_one();
}

std::vector<Outcome> Workshop::take() {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, std::chrono::milliseconds(5), [&] { return !outcomes_.empty(); });
  return std::exchange(outcomes_, {});
}

}  // namespace crowdsim::study
