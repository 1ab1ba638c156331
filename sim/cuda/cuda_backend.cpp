#include "sim/cuda/cuda_backend.h"

#include <functional>
#include <utility>

#include "sim/core/memory.h"
#include "sim/cuda/gpu_processor.h"
#include "sim/cuda/kernels.h"
#include "sim/step/scenery.h"

namespace crowdsim {
namespace cuda {
namespace {

class CudaBackend final : public Backend {
 public:
  CudaBackend(const World& world, const Law& law, const State& state, const Readings& readings)
      : scenery_(world, state, memory_),
        law_(law),
        view_(scenery_.view()),
        gauges_(world.instruments.view(memory_, world.seam, world.plan.sheets())),
        ids_(state.arrivals.size()),
        exits_(state.exit_counts.size()) {
    const size_t to_enter = world.entrants.size() - state.counters.entered;
    const size_t capacity = state.bodies.size() + to_enter;
    if (const uint64_t fit = people_that_fit_gpu(); capacity > fit)
      throw MachineError(no_room_for(capacity, fit, "GPU's free memory") + ", or use the CPU back end");

    crowd_.grid = make_neighbour_grid(world.plan.extent(), range_of(law), kRowsInRange, capacity);
    crowd_.capacity = static_cast<uint32_t>(capacity);
    crowd_.counters = memory_.copy(std::vector{state.counters});
    crowd_.bodies = memory_.copy(state.bodies, to_enter);
    crowd_.minds = memory_.copy(state.minds, to_enter);
    crowd_.sorted_bodies = memory_.allocate<Body>(capacity);
    crowd_.sorted_minds = memory_.allocate<Mind>(capacity);
    crowd_.ranks = memory_.allocate<uint32_t>(capacity);
    crowd_.counts = memory_.allocate<uint32_t>(crowd_.grid.cells + 1);
    crowd_.starts = memory_.allocate<uint32_t>(crowd_.grid.cells + 1);
    crowd_.scan_bytes = scan_bytes_for(crowd_.grid);
    crowd_.scan_space = memory_.allocate<std::byte>(crowd_.scan_bytes);
    view_.arrivals = memory_.copy(state.arrivals);
    view_.exit_counts = memory_.copy(state.exit_counts);
    gauges_.crossings = memory_.copy(readings.crossings);
    gauges_.sums = memory_.copy(readings.areas);
    gauges_.map_now = memory_.copy(readings.map_now);
    gauges_.map = memory_.copy(readings.map);
    const size_t entrants = world.entrants.size();
    entry_ = {memory_(world.entrants), static_cast<uint32_t>(entrants), memory_.copy(state.entry_steps),
              memory_.allocate<uint32_t>(entrants, 0xFF), memory_.allocate<uint32_t>(entrants, 0xFF)};
    count_cells(crowd_, queue());

    if (scenery_.has_errands()) stages_.push_back({"errands", [this] { steer(crowd_, view_, queue()); }});
    stages_.push_back({"index", [this] { scan_cells(crowd_, queue()); }});
    stages_.push_back({"sort", [this] { scatter(crowd_, entry_.count, queue()); }});
    stages_.push_back({"walk", [this] { walk(crowd_, view_, law_, queue()); }});
    if (const uint32_t doors = scenery_.metered_doors(); doors > 0)
      stages_.push_back({"meter", [this, doors] { meter(crowd_, view_, doors, queue()); }});
    if (gauges_.any()) stages_.push_back({"measure", [this] { measure(crowd_, gauges_, queue()); }});
    if (entrants > 0) stages_.push_back({"entry", [this] { admit(crowd_, entry_, queue()); }});
    set_law(law);
  }

  [[nodiscard]] bool is_cuda() const override { return true; }
  [[nodiscard]] std::string device() const override { return device_; }
  [[nodiscard]] size_t bytes() const override { return memory_.bytes(); }
  [[nodiscard]] size_t capacity() const override { return crowd_.capacity; }
  [[nodiscard]] void* stream() const override { return queue(); }

  void step(int count) override {
    for (int i = 0; i < count; ++i) launch(plain_);
  }

  double timed_step() override {
    CROWDSIM_CUDA(cudaEventRecord(start_.get(), queue()));
    step(1);
    CROWDSIM_CUDA(cudaEventRecord(stop_.get(), queue()));
    return ms_between(start_, stop_);
  }

  std::vector<StageTime> profiled_step() override {
    CROWDSIM_CUDA(cudaEventRecord(before_.get(), queue()));
    launch(profiled_);
    CROWDSIM_CUDA(cudaEventRecord(stop_.get(), queue()));
    CROWDSIM_CUDA(cudaStreamSynchronize(queue()));
    std::vector<StageTime> times;
    times.reserve(stages_.size() + 2);
    if (scenery_.live()) times.push_back({"routes", ms_between(before_, start_)});
    const GpuEvent* previous = &start_;
    for (const Stage& stage : stages_)
      times.push_back({stage.name, ms_between(*std::exchange(previous, &stage.done), stage.done)});
    if (scenery_.director().thinks()) times.push_back({"think", ms_between(*previous, stop_)});
    return times;
  }

