#include "engine/runtime/replay.h"

#include <algorithm>

namespace crowdsim::engine {

void Replay::interpolate(const Plan& plan, double time) {
  constexpr float kRadius = 0.18F;  // A trajectory file holds no radii.
  const double rate = reader_.frames_per_second();
  const auto frame = std::min(static_cast<int64_t>(time * rate + 1e-6), reader_.frames() - 1);
  if (frame != frame_) {
    before_ = frame == frame_ + 1 ? std::move(after_) : reader_.frame(frame);
    after_ = reader_.frame(frame + 1);
    frame_ = frame;
  }
  const double since = time - static_cast<double>(frame) / rate;
  sprites_.clear();
  for (const auto& [id, at, floor] : before_) {
    const auto next = std::ranges::lower_bound(after_, id, {}, &TrajectoryReader::Row::id);
    const bool stays = next != after_.end() && next->id == id;
    Position velocity =
        stays ? Position{(next->position.x - at.x) * rate, (next->position.y - at.y) * rate} : Position{};
    if (std::hypot(velocity.x, velocity.y) > 2 * kHighestSpeed)
      velocity = {};  // This is a jump, as across a periodic boundary.
    const auto p =
        plan.to_fixed({at.x + velocity.x * since, at.y + velocity.y * since}, std::min(floor, plan.floors() - 1));
    if (p)
      sprites_.emplace_back(*p, Vec{static_cast<float>(velocity.x), static_cast<float>(velocity.y)}, kRadius,
                            static_cast<uint32_t>(id) - 1, 0, true);
  }
}

}  // namespace crowdsim::engine
