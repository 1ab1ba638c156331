// People near a periodic boundary or a floor link also have neighbours on its other side.
#pragma once
#include "sim/model/neighbour_grid.h"
#include "sim/step/sense.h"

namespace crowdsim {

/// This is a person's image across a periodic boundary or a floor link: the position from which to look for the
/// neighbours on the other side.
struct ImagePosition {
  Point at;
  const FloorLink* link;  ///< It is null for a periodic boundary.

  /// Returns whether `other`, who is near `at`, is a neighbour of the person at `p`.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool shows(Point p, const Body& other) const {
    return link == nullptr || link->passed(p, link->brought_over(other));
  }
};

/// Calls visit(image) for each image of `p` that has neighbours within `range`, and for `p` itself if `own` is set.
template <class Visit>
CROWDSIM_HOST_DEVICE void for_each_image(const PeriodicBoundary& boundary, FloorLinkList floor_links, Point p,
                                         float range, bool own, const Visit& visit) {
  // There is one loop, so that `visit` is inlined once. A plan has either a periodic boundary or floor links.
  const int32_t across = boundary.image(p.x);
  const auto count = static_cast<int32_t>(across != 0 ? 1 : floor_links.last - floor_links.first);
  for (int32_t i = own ? -1 : 0; i < count; ++i) {
    const FloorLink* link = i < 0 || across != 0 ? nullptr : floor_links.first + i;
    if (link == nullptr || link->within(range, p))
      visit(ImagePosition{shifted(p, link == nullptr ? Point{i < 0 ? 0 : across, 0} : link->shift), link});
  }
}

/// Calls visit(offset, body) for everyone within `range` of `p` on the other side.
template <class Visit>
CROWDSIM_HOST_DEVICE void for_each_across(const StepView& view, const SortedCrowd& crowd, FloorLinkList floor_links,
                                          Point p, float range, const Visit& visit) {
  for_each_image(view.boundary, floor_links, p, range, false,
                 [&](const ImagePosition& image) __attribute__((always_inline)) {
                   crowd.for_each_near(image.at, range, [&](int32_t slot) __attribute__((always_inline)) {
                     const Body other = crowd.bodies[slot];
                     const Offset<float> to = offset_to(other, image.at.x, image.at.y);
                     if (to.square < square_of(range) && image.shows(p, other)) visit(to, other);
                   });
                 });
}

}  // namespace crowdsim
