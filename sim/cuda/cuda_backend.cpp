#include "sim/cuda/cuda_backend.h"

#include <functional>
#include <utility>

#include "sim/core/memory.h"
#include "sim/cuda/device_backend.h"

namespace crowdsim {
namespace cuda {
namespace {

/// Takes each step as one graph, over the whole card.
class CudaBackend final : public DeviceBackend {
 public:
  CudaBackend(const World& world, const MovementModel& law, const SimState& state, const MeasureSums& measure_sums)
      : DeviceBackend(std::make_unique<GpuDevice>(), world, law, state, measure_sums) {
    if (systems_.has_followers()) stages_.push_back({"errands", [this] { steer(crowd_, view_, queue()); }});
    stages_.push_back({"index", [this] { scan_cells(crowd_, queue()); }});
    stages_.push_back({"sort", [this] { scatter(crowd_, entry_.count, queue()); }});
    stages_.push_back({"walk", [this] { walk(crowd_, view_, law_, queue()); }});
    if (const uint32_t doors = systems_.metered_doors(); doors > 0)
      stages_.push_back({"meter", [this, doors] { meter(crowd_, view_, doors, queue()); }});
    if (measure_view_.any()) stages_.push_back({"measure", [this] { measure(crowd_, measure_view_, queue()); }});
    if (entry_.count > 0) stages_.push_back({"entry", [this] { admit(crowd_, entry_, queue()); }});
    adopt_changes();
  }

  void step(int count) override {
    for (int i = 0; i < count; ++i) launch(plain_);
  }

  std::vector<StageTime> profiled_step() override {
    CROWDSIM_CUDA(cudaEventRecord(before_.get(), queue()));
    launch(profiled_);
    CROWDSIM_CUDA(cudaEventRecord(stop_.get(), queue()));
    CROWDSIM_CUDA(cudaStreamSynchronize(queue()));
    std::vector<StageTime> times;
    times.reserve(stages_.size() + 2);
    if (systems_.live()) times.push_back({"routes", ms_between(before_, start_)});
    const GpuEvent* previous = &start_;
    for (const Stage& stage : stages_)
      times.push_back({stage.name, ms_between(*std::exchange(previous, &stage.done), stage.done)});
    if (systems_.behaviour_system().thinks()) times.push_back({"think", ms_between(*previous, stop_)});
    return times;
  }

 private:
  struct Stage {
    const char* name;
    std::function<void()> launch;
    GpuEvent done = make_event();
  };

  void adopt_changes() override {
    plain_ = capture(false);
    profiled_ = capture(true);
  }

  void launch(const GraphExec& graph) {
    before_step();
    CROWDSIM_CUDA(cudaGraphLaunch(graph.get(), queue()));
    if (systems_.behaviour_system().thinks()) think(crowd_, view_, systems_.behaviour_system().view(), queue());
  }

  /// Events inside a graph cost microseconds each, so only the profiled one has them.
  GraphExec capture(bool with_events) {
    const auto mark = [&](const GpuEvent& event) {
      if (with_events) CROWDSIM_CUDA(cudaEventRecordWithFlags(event.get(), queue(), cudaEventRecordExternal));
    };
    CROWDSIM_CUDA(cudaStreamBeginCapture(queue(), cudaStreamCaptureModeThreadLocal));
    mark(start_);
    for (const Stage& stage : stages_) {
      stage.launch();
      mark(stage.done);
    }
    cudaGraph_t captured = nullptr;
    CROWDSIM_CUDA(cudaStreamEndCapture(queue(), &captured));
    const Graph graph(captured);
    cudaGraphExec_t instance = nullptr;
    CROWDSIM_CUDA(cudaGraphInstantiateWithFlags(&instance, graph.get(), 0));
    return GraphExec(instance);
  }

  GpuEvent before_ = make_event();
  std::vector<Stage> stages_;
  GraphExec plain_;
  GraphExec profiled_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Device> make_cuda_device() { return std::make_unique<cuda::GpuDevice>(); }

std::unique_ptr<Backend> make_cuda_backend(const World& world, const MovementModel& law, const SimState& state,
                                           const MeasureSums& measure_sums) {
  const size_t capacity = state.capacity(world.spawns.size());
  if (const uint64_t fit = people_that_fit_gpu(); capacity > fit)
    throw MachineError(no_room_for(capacity, fit, "GPU's free memory") + ", or use the CPU back end");
  return std::make_unique<cuda::CudaBackend>(world, law, state, measure_sums);
}

}  // namespace crowdsim
