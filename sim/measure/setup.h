#pragma once
#include "sim/measure/measure.h"
#include "sim/plan/plan.h"

namespace crowdsim {

/// A scenario's lines, areas and map. Owns the arrays behind a GaugeView.
struct Instruments {
  Instruments() = default;
  /// Throws InputError.
  Instruments(const Scenario& scenario, const Plan& plan, uint64_t people);

  /// The pointers to the readings are left for the back end to fill.
  template <class Place>
  [[nodiscard]] GaugeView view(Place& place, Seam seam, Sheets sheets) const {
    return {seam,
            sheets,
            place(lines),
            static_cast<uint32_t>(lines.size()),
            place(outlines),
            static_cast<uint32_t>(outlines.size()),
            place(edges),
            tiles.view(place),
            place(map_limits),
            tiles.cells(),
            interval};
  }

  /// Gives `readings` room for ids up to `people`, and keeps what they hold.
  [[nodiscard]] Readings fitted(Readings readings, size_t people) const;

  uint32_t interval = 0;  ///< Steps.
  std::vector<std::string> line_names;
  std::vector<Segment> lines;
  std::vector<std::string> area_names;
  std::vector<double> area_sizes;  ///< m^2 of floor.
  std::vector<Outline> outlines;
  std::vector<Segment> edges;
  Tiles<kMapTileBits> tiles;
  std::vector<float> map_sizes;  ///< Per cell: the m^2 by which its count is divided; 0 off the floor.
  std::vector<uint32_t> map_limits;

 private:
  void lay_map(const DensityMap& map, const Plan& plan);
};

}  // namespace crowdsim
