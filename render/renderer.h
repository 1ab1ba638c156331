#pragma once
#include "render/hazard_pass.h"
#include "render/people_pass.h"
#include "render/plan_pass.h"

namespace crowdsim::render {

/// Draws simulations of one world into the current framebuffer, which needs a stencil buffer.
class Renderer {
 public:
  Renderer(const World& world, bool allow_interop);

  /// Nothing shows all floors side by side, as at first.
  void show_floor(const Plan& plan, std::optional<uint32_t> floor);
  [[nodiscard]] const FloorLayout& layout() const { return *layout_; }

  /// Shows people where they were `seconds_ago`, at most one step.
  void draw(const Simulation& simulation, const Camera& camera, ColourBy colour, float seconds_ago = 0);
  /// Of the last draw(). Waits for it to be done.
  [[nodiscard]] std::vector<StageTime> stage_times() const;
  [[nodiscard]] const PeopleBuffer& people() const { return buffer_; }

 private:
  PeopleBuffer buffer_;
  std::unique_ptr<PlanPass> plan_;
  std::unique_ptr<FloorLayout> layout_;
  HazardPass hazards_;
  PeoplePass people_;
  double share_ms_ = 0;
  GpuTimer plan_timer_;
  GpuTimer people_timer_;
};

}  // namespace crowdsim::render
