#include "sim/api/export_buffers.h"

namespace crowdsim {

ExportBuffers::ExportBuffers(std::shared_ptr<Device> memory, size_t rows)
    : memory_(std::move(memory)),
      view_{.rows = std::max<size_t>(rows, 1)},
      desired_velocities_(memory_->allocate<Vec>(view_.rows, kNotANumber)) {
  static_cast<void>(memory_->fetch(desired_velocities_, 1));  // This waits for the filling.
}

void ExportBuffers::add_outputs(const World& world) {
  const Plan& plan = world.plan;
  ExportView view{.rows = rows(), .origin = plan.to_user({}), .levels = plan.level_lookup(*memory_)};
  std::vector<int32_t> goal_states;
  for (const GoalKey& goal : world.goals.keys()) goal_states.push_back(static_cast<int32_t>(goal.state));
  if (world.machine.active()) view.goal_states = memory_->copy(goal_states);
  view.positions = memory_->allocate<Position>(rows());
  view.velocities = memory_->allocate<Vec>(rows());
  view.headings = memory_->allocate<Vec>(rows());
  view.floors = memory_->allocate<int32_t>(rows());
  view.states = memory_->allocate<int32_t>(rows());
  // A copy waits, so it comes last.
  view.heights = memory_->copy(std::vector(rows(), static_cast<float>(plan.levels().front().elevation)));
  view_ = view;
}

Arrays ExportBuffers::arrays(size_t ids) const {
  return {ids,
          memory_->gpu(),
          {memory_, &view_.positions->x},
          {memory_, &view_.velocities->x},
          {memory_, &desired_velocities_->x},
          {memory_, &view_.headings->x},
          {memory_, view_.heights},
          {memory_, view_.floors},
          {memory_, view_.states}};
}

}  // namespace crowdsim
