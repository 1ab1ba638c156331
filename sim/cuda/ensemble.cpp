#include "sim/cuda/ensemble.h"

#include <bit>
#include <map>
#include <utility>

#include "sim/cuda/cuda_backend.h"
#include "sim/cuda/device_backend.h"

namespace crowdsim {
namespace cuda {
namespace {

/// Memory that members borrow in large pieces, since cudaFree would wait for every launch under way.
class MemoryPool {
 public:
  using Piece = std::pair<size_t, std::byte*>;

  Piece borrow(size_t bytes) {
    constexpr size_t kLeast = 4 << 20;
    bytes = std::max(std::bit_ceil(bytes), kLeast);
    const std::scoped_lock lock(mutex_);
    if (const auto piece = free_.extract(bytes)) return {bytes, piece.mapped()};
    void* block = nullptr;
    CROWDSIM_CUDA(cudaMalloc(&block, bytes));
    return {bytes, static_cast<std::byte*>(blocks_.emplace_back(block).get())};
  }

  void give_back(const std::vector<Piece>& pieces) {
    const std::scoped_lock lock(mutex_);
    free_.insert(pieces.begin(), pieces.end());
  }

 private:
  std::mutex mutex_;
  std::multimap<size_t, std::byte*> free_;
  std::vector<std::unique_ptr<void, Destroyer<cudaFree>>> blocks_;
};

struct EnsembleShared {
  explicit EnsembleShared(size_t members) : steps(members), solves(members) {}

  MemoryPool pool;
  Launcher<StepRequest> steps;
  Launcher<SolveRequest> solves;
};

/// All work on the device begins by asking for the stream, and the steps that have been noted are taken then.
class BatchedDevice final : public GpuDevice {
 public:
  explicit BatchedDevice(EnsembleShared& shared) : shared_(shared) {}
  ~BatchedDevice() override {
    cudaStreamSynchronize(GpuDevice::stream());
    shared_.pool.give_back(pieces_);
  }

  [[nodiscard]] cudaStream_t stream() const override {
    catch_up();
    stream_used_ = true;
    return GpuDevice::stream();
  }

  [[nodiscard]] StepRequest& noted() { return noted_; }

  void catch_up() const {
    if (noted_.steps == 0 && noted_.density_grid.count == 0) return;
    finish_own_work();
    shared_.steps.carry_out(noted_);
    noted_.steps = 0;
    noted_.first_tick = -1;
    noted_.density_grid = {};
  }

  void solve(const SolveRequest& request) const {
    catch_up();
    finish_own_work();
    shared_.solves.carry_out(request);
  }

  std::unique_ptr<FieldSolver> make_solver(const FieldSet& set) override;
  void count_people(const CongestionView& congestion, const CrowdView& /*crowd*/) override {
    noted_.density_grid = congestion;
    catch_up();
  }

 private:
  void finish_own_work() const {
    if (std::exchange(stream_used_, false)) CROWDSIM_CUDA(cudaStreamSynchronize(GpuDevice::stream()));
  }

  void* reserve(size_t bytes, int fill) override {
    constexpr size_t kAlignment = 256;
    bytes = (bytes + kAlignment - 1) / kAlignment * kAlignment;
    if (pieces_.empty() || used_ + bytes > pieces_.back().first) {
      const auto [size, piece] = pieces_.emplace_back(shared_.pool.borrow(bytes));
      CROWDSIM_CUDA(cudaMemsetAsync(piece, 0, size, stream()));
      used_ = 0;
    }
    std::byte* block = pieces_.back().second + std::exchange(used_, used_ + bytes);
    if (fill != 0) CROWDSIM_CUDA(cudaMemsetAsync(block, fill, bytes, stream()));
    return block;
  }

  EnsembleShared& shared_;
  std::vector<MemoryPool::Piece> pieces_;
  size_t used_ = 0;  ///< Of the last piece.
  mutable StepRequest noted_;
  mutable bool stream_used_ = false;
};

/// Does a job in one piece, when its fields are due.
class BatchedSolver final : public FieldSolver {
 public:
  BatchedSolver(BatchedDevice& device, const FieldSet& set)
      : device_(device),
        set_(set),
        worklist_(worklist_for(set, device)),
        uploaded_requests_(device.allocate<uint32_t>(worklist_.tasks)) {}

  void begin(const FieldJob& job) override {
    congested_ = updates_congestion(job, set_);
    std::vector<uint32_t> requests = requests_for(job, set_);
    if (requests != requests_) device_.transfer(uploaded_requests_, requests.data(), requests.size());
    requests_ = std::move(requests);
  }
  void work(int /*slices*/) override {}
  void publish() override {
    device_.solve({worklist_, uploaded_requests_, congested_ ? set_.congestion : CongestionView{}});
  }
  [[nodiscard]] uint64_t visits() const override { return device_.fetch(worklist_.visits, 1).front(); }

 private:
  BatchedDevice& device_;
  FieldSet set_;
  Worklist worklist_;
  uint32_t* uploaded_requests_;
  std::vector<uint32_t> requests_;
  bool congested_ = false;
};

std::unique_ptr<FieldSolver> BatchedDevice::make_solver(const FieldSet& set) {
  return std::make_unique<BatchedSolver>(*this, set);
}

class BatchedBackend final : public DeviceBackend {
 public:
  BatchedBackend(EnsembleShared& shared, const World& world, const MovementModel& law, const SimState& state,
                 const MeasureSums& measure_sums)
      : DeviceBackend(std::make_unique<BatchedDevice>(shared), world, law, state, measure_sums) {
    adopt_changes();
  }

  void step(int count) override {
    StepRequest& request = member().noted();
    const BehaviourSystem& behaviour_system = systems_.behaviour_system();
    for (int i = 0; i < count; ++i, ++request.steps) {
      before_step();
      if (!behaviour_system.thinks()) continue;
      if (request.first_tick >= 0 && request.machine.events != behaviour_system.view().events) member().catch_up();
      if (request.first_tick >= 0) continue;
      request.first_tick = request.steps;
      request.machine = behaviour_system.view();
    }
  }

  std::vector<StageTime> profiled_step() override { return {{"step", timed_step()}}; }

 private:
  BatchedDevice& member() { return static_cast<BatchedDevice&>(*memory_); }

  void adopt_changes() override {
    member().catch_up();
    StepRequest& request = member().noted();
    request = {crowd_, view_, measure_view_, entry_, {}, {}};
    request.metered_doors = systems_.metered_doors();
    request.has_hazards = systems_.behaviour_system().hazards().any();
    request.law = static_cast<uint32_t>(law_.index());
    std::visit([&](const auto& law) { memcpy(request.law_bytes, &law, sizeof law); }, law_);
  }
};

class GpuBatcher final : public Batcher {
 public:
  explicit GpuBatcher(size_t members) : shared_(members) {}

  std::unique_ptr<Backend> add_run(const World& world, const MovementModel& law, const SimState& state,
                                   const MeasureSums& measure_sums) override {
    return std::make_unique<BatchedBackend>(shared_, world, law, state, measure_sums);
  }
  size_t largest_launch() override { return shared_.steps.largest(); }

 private:
  EnsembleShared shared_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Batcher> make_batcher(size_t members) {
  // Threads far outnumber cores, so none may spin while it waits.
  CROWDSIM_CUDA(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  return std::make_unique<cuda::GpuBatcher>(members);
}

}  // namespace crowdsim
