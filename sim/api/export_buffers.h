#pragma once
#include "crowdsim/simulation.h"
#include "sim/nav/device.h"
#include "sim/plan/plan.h"
#include "sim/step/export.h"

namespace crowdsim {

/// The memory behind Arrays. It lasts for as long as any caller holds a part of it.
class ExportBuffers {
 public:
  ExportBuffers(std::shared_ptr<Device> memory, size_t rows)
      : memory_(std::move(memory)),
        rows_(std::max<size_t>(rows, 1)),
        positions_(memory_->allocate<Position>(rows_, kNotANumber)),
        velocities_(memory_->allocate<Vec>(rows_, kNotANumber)),
        desired_velocities_(memory_->allocate<Vec>(rows_, kNotANumber)) {
    static_cast<void>(memory_->fetch(desired_velocities_, 1));  // waits for the filling
  }

  [[nodiscard]] size_t rows() const { return rows_; }
  [[nodiscard]] Vec* desired_velocities() const { return desired_velocities_; }
  [[nodiscard]] ExportView view(const Plan& plan) const {
    return {positions_, velocities_, rows_, plan.to_user({}), plan.atlas()};
  }
  [[nodiscard]] Arrays arrays(size_t ids) const {
    return {
        ids, memory_->gpu(), {memory_, &positions_->x}, {memory_, &velocities_->x}, {memory_, &desired_velocities_->x}};
  }

 private:
  std::shared_ptr<Device> memory_;
  size_t rows_;
  Position* positions_;
  Vec* velocities_;
  Vec* desired_velocities_;
};

}  // namespace crowdsim
