#include "sim/cuda/cuda_backend.h"

#include <map>
#include <string_view>
#include <type_traits>
#include <utility>

#include "sim/core/memory.h"
#include "sim/cuda/device_backend.h"

namespace crowdsim {
namespace cuda {
namespace {

/// The graph holds the stages that are the same launches in every step, and these must follow one another in the list.
/// The routes stage is the host's work, and the think stage takes the tick and the events as kernel arguments.
template <class Stage>
constexpr bool kInGraph = !std::is_same_v<Stage, RoutesStage> && !std::is_same_v<Stage, ThinkStage>;

/// This back end gives one run the whole GPU, and launches most of each step as one CUDA graph.
class CudaBackend final : public DeviceBackend {
 public:
  CudaBackend(const World& world, const MovementModel& law, const SimState& state, const MeasureSums& measure_sums)
      : DeviceBackend(std::make_unique<GpuDevice>(), world, law, state, measure_sums) {
    for_each_graph_stage([&]<class Stage>(Stage /*stage*/) { graph_events_.emplace(Stage::kName, make_event()); });
    adopt_changes();
  }

  void step(int count) override {
    for (int i = 0; i < count; ++i) take_step(plain_);
  }

  std::vector<StageTime> profiled_step() override {
    CROWDSIM_CUDA(cudaEventRecord(before_.get(), cuda_stream()));
    take_step(profiled_);
    CROWDSIM_CUDA(cudaEventRecord(stop_.get(), cuda_stream()));
    CROWDSIM_CUDA(cudaStreamSynchronize(cuda_stream()));
    std::vector<StageTime> times;
    const GpuEvent* previous = features_.changing_routes ? &before_ : &start_;
    for_each_stage(features_, systems_.step(), [&]<class Stage>(Stage stage) {
      const GpuEvent& end = end_of(stage);
      times.push_back({Stage::kName, ms_between(*std::exchange(previous, &end), end)});
    });
    return times;
  }

 private:
  // These overloads execute the stages that sim/step/stages.h lists.
  void run(RoutesStage /*stage*/) { update_routes(); }
  void run(FollowStage /*stage*/) { steer(crowd_, view_, cuda_stream()); }
  void run(IndexStage /*stage*/) { scan_cells(crowd_, cuda_stream()); }
  void run(SortStage /*stage*/) { scatter(crowd_, spawn_view_.count, cuda_stream()); }
  void run(WalkStage /*stage*/) { walk(crowd_, view_, law_, cuda_stream()); }
  void run(MeterStage /*stage*/) { meter(crowd_, view_, systems_.metered_doors(), cuda_stream()); }
  void run(MeasureStage /*stage*/) { measure(crowd_, measure_view_, cuda_stream()); }
  void run(SpawnStage /*stage*/) { admit(crowd_, spawn_view_, cuda_stream()); }
  void run(ThinkStage /*stage*/) { think(crowd_, view_, systems_.behaviour_system().view(), cuda_stream()); }

  // These overloads give the event that marks the end of a stage in a profiled step.
  [[nodiscard]] const GpuEvent& end_of(RoutesStage /*stage*/) const { return start_; }
  [[nodiscard]] const GpuEvent& end_of(ThinkStage /*stage*/) const { return stop_; }
  template <class Stage>
  [[nodiscard]] const GpuEvent& end_of(Stage /*stage*/) const {
    return graph_events_.at(Stage::kName);
  }

  template <class Visit>
  void for_each_graph_stage(const Visit& visit) const {
    constexpr uint32_t kAnyStep = 1;
    for_each_stage(features_, kAnyStep, [&]<class Stage>(Stage stage) {
      if constexpr (kInGraph<Stage>) visit(stage);
    });
  }

  /// Launches the graph in place of the stages that it holds, and runs the others directly.
  void take_step(const GraphExec& graph) {
    bool launched = false;
    for_each_stage(features_, systems_.begin_step(), [&]<class Stage>(Stage stage) {
      if (!kInGraph<Stage>) {
        run(stage);
      } else if (!std::exchange(launched, true)) {
        CROWDSIM_CUDA(cudaGraphLaunch(graph.get(), cuda_stream()));
      }
    });
  }

  void adopt_changes() override {
    plain_ = capture(false);
    profiled_ = capture(true);
  }

  /// Events inside a graph cost microseconds each, so only the profiled graph has them.
  GraphExec capture(bool with_events) {
    const auto mark = [&](const GpuEvent& event) {
      if (with_events) CROWDSIM_CUDA(cudaEventRecordWithFlags(event.get(), cuda_stream(), cudaEventRecordExternal));
    };
    CROWDSIM_CUDA(cudaStreamBeginCapture(cuda_stream(), cudaStreamCaptureModeThreadLocal));
    mark(start_);
    for_each_graph_stage([&](auto stage) {
      run(stage);
      mark(end_of(stage));
    });
    cudaGraph_t captured = nullptr;
    CROWDSIM_CUDA(cudaStreamEndCapture(cuda_stream(), &captured));
    const Graph graph(captured);
    cudaGraphExec_t instance = nullptr;
    CROWDSIM_CUDA(cudaGraphInstantiateWithFlags(&instance, graph.get(), 0));
    return GraphExec(instance);
  }

  GpuEvent before_ = make_event();
  std::map<std::string_view, GpuEvent> graph_events_;  ///< It holds an event for each stage of the graph, by name.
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
