#include "sim/behaviour/grouping.h"

#include <algorithm>

#include "sim/behaviour/distribution.h"

namespace crowdsim {
namespace {

/// Returns a point's index along a Hilbert curve through cells of 0.5 m.
uint32_t hilbert_index(Point p) {
  uint32_t x = static_cast<uint32_t>(p.x) >> 15;
  uint32_t y = static_cast<uint32_t>(p.y) >> 15;
  uint32_t index = 0;
  for (uint32_t half = 1U << 15; half > 0; half /= 2) {
    const bool right = (x & half) != 0;
    const bool up = (y & half) != 0;
    index = 4 * index + (right ? (up ? 2 : 3) : (up ? 1 : 0));
    if (up) continue;
    std::swap(x, y);
    if (right) std::tie(x, y) = std::pair{~x, ~y};
  }
  return index;
}

}  // namespace

std::vector<Group> groups_for(const Distribution& sizes, uint32_t first, uint64_t count, uint64_t seed) {
  Distribution widened = sizes;  // Widening makes the least and the largest size as likely as the others.
  if (sizes.kind == Distribution::Kind::kUniform)
    widened = {sizes.kind, sizes.mean, 0, sizes.min - 0.499, sizes.max + 0.499};
  std::vector<Group> groups;
  while (groups.size() < count) {
    const auto id = static_cast<uint32_t>(first + groups.size());
    const auto wanted = static_cast<uint64_t>(std::max(1L, std::lround(sample(widened, {seed, Purpose::kGroup, id}))));
    const auto size = static_cast<uint32_t>(std::min(wanted, count - groups.size()));
    groups.insert(groups.end(), size, {id, size});
  }
  return groups;
}

void sort_along_curve(std::vector<Point>& spots) {
  std::vector<std::pair<uint32_t, Point>> keyed;
  keyed.reserve(spots.size());
  for (const Point p : spots) keyed.emplace_back(hilbert_index(p), p);
  std::ranges::stable_sort(keyed, {}, &std::pair<uint32_t, Point>::first);
  std::ranges::transform(keyed, spots.begin(), &std::pair<uint32_t, Point>::second);
}

std::vector<Point> spots_for_groups(const std::vector<Point>& spots, const std::vector<Group>& groups, uint64_t seed) {
  // Each group skips a random part of its portion of the spare spots.
  const double spare =
      static_cast<double>(spots.size() - groups.size()) / static_cast<double>(std::max<size_t>(groups.size(), 1));
  std::vector<Point> taken;
  while (taken.size() < groups.size()) {
    const Group group = groups[taken.size()];
    const double ahead =
        static_cast<double>(taken.size()) + Random(seed, Purpose::kSite, group.first).uniform(0, group.size);
    const auto first = spots.begin() + static_cast<ptrdiff_t>(taken.size()) + static_cast<ptrdiff_t>(ahead * spare);
    taken.insert(taken.end(), first, first + group.size);
  }
  return taken;
}

std::vector<double> entry_times(const Crowd& crowd, uint64_t count, uint64_t seed) {
  double whole = 0;
  for (const Inflow& inflow : crowd.inflows) whole += inflow.count;
  Random random(seed, Purpose::kEntry, 0);
  std::vector<double> times;
  double so_far = 0;
  for (const Inflow& inflow : crowd.inflows) {
    so_far += inflow.count;
    const auto people =
        static_cast<size_t>(std::llround(static_cast<double>(count) * (whole > 0 ? so_far / whole : 1))) - times.size();
    for (size_t i = 0; i < people; ++i) {
      const double fraction = crowd.arrivals == Crowd::Arrivals::kEven
                                  ? static_cast<double>(i) / static_cast<double>(people)
                                  : random.uniform();
      times.push_back(std::lerp(inflow.from, inflow.until, fraction));
    }
  }
  std::ranges::sort(times);
  return times;
}

}  // namespace crowdsim
