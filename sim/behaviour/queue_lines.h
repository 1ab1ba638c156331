// A queue grows beyond its drawn line. It goes straight on, and folds back on itself where that would block a way.
#pragma once
#include "sim/plan/plan.h"

namespace crowdsim {

/// A line has at most this many spots. Those who find it full wait loosely round its end.
inline constexpr size_t kLongestQueue = 2000;

/// A line does not grow into such a disc.
struct KeepClear {
  Point centre;
  float radius;
};

struct QueueLine {
  std::vector<Point> spots;  ///< They run from the head on.
  Point server;
  float spacing;
};

/// Returns the lines, grown to `length` spots as far as there is room. Each new spot is in sight of the one before, and
/// keeps out of narrow passages and away from jambs.
std::vector<std::vector<Point>> grown_lines(const Plan& plan, const std::vector<QueueLine>& drawn,
                                            const std::vector<KeepClear>& keep_clear, size_t length);

}  // namespace crowdsim
