#include "engine/runtime/jams.h"

#include <algorithm>

namespace crowdsim::engine {
namespace {

/// A cell is marked as jammed, or as stalled, after this many seconds.
constexpr float kJamAfter = 2;
constexpr float kStallAfter = 10;
constexpr uint32_t kStillBelow = 3;  // People stand still below this mean speed, in cm/s.
constexpr size_t kMostJams = 8;

/// Returns the connected component of `first` by flood fill over eight neighbours, and clears it in `marked`.
std::vector<size_t> take_cluster(size_t first, size_t columns, std::vector<bool>& marked) {
  std::vector<size_t> cluster{first};
  marked[first] = false;
  for (size_t next = 0; next < cluster.size(); ++next) {
    for (size_t i = 0; i < 9; ++i) {
      const size_t cell = cluster[next] - columns - 1 + i / 3 * columns + i % 3;
      if (cell >= marked.size() || !marked[cell]) continue;
      marked[cell] = false;
      cluster.push_back(cell);
    }
  }
  return cluster;
}

}  // namespace

void JamDetector::sample(const render::Grid& grid, const std::vector<render::DensityPass::SlowPeople>& slow,
                         float seconds) {
  const float least = std::max(5.F, 0.3F * grid.cell_size() * grid.cell_size());
  jammed_for_.resize(slow.size());
  still_for_.resize(slow.size());
  std::vector<bool> marked(slow.size());
  for (size_t i = 0; i < slow.size(); ++i) {
    jammed_for_[i] = static_cast<float>(slow[i].people) >= least ? jammed_for_[i] + seconds : 0;
    still_for_[i] = slow[i].speeds < kStillBelow * slow[i].people ? still_for_[i] + seconds : 0;
    marked[i] = jammed_for_[i] >= kJamAfter || still_for_[i] >= kStallAfter;
  }
  jams_.clear();
  for (size_t first = 0; first < slow.size(); ++first) {
    if (!marked[first]) continue;
    const std::vector<size_t> cluster = take_cluster(first, grid.size.x, marked);
    glm::dvec2 sum{0};
    uint32_t people = 0;
    uint32_t still = 0;
    for (const size_t cell : cluster) {
      sum += render::in_metres(grid.centre(cell)) * static_cast<double>(slow[cell].people);
      people += slow[cell].people;
      still += still_for_[cell] >= kStallAfter ? slow[cell].people : 0;
    }
    jams_.push_back({render::in_fixed(sum / static_cast<double>(people)),
                     grid.cell_size() * (0.5F + 0.6F * std::sqrt(static_cast<float>(cluster.size()))), people,
                     10 * still > 9 * people});
  }
  std::ranges::stable_sort(jams_, std::greater{}, &Jam::people);
  jams_.resize(std::min(jams_.size(), kMostJams));
}

}  // namespace crowdsim::engine
