#pragma once
#include "sim/cuda/gpu_device.h"
#include "sim/cuda/kernels.h"
#include "sim/backend/backend.h"
#include "sim/backend/host_systems.h"

namespace crowdsim::cuda {

/// A state in the GPU's memory, and all that is done with it between steps. A derived class takes the steps.
class DeviceBackend : public Backend {
 public:
  DeviceBackend(std::unique_ptr<GpuProcessor> processor, const World& world, const Law& law, const State& state,
                const Readings& readings);

  [[nodiscard]] bool is_cuda() const override { return true; }
  [[nodiscard]] std::string device() const override;
  [[nodiscard]] size_t bytes() const override { return memory_->bytes(); }
  [[nodiscard]] size_t capacity() const override { return crowd_.capacity; }
  [[nodiscard]] size_t ids() const override { return ids_; }
  [[nodiscard]] size_t spare() const override { return spare_; }
  [[nodiscard]] void* stream() const override { return queue(); }
  Scenery& scenery() override { return scenery_; }

  void set_law(const Law& law) override;
  void heed(const Vec* wishes) override;
  void add(const std::vector<Body>& bodies, const std::vector<Mind>& minds) override;
  void remove(const std::vector<uint32_t>& ids) override;
  void reflect(const Reflection& reflection) override;
  void run_after(void* stream) override { order(static_cast<cudaStream_t>(stream), queue()); }
  void run_before(void* stream) override { order(queue(), static_cast<cudaStream_t>(stream)); }

  double timed_step() override;
  Sightings test_sight(const Vision& vision, const std::vector<Segment>& rays,
                       const std::vector<Vec>& facings) override;
  Tally tally() override;
  Readings readings() override;
  State save_people() override;
  State save() override;
  size_t write_sprites(Sprite* target, bool on_device) override;

 protected:
  [[nodiscard]] cudaStream_t queue() const { return memory_->stream(); }
  void before_step() { scenery_.before_step({crowd_.bodies, crowd_.minds, &crowd_.counters->slots}); }

  std::unique_ptr<GpuProcessor> memory_;
  Scenery scenery_;
  Law law_;
  StepView view_;
  GaugeView gauges_;
  DeviceCrowd crowd_;
  EntryView entry_;
  GpuEvent start_ = make_event();
  GpuEvent stop_ = make_event();

 private:
  /// Called when the law or the view has changed.
  virtual void adopt_changes() = 0;
  [[nodiscard]] Counters counters() const { return memory_->fetch(crowd_.counters, 1).front(); }
  void order(cudaStream_t first, cudaStream_t then);

  size_t ids_;
  size_t spare_;
  size_t exits_;
  Totals* totals_ = memory_->allocate<Totals>(1);
  uint32_t states_ = scenery_.director().view().state_count;
  uint32_t* state_counts_ = memory_->allocate<uint32_t>(states_);
  GpuEvent handover_ = make_event(cudaEventDisableTiming);
};

}  // namespace crowdsim::cuda
