#pragma once
#include "sim/backend/backend.h"
#include "sim/backend/host_systems.h"
#include "sim/cuda/gpu_device.h"
#include "sim/cuda/kernels.h"
#include "sim/measure/measurer.h"

namespace crowdsim::cuda {

/// This class holds a state in the GPU's memory, and does all that is done with it between steps. A derived class takes
/// the steps. Each method that launches work calls GpuDevice::flush() first, so that the work comes after any queued
/// steps.
class DeviceBackend : public Backend {
 public:
  /// `may_keep_lists` says whether the derived class can take steps without a sort.
  DeviceBackend(std::unique_ptr<GpuDevice> device, const World& world, const MovementModel& law, const SimState& state,
                const MeasureSums& measure_sums, bool may_keep_lists);

  [[nodiscard]] bool is_cuda() const override { return true; }
  [[nodiscard]] std::string device_name() const override;
  [[nodiscard]] size_t bytes() const override { return device_->bytes(); }
  [[nodiscard]] size_t capacity() const override { return crowd_.capacity; }
  [[nodiscard]] size_t ids() const override { return ids_; }
  [[nodiscard]] size_t spare() const override { return spare_; }
  [[nodiscard]] void* stream() const override { return cuda_stream(); }
  HostSystems& systems() override { return systems_; }

  void set_movement_model(const MovementModel& law) override;
  void set_desired_velocities(const Vec* desired_velocities) override;
  void add(const std::vector<Body>& bodies, const std::vector<Mind>& minds) override;
  void remove(const std::vector<uint32_t>& ids) override;
  void export_agents(const ExportView& export_view) override;
  void run_after(void* stream) override { order_streams(static_cast<cudaStream_t>(stream), cuda_stream()); }
  void run_before(void* stream) override { order_streams(cuda_stream(), static_cast<cudaStream_t>(stream)); }

  double timed_step() override;
  SightResults test_sight(const Vision& vision, const std::vector<Segment>& rays,
                          const std::vector<Vec>& facings) override;
  StepSummary summary() override;
  MeasureSums measure_sums() override;
  uint32_t step_count() override { return counters().step; }
  std::vector<Arrival> arrivals_from(uint32_t step) override;
  SimState save_people() override;
  SimState save() override;
  size_t write_sprites(Sprite* target, bool on_device) override;

 protected:
  [[nodiscard]] cudaStream_t cuda_stream() const { return device_->stream(); }
  void update_routes() { systems_.update_routes({crowd_.bodies, crowd_.minds, &crowd_.counters->slots}); }

  std::unique_ptr<GpuDevice> device_;
  HostSystems systems_;
  MovementModel law_;
  StepView view_;
  Measurer measurer_;
  MeasureView measure_view_;
  StepFeatures features_;
  DeviceCrowd crowd_;
  SpawnView spawn_view_;
  uint32_t steps_to_sort_ = 0;  ///< This many steps will pass before the next one that sorts.
  GpuEvent start_ = make_event();
  GpuEvent stop_ = make_event();

 private:
  /// It is called when the movement model, the view or the widest radius has changed.
  virtual void adopt_changes() = 0;
  [[nodiscard]] StepCounters counters() const { return device_->fetch(crowd_.counters, 1).front(); }
  /// Counts everyone into their cells, and has the next step sort them.
  void prepare_sort();
  void order_streams(cudaStream_t first, cudaStream_t then);

  size_t ids_;
  size_t spare_;
  size_t exits_;
  SpeedSums* speed_sums_ = device_->allocate<SpeedSums>(1);
  uint32_t states_ = systems_.behaviour_system().view().state_count;
  uint32_t* state_counts_ = device_->allocate<uint32_t>(states_);
  ArrivalList* arrival_list_ = nullptr;  ///< It is allocated on first use.
  GpuEvent handover_ = make_event(cudaEventDisableTiming);
};

}  // namespace crowdsim::cuda
