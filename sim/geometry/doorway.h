// A doorway is the opening by which people walk out of an exit. The plan has a wall there, which is open only to those
// who head for that exit.
#pragma once
#include "sim/geometry/segment.h"

namespace crowdsim {

/// This gives a doorway's threshold. Seen by someone who walks out, it runs from `right` to the left.
struct Doorway {
  /// Its jambs are this many metres long, about as in the laboratories' openings.
  static constexpr float kJambLength = 0.9F;
  /// A centre has crossed the threshold at this depth, which keeps everyone in the plan clear of the wall.
  static constexpr float kCrossed = -0.01F;

  Point right;
  Vec out;
  float width = 0;
  /// Routes end in a strip of this depth before the threshold. It is 0 if they end beyond it.
  float approach = 0;
  /// That strip keeps this far from each jamb. With coarse route cells it is negative.
  float margin = 0;
  float run_out = 0;  ///< Those who have left walk on for this many metres.

  /// Returns how far `p` is beyond the threshold, as x, and to the left of its right end, as y.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Vec local(Point p) const {
    return {dot(p - right, out), dot(p - right, left_of(out))};
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE Vec turned_to_plan(Vec v) const { return out * v.x + left_of(out) * v.y; }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool spans(Vec at) const { return at.y >= 0 && at.y <= width; }
  /// Returns whether a local position is before the threshold, and within `slack` of the strip or the jambs.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool is_approached_from(Vec at, float slack) const {
    return at.x < kCrossed && at.x > -approach - slack &&
           absolute(at.y - width / 2) < width / 2 - minimum(margin, 0.F) + slack;
  }
  /// Returns whether the doorway opens a wall whose nearest point lies at `-away` from `p`. It opens all that is beyond
  /// the threshold, except for the walls that go on from its jambs.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool opens(const Segment& wall, Point p, Vec away) const {
    const Vec foot = local(p) - Vec{dot(away, out), dot(away, left_of(out))};
    const Vec along = wall.b - wall.a;
    constexpr float kAtJamb = 0.1F;
    return spans(foot) && foot.x > kCrossed / 2 &&
           (absolute(dot(along, out)) < absolute(dot(along, left_of(out))) ||
            absolute(foot.y - width / 2) < width / 2 - kAtJamb);
  }
};

}  // namespace crowdsim
