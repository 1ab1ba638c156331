#pragma once
#include "sim/measure/measure.h"
#include "sim/plan/plan.h"

namespace crowdsim {

/// This holds a scenario's measurement lines, areas and density map in fixed-point units. It owns the constant arrays
/// behind a MeasureView.
struct MeasureSetup {
  MeasureSetup() = default;
  /// Throws InputError if a line or an area is faulty, or if the measurements would not fit the memory.
  MeasureSetup(const Scenario& scenario, const Plan& plan, uint64_t people);

  /// Makes a view, and leaves the pointers to the sums for the back end to set.
  template <class Memory>
  [[nodiscard]] MeasureView view(Memory& memory, PeriodicBoundary boundary, FloorAtlas atlas) const {
    return {boundary,
            atlas,
            memory(lines),
            static_cast<uint32_t>(lines.size()),
            memory(outlines),
            static_cast<uint32_t>(outlines.size()),
            memory(edges),
            tiles.view(memory),
            memory(map_limits),
            tiles.cells(),
            interval};
  }

  /// Resizes `sums` for this set-up and for ids below `people`, and keeps what they hold.
  [[nodiscard]] MeasureSums fitted(MeasureSums sums, size_t people) const;

  uint32_t interval = 0;  ///< An interval lasts this many steps.
  std::vector<std::string> line_names;
  std::vector<Segment> lines;
  std::vector<std::string> area_names;
  std::vector<Region> area_regions;  ///< Each is the walkable part of an area.
  std::vector<Outline> outlines;
  std::vector<Segment> edges;
  Tiles<kMapTileBits> tiles;
  std::vector<float> map_sizes;  ///< Each cell's count is divided by this many m^2. It is 0 off the floor.
  std::vector<uint32_t> map_limits;

 private:
  void build_map(const DensityMap& map, const Plan& plan);
};

}  // namespace crowdsim
