#include "tools/report/trajectory_density.h"

#include <algorithm>
#include <map>

#include "tools/report/maps.h"

namespace crowdsim::report {

std::vector<DensityCell> density_of(const TrajectoryReader& trajectory, const Layout& layout, const DensityMap& map,
                                    std::vector<DensityCell> cells) {
  if (cells.empty()) return cells;
  const Position corner = corner_of(cells.front(), map.cell);
  // A trajectory names no stair, only the floor at its nearer end. Floors come first, and so keep the cells that they
  // share.
  std::map<CellKey, size_t> indices;
  for (size_t i = 0; i < cells.size(); ++i) {
    for (const uint32_t floor : layout.plan.levels[cells[i].level].floors)
      indices.try_emplace(key_of(floor, cells[i].centre, corner, map.cell), i);
  }
  const int64_t per_interval = std::max<int64_t>(std::llround(layout.interval * trajectory.frames_per_second()), 1);
  for (int64_t first = 0; first < trajectory.frames(); first += per_interval) {
    const int64_t frames = std::min(per_interval, trajectory.frames() - first);
    std::map<size_t, double> counts;
    for (int64_t frame = first; frame < first + frames; ++frame) {
      for (const TrajectoryReader::Row& row : trajectory.frame(frame)) {
        const auto found = indices.find(key_of(row.floor, row.position, corner, map.cell));
        if (found != indices.end()) ++counts[found->second];
      }
    }
    for (const auto& [index, count] : counts) {
      DensityCell& cell = cells[index];
      const double density = count / static_cast<double>(per_interval) / cell.area;
      cell.mean_density += count / static_cast<double>(trajectory.frames()) / cell.area;
      cell.peak_density = std::max({cell.peak_density, density, cell.mean_density});
      if (density > map.threshold) cell.seconds_crowded += static_cast<double>(frames) / trajectory.frames_per_second();
    }
  }
  return cells;
}

}  // namespace crowdsim::report
