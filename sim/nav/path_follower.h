// Path following serves people who have a path of their own instead of a flow field. A stage before the walk steers
// them from waypoint to waypoint.
#pragma once
#include "sim/core/atomic.h"
#include "sim/nav/sight.h"

namespace crowdsim {

/// This is one person's progress along their path. Arrays of them are indexed by id.
struct PathFollower {
  /// A state machine sets and clears kToSpot. The other kinds overrule it.
  enum Kind : uint8_t { kNotFollowing, kStayThere, kLeaveThere, kToSpot };
  enum Status : uint8_t {
    kWalking,
    kThere,
    kNeedsReplan,  ///< The person has lost sight of the path, and waits for a new one.
    kNoPath,
  };

  Point destination;
  Point from;         ///< The next path is to start here.
  Vec steering;       ///< This is the direction to walk in, times the fraction of the desired speed.
  uint32_t next = 0;  ///< The waypoints from `next` up to `end` remain. The last is the destination.
  uint32_t end = 0;
  uint8_t radius = 0;  ///< The path must fit a body of this radius, in kRadiusUnit.
  Kind kind = kNotFollowing;
  Status status = kNeedsReplan;

  [[nodiscard]] bool needs_path() const { return kind != kNotFollowing && status == kNeedsReplan; }
};

/// This is the part of a simulation's state that belongs to path following.
struct Followers {
  std::vector<PathFollower> by_id;  ///< It is empty if nobody follows a path.
  std::vector<Point> waypoints;
  std::vector<bool> planned_for{};  ///< These doors were shut when paths were last planned.
};

/// Waypoints are at most this many metres apart.
inline constexpr float kLongestLeg = 2;

/// This holds the path followers in the form that kernels read.
struct FollowerView {
  PathFollower* followers = nullptr;  ///< It is null if nobody follows a path.
  const Point* waypoints = nullptr;
  uint32_t* replan_count = nullptr;  ///< It counts those who have come to need a new path.

  CROWDSIM_HOST_DEVICE void steer(const WallView& walls, const Body& body, const Mind& mind) const {
    constexpr float kLookAhead = 4;
    constexpr float kPassed = 0.5F;
    constexpr float kArrived = 0.3F;
    constexpr float kBraking = 1.5F;
    PathFollower& follower = followers[mind.id];
    if (is_gone(body) || follower.kind == PathFollower::kNotFollowing) return;
    const Point p = position_of(body);
    follower.from = p;
    if (follower.status >= PathFollower::kNeedsReplan) return;

    // Corners are cut where the whole body has room, so people walk at any angle.
    if (follower.next + 1 < follower.end) {
      const Point later = waypoints[follower.next + 1];
      const Vec side = left_of(unit(later - p)) * radius_of(body);
      const auto clear = [&](float way) { return clear_of_walls(walls, {p + side * way, later + side * way}); };
      const bool passed = length(waypoints[follower.next] - p) < kPassed;
      if ((passed || (length(later - p) < kLookAhead && clear(1) && clear(-1))) && clear(0)) ++follower.next;
    }
    const Point target = waypoints[follower.next];
    const float distance = length(target - p);
    const bool last = follower.next + 1 == follower.end;
    follower.status = last && distance < kArrived ? PathFollower::kThere : PathFollower::kWalking;
    if (!clear_of_walls(walls, {p, target}) ||
        (!last && distance < 0.05F && !clear_of_walls(walls, {p, waypoints[follower.next + 1]}))) {
      follower.status = PathFollower::kNeedsReplan;
      atomic_add(replan_count, 1);
    }
    const float fraction = last && follower.kind == PathFollower::kStayThere ? minimum(distance / kBraking, 1.F) : 1;
    follower.steering = follower.status == PathFollower::kWalking ? unit(target - p) * fraction : Vec{};
  }
};

}  // namespace crowdsim
