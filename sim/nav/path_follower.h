// People who follow a path of their own instead of a field. A stage before the walk steers them.
#pragma once
#include "sim/core/atomic.h"
#include "sim/nav/sight.h"

namespace crowdsim {

/// Indexed by id.
struct Errand {
  enum Kind : uint8_t { kNoErrand, kStayThere, kLeaveThere };
  enum Status : uint8_t {
    kWalking,
    kThere,
    kAstray,  ///< Has lost sight of the path, and waits for a new one.
    kNoPath,
  };

  Point destination;
  Point from;         ///< Where the next path is to start.
  Vec pull;           ///< The direction to walk in, times the share of the desired speed.
  uint32_t next = 0;  ///< A range of the waypoints, which ends with the destination.
  uint32_t end = 0;
  uint8_t radius = 0;  ///< Of the body that the path must fit, in kRadiusUnit.
  Kind kind = kNoErrand;
  Status status = kAstray;

  [[nodiscard]] bool needs_path() const { return kind != kNoErrand && status == kAstray; }
};

struct Errands {
  std::vector<Errand> by_id;  ///< Empty if nobody has one.
  std::vector<Point> waypoints;
  std::vector<bool> planned_for{};  ///< Which doors were shut when paths were last sought.
};

/// Waypoints are at most this many metres apart.
inline constexpr float kLongestLeg = 2;

struct ErrandView {
  Errand* errands = nullptr;  ///< Null if nobody has one.
  const Point* waypoints = nullptr;
  uint32_t* astray = nullptr;  ///< How many have gone astray.

  CROWDSIM_SHARED void steer(const WallView& walls, const Body& body, const Mind& mind) const {
    constexpr float kLookAhead = 4;
    constexpr float kPassed = 0.5F;
    constexpr float kArrived = 0.3F;
    constexpr float kBraking = 1.5F;
    Errand& errand = errands[mind.id];
    if (is_gone(body) || errand.kind == Errand::kNoErrand) return;
    const Point p = position_of(body);
    errand.from = p;
    if (errand.status >= Errand::kAstray) return;

    // Corners are cut where the whole body has room, so people walk at any angle.
    if (errand.next + 1 < errand.end) {
      const Point later = waypoints[errand.next + 1];
      const Vec side = left_of(unit(later - p)) * radius_of(body);
      const auto clear = [&](float way) { return clear_of_walls(walls, {p + side * way, later + side * way}); };
      const bool passed = length(waypoints[errand.next] - p) < kPassed;
      if ((passed || (length(later - p) < kLookAhead && clear(1) && clear(-1))) && clear(0)) ++errand.next;
    }
    const Point target = waypoints[errand.next];
    const float distance = length(target - p);
    const bool last = errand.next + 1 == errand.end;
    errand.status = last && distance < kArrived ? Errand::kThere : Errand::kWalking;
    if (!clear_of_walls(walls, {p, target}) ||
        (!last && distance < 0.05F && !clear_of_walls(walls, {p, waypoints[errand.next + 1]}))) {
      errand.status = Errand::kAstray;
      atomic_add(astray, 1);
    }
    const float share = last && errand.kind == Errand::kStayThere ? lesser(distance / kBraking, 1.F) : 1;
    errand.pull = errand.status == Errand::kWalking ? unit(target - p) * share : Vec{};
  }
};

}  // namespace crowdsim
