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
class Depot {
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

struct Commons {
  explicit Commons(size_t members) : steps(members), solves(members) {}

  Depot depot;
  Launcher<StepOrder> steps;
  Launcher<SolveOrder> solves;
};

/// All work on the device begins by asking for the stream, and the steps that have been noted are taken then.
class MemberProcessor final : public GpuProcessor {
 public:
  explicit MemberProcessor(Commons& commons) : commons_(commons) {}
  ~MemberProcessor() override {
    cudaStreamSynchronize(GpuProcessor::stream());
    commons_.depot.give_back(pieces_);
  }

  [[nodiscard]] cudaStream_t stream() const override {
    catch_up();
    stream_used_ = true;
    return GpuProcessor::stream();
  }

  [[nodiscard]] StepOrder& noted() { return noted_; }

  void catch_up() const {
    if (noted_.steps == 0 && noted_.census.count == 0) return;
    finish_own_work();
    commons_.steps.carry_out(noted_);
    noted_.steps = 0;
    noted_.first_tick = -1;
    noted_.census = {};
  }

  void solve(const SolveOrder& order) const {
    catch_up();
    finish_own_work();
    commons_.solves.carry_out(order);
  }

  std::unique_ptr<FieldSolver> make_solver(const FieldSet& set) override;
  void count_people(const CongestionView& congestion, const CrowdView& /*crowd*/) override {
    noted_.census = congestion;
    catch_up();
  }

 private:
  void finish_own_work() const {
    if (std::exchange(stream_used_, false)) CROWDSIM_CUDA(cudaStreamSynchronize(GpuProcessor::stream()));
  }

  void* reserve(size_t bytes, int fill) override {
    constexpr size_t kAlignment = 256;
    bytes = (bytes + kAlignment - 1) / kAlignment * kAlignment;
    if (pieces_.empty() || used_ + bytes > pieces_.back().first) {
      const auto [size, piece] = pieces_.emplace_back(commons_.depot.borrow(bytes));
      CROWDSIM_CUDA(cudaMemsetAsync(piece, 0, size, stream()));
      used_ = 0;
    }
    std::byte* block = pieces_.back().second + std::exchange(used_, used_ + bytes);
    if (fill != 0) CROWDSIM_CUDA(cudaMemsetAsync(block, fill, bytes, stream()));
    return block;
  }

  Commons& commons_;
  std::vector<Depot::Piece> pieces_;
  size_t used_ = 0;  ///< Of the last piece.
  mutable StepOrder noted_;
  mutable bool stream_used_ = false;
};

/// Does a job in one piece, when its fields are due.
class MemberSolver final : public FieldSolver {
 public:
  MemberSolver(MemberProcessor& processor, const FieldSet& set)
      : processor_(processor),
        set_(set),
        books_(books_for(set, processor)),
        placed_orders_(processor.allocate<uint32_t>(books_.tasks)) {}

  void begin(const FieldJob& job) override {
    tolled_ = lays_tolls(job, set_);
    std::vector<uint32_t> orders = orders_for(job, set_);
    if (orders != orders_) processor_.transfer(placed_orders_, orders.data(), orders.size());
    orders_ = std::move(orders);
  }
  void work(int /*slices*/) override {}
  void publish() override { processor_.solve({books_, placed_orders_, tolled_ ? set_.congestion : CongestionView{}}); }
  [[nodiscard]] uint64_t visits() const override { return processor_.fetch(books_.visits, 1).front(); }

 private:
  MemberProcessor& processor_;
  FieldSet set_;
  Books books_;
  uint32_t* placed_orders_;
  std::vector<uint32_t> orders_;
  bool tolled_ = false;
};

std::unique_ptr<FieldSolver> MemberProcessor::make_solver(const FieldSet& set) {
  return std::make_unique<MemberSolver>(*this, set);
}

class MemberBackend final : public DeviceBackend {
 public:
  MemberBackend(Commons& commons, const World& world, const Law& law, const State& state, const Readings& readings)
      : DeviceBackend(std::make_unique<MemberProcessor>(commons), world, law, state, readings) {
    adopt_changes();
  }

  void step(int count) override {
    StepOrder& order = member().noted();
    const Director& director = scenery_.director();
    for (int i = 0; i < count; ++i, ++order.steps) {
      before_step();
      if (!director.thinks()) continue;
      if (order.first_tick >= 0 && order.script.events != director.view().events) member().catch_up();
      if (order.first_tick >= 0) continue;
      order.first_tick = order.steps;
      order.script = director.view();
    }
  }

  std::vector<StageTime> profiled_step() override { return {{"step", timed_step()}}; }

 private:
  MemberProcessor& member() { return static_cast<MemberProcessor&>(*memory_); }

  void adopt_changes() override {
    member().catch_up();
    StepOrder& order = member().noted();
    order = {crowd_, view_, gauges_, entry_, {}, {}};
    order.metered_doors = scenery_.metered_doors();
    order.has_hazards = scenery_.director().hazards().any();
    order.law = static_cast<uint32_t>(law_.index());
    std::visit([&](const auto& law) { memcpy(order.law_bytes, &law, sizeof law); }, law_);
  }
};

class GpuCohort final : public Cohort {
 public:
  explicit GpuCohort(size_t members) : commons_(members) {}

  std::unique_ptr<Backend> enrol(const World& world, const Law& law, const State& state,
                                 const Readings& readings) override {
    return std::make_unique<MemberBackend>(commons_, world, law, state, readings);
  }
  size_t largest_launch() override { return commons_.steps.largest(); }

 private:
  Commons commons_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Cohort> make_cohort(size_t members) {
  // Threads far outnumber cores, so none may spin while it waits.
  CROWDSIM_CUDA(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  return std::make_unique<cuda::GpuCohort>(members);
}

}  // namespace crowdsim
