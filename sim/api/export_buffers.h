#pragma once
#include "crowdsim/simulation.h"
#include "sim/nav/device.h"
#include "sim/step/export.h"
#include "sim/world/world.h"

namespace crowdsim {

/// This is the memory behind Arrays, with a row for each id. It lasts for as long as any caller holds a part of it.
/// Steering needs only the desired velocities, so the arrays that each step writes are added on demand.
class ExportBuffers {
 public:
  ExportBuffers(std::shared_ptr<Device> memory, size_t rows);

  void add_outputs(const World& world);
  [[nodiscard]] bool has_outputs() const { return view_.positions != nullptr; }

  [[nodiscard]] size_t rows() const { return view_.rows; }
  [[nodiscard]] Vec* desired_velocities() const { return desired_velocities_; }
  [[nodiscard]] const ExportView& view() const { return view_; }
  [[nodiscard]] Arrays arrays(size_t ids) const;

 private:
  std::shared_ptr<Device> memory_;
  ExportView view_;
  Vec* desired_velocities_;
};

}  // namespace crowdsim
