#include "sim/geometry/region.h"

#include <algorithm>

namespace crowdsim {
namespace {
constexpr int kBandBits = kFractionBits + 1;
}

std::vector<Segment> Region::edges() const {
  std::vector<Segment> all;
  for (const auto& ring : rings) {
    for (size_t i = 0; i < ring.size(); ++i) all.push_back({ring[i], ring[(i + 1) % ring.size()]});
  }
  return all;
}

Outline Region::outline(std::vector<Segment>& all_edges) const {
  const std::vector<Segment> own = edges();
  all_edges.insert(all_edges.end(), own.begin(), own.end());
  return {low, high, static_cast<uint32_t>(all_edges.size() - own.size()), static_cast<uint32_t>(own.size())};
}

void Region::scan(double first, double pitch, const std::function<void(int64_t, double, double)>& visit) const {
  // Every vertex is rounded by the same rule, so that the two edges that share it agree on its side of each line.
  const auto row_above = [&](int32_t y) { return static_cast<int64_t>(std::ceil((y - first) / pitch)); };
  const int64_t lowest = row_above(low.y);
  std::vector<std::vector<double>> crossings(static_cast<size_t>(row_above(high.y) - lowest));
  for (auto [a, b] : edges()) {
    if (a.y > b.y) std::swap(a, b);
    for (int64_t row = row_above(a.y), end = row_above(b.y); row < end; ++row) {
      const double y = first + static_cast<double>(row) * pitch;
      crossings[static_cast<size_t>(row - lowest)].push_back(a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y));
    }
  }
  int64_t row = lowest;
  for (auto& xs : crossings) {
    std::ranges::sort(xs);
    for (size_t i = 0; i + 1 < xs.size(); i += 2) visit(row, xs[i], xs[i + 1]);
    ++row;
  }
}

RegionIndex::RegionIndex(const Region& region)
    : bottom_(region.low.y), bands_(static_cast<size_t>((region.high.y - bottom_) >> kBandBits) + 1) {
  for (const Segment& edge : region.edges()) {
    const auto [from, to] = std::minmax(edge.a.y, edge.b.y);
    for (int32_t band = (from - bottom_) >> kBandBits; band <= (to - bottom_) >> kBandBits; ++band)
      bands_[static_cast<size_t>(band)].edges.push_back(edge);
  }
  for (size_t i = 0; i < bands_.size(); ++i) gather(bands_[i], bottom_ + static_cast<int32_t>(i << kBandBits));
}

/// Groups the edges of a band into clusters. `y` is any height within the band.
void RegionIndex::gather(Band& band, int32_t y) {
  const auto left_end = [](const Segment& edge) { return std::min(edge.a.x, edge.b.x); };
  std::ranges::sort(band.edges, {}, left_end);
  bool inside = false;
  for (uint32_t i = 0; i < band.edges.size(); ++i) {
    const Segment& edge = band.edges[i];
    if (i == 0 || left_end(edge) > band.clusters.back().right) band.clusters.push_back({edge.a.x, i, 0, false});
    inside = inside != ((edge.a.y > y) != (edge.b.y > y));
    Cluster& last = band.clusters.back();
    last = {std::max({last.right, edge.a.x, edge.b.x}), last.first, last.count + 1, inside};
  }
}

bool RegionIndex::contains(Point p) const {
  if (p.y < bottom_) return false;
  const auto row = static_cast<size_t>((p.y - bottom_) >> kBandBits);
  if (row >= bands_.size()) return false;
  const Band& band = bands_[row];
  const auto next = std::ranges::lower_bound(band.clusters, p.x, {}, &Cluster::right);
  return next != band.clusters.end() && encloses(&band.edges[next->first], next->count, p) != next->inside_beyond;
}

}  // namespace crowdsim
