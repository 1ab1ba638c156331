#pragma once
#include "sim/measure/measure.h"
#include "sim/plan/plan.h"

namespace crowdsim {

/// A scenario's lines, areas and map. Owns the arrays behind a MeasureView.
struct MeasureSetup {
  MeasureSetup() = default;
  /// Throws InputError.
  MeasureSetup(const Scenario& scenario, const Plan& plan, uint64_t people);

  /// The pointers to the readings are left for the back end to fill.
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

  /// Gives `measure_sums` room for ids up to `people`, and keeps what they hold.
  [[nodiscard]] MeasureSums fitted(MeasureSums measure_sums, size_t people) const;

  uint32_t interval = 0;  ///< Steps.
  std::vector<std::string> line_names;
  std::vector<Segment> lines;
  std::vector<std::string> area_names;
  std::vector<Region> area_regions;
  std::vector<Outline> outlines;
  std::vector<Segment> edges;
  Tiles<kMapTileBits> tiles;
  std::vector<float> map_sizes;  ///< Per cell: the m^2 by which its count is divided; 0 off the floor.
  std::vector<uint32_t> map_limits;

 private:
  void lay_map(const DensityMap& map, const Plan& plan);
};

}  // namespace crowdsim