  void set_law(const Law& law) override {
    law_ = law;
    plain_ = capture(false);
    profiled_ = capture(true);
  }

  Scenery& scenery() override { return scenery_; }

  Sightings test_sight(const Vision& vision, const std::vector<Segment>& rays,
                       const std::vector<Vec>& facings) override {
    GpuProcessor scratch;
    auto* seen = scratch.allocate<uint8_t>(rays.size());  // first, so that the copies wait for it to be cleared
    const SightBatch batch{
        vision, rays.size(), scratch.copy(rays), scratch.copy(facings), seen, scenery_.director().view().haze};
    CROWDSIM_CUDA(cudaEventRecord(start_.get(), queue()));
    cuda::test_sight(crowd_, view_.walls, batch, queue());
    CROWDSIM_CUDA(cudaEventRecord(stop_.get(), queue()));
    const double ms = ms_between(start_, stop_);
    return {scratch.fetch(seen, rays.size()), ms};
  }

  Tally tally() override {
    sum_totals(crowd_, totals_, queue());
    if (states_ > 0) count_states(crowd_, view_.routes.goals, state_counts_, states_, queue());
    return {counters(), memory_.fetch(totals_, 1).front(), memory_.fetch(view_.exit_counts, exits_),
            memory_.fetch(gauges_.sums, gauges_.area_count), memory_.fetch(state_counts_, states_)};
  }

  Readings readings() override {
    return {memory_.fetch(gauges_.crossings, ids_ * gauges_.line_count),
            memory_.fetch(gauges_.sums, gauges_.area_count), memory_.fetch(gauges_.map_now, gauges_.map_cells),
            memory_.fetch(gauges_.map, gauges_.map_cells)};
  }

  State save_people() override {
    const Counters now = counters();
    State state{now, memory_.fetch(crowd_.bodies, now.slots), memory_.fetch(crowd_.minds, now.slots), {}, {}, {}};
    state.drop_gone();
    return state;
  }

  State save() override {
    State state = save_people();
    state.arrivals = memory_.fetch(view_.arrivals, ids_);
    state.exit_counts = memory_.fetch(view_.exit_counts, exits_);
    state.entry_steps = memory_.fetch(entry_.entry_steps, entry_.count);
    scenery_.save(state);
    return state;
  }

  size_t write_sprites(Sprite* target, bool on_device) override {
    // The sorted copy is free between steps.
    static_assert(sizeof(Sprite) == sizeof(Body));
    auto* spare = reinterpret_cast<Sprite*>(crowd_.sorted_bodies);
    cuda::write_sprites(crowd_, on_device ? target : spare, queue());
    const size_t slots = counters().slots;
    if (!on_device) memory_.transfer(target, spare, slots);
    return slots;
  }

 private:
  struct Stage {
    const char* name;
    std::function<void()> launch;
    GpuEvent done = make_event();
  };

  [[nodiscard]] cudaStream_t queue() const { return memory_.stream(); }
  [[nodiscard]] Counters counters() const { return memory_.fetch(crowd_.counters, 1).front(); }

  void launch(const GraphExec& graph) {
    scenery_.before_step({crowd_.bodies, crowd_.minds, &crowd_.counters->slots});
    CROWDSIM_CUDA(cudaGraphLaunch(graph.get(), queue()));
    if (scenery_.director().thinks()) think(crowd_, view_, scenery_.director().view(), queue());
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

  std::string device_ = list_gpus().at(0).name;
  GpuProcessor memory_;
  Scenery scenery_;
  Law law_;
  StepView view_;
  GaugeView gauges_;
  size_t ids_;
  size_t exits_;
  DeviceCrowd crowd_;
  EntryView entry_;
  Totals* totals_ = memory_.allocate<Totals>(1);
  uint32_t states_ = scenery_.director().view().state_count;
  uint32_t* state_counts_ = memory_.allocate<uint32_t>(states_);
  GpuEvent before_ = make_event();
  GpuEvent start_ = make_event();
  GpuEvent stop_ = make_event();
  std::vector<Stage> stages_;
  GraphExec plain_;
  GraphExec profiled_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Processor> make_cuda_processor() { return std::make_unique<cuda::GpuProcessor>(); }

std::unique_ptr<Backend> make_cuda_backend(const World& world, const Law& law, const State& state,
                                           const Readings& readings) {
  return std::make_unique<cuda::CudaBackend>(world, law, state, readings);
}

}  // namespace crowdsim
