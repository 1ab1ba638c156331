// The step measures line crossings, densities and speeds in areas, and the density map, on both back ends. Every value
// is an integer sum or is written once, so the order of threads does not matter.
#pragma once
#include "crowdsim/measurement.h"
#include "sim/core/atomic.h"
#include "sim/model/person.h"
#include "sim/plan/floor_atlas.h"
#include "sim/plan/periodic_boundary.h"

namespace crowdsim {

inline constexpr int kMapTileBits = 5;

/// This records a person's first crossing of a line.
struct FirstCrossing {
  uint32_t word = 0;  ///< It is 0 until they cross.

  [[nodiscard]] uint32_t step() const { return word >> 1; }
  /// Returns whether they crossed from left to right, for someone who looks along the line.
  [[nodiscard]] bool rightwards() const { return (word & 1) != 0; }
  bool operator==(const FirstCrossing&) const = default;
};

/// This sums the people in an area, and their speeds in kVelocityUnit, over all steps.
struct AreaSum {
  uint64_t people = 0;
  uint64_t speed = 0;

  CROWDSIM_HOST_DEVICE AreaSum operator+(const AreaSum& other) const {
    return {people + other.people, speed + other.speed};
  }
  bool operator==(const AreaSum&) const = default;
};

/// This is one cell of the density map. An interval's count is the number of people in the cell, summed over the
/// interval's steps.
struct MapCell {
  uint64_t total = 0;    ///< This sums the counts of the intervals that have ended.
  uint32_t peak = 0;     ///< This is the largest of those counts.
  uint32_t crowded = 0;  ///< This many of them were above the threshold.
  bool operator==(const MapCell&) const = default;
};

/// This holds the pressures in one cell of the map, in N/m. Each is the highest on any one person.
struct PressureCell {
  uint32_t now = 0;        ///< This is the highest of the interval under way.
  uint32_t peak = 0;       ///< This is the highest of the intervals that have ended.
  uint32_t dangerous = 0;  ///< This many of them reached kDangerousPressure.
  uint32_t first = 0;      ///< The first of those began at this step.
  bool operator==(const PressureCell&) const = default;

  /// Returns the cell as it is once the interval that began at step `start` has ended.
  [[nodiscard]] CROWDSIM_HOST_DEVICE PressureCell closed(uint32_t start) const {
    const bool reached = now >= static_cast<uint32_t>(kDangerousPressure);
    return {0, maximum(peak, now), dangerous + (reached ? 1 : 0), reached && dangerous == 0 ? start : first};
  }
};

/// This holds all that has been measured so far.
struct MeasureSums {
  std::vector<FirstCrossing> crossings;  ///< They are indexed by id, and then by line.
  std::vector<AreaSum> areas;
  std::vector<uint32_t> map_now;  ///< For each cell, this is the count of the interval under way.
  std::vector<MapCell> map;
  std::vector<PressureCell> pressures;
  bool operator==(const MeasureSums&) const = default;
};

/// This holds the lines, areas and map in the form that kernels read, and takes the measurements.
struct MeasureView {
  PeriodicBoundary boundary;
  FloorAtlas atlas;
  const Segment* lines = nullptr;
  uint32_t line_count = 0;
  const Outline* areas = nullptr;
  uint32_t area_count = 0;
  const Segment* edges = nullptr;
  TileView<kMapTileBits> tiles;
  const uint32_t* map_limits = nullptr;  ///< For each cell, this is an interval's count at the threshold density.
  uint32_t map_cells = 0;
  uint32_t interval = 0;  ///< An interval lasts this many steps.
  // These point to a back end's copy of MeasureSums.
  FirstCrossing* crossings = nullptr;
  AreaSum* sums = nullptr;
  uint32_t* map_now = nullptr;
  MapCell* map = nullptr;
  PressureCell* pressures = nullptr;

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool any() const { return line_count + area_count + map_cells > 0; }

  /// Records one person's step for the lines and the density map.
  CROWDSIM_HOST_DEVICE void record(const Body& before, const Body& after, const Mind& mind, uint32_t step) const {
    if (is_gone(before) || is_vacant(after)) return;
    const Point from = position_of(before);
    const Point to = position_of(after);
    // A move across a periodic boundary or a floor link is tested on both sides.
    const bool jumped = length(to - from) > kWallReach;
    Point onward = to;
    Point earlier = from;
    if (jumped) {
      onward = boundary.period == 0 ? atlas.beside(to, from) : Point{to.x + boundary.image(to.x), to.y};
      // The move is extended by a centimetre, or rounding could take it past a line that lies on the link.
      const Vec more = unit(onward - from) * 0.01F;
      earlier = to + (from - onward - more);
      onward = onward + more;
    }
    // A line on a threshold counts those who leave over it.
    if (is_gone(after)) onward = onward + heading_of(after) * 0.1F;
    for (uint32_t line = 0; line < line_count; ++line) {
      int way = crossing_of(lines[line], from, onward);
      if (way == 0 && jumped) way = crossing_of(lines[line], earlier, to);
      if (way == 0) continue;
      FirstCrossing& first = crossings[size_t{mind.id} * line_count + line];
      if (first.word == 0) first.word = step << 1 | (way > 0 ? 1 : 0);
    }
    if (map_cells == 0 || is_gone(after)) return;
    const uint32_t cell = tiles.cell_at(to);
    if (cell == kNone) return;
    atomic_add(map_now + cell, 1);
    if (mind.intent.pressure != 0)
      atomic_max(&pressures[cell].now, static_cast<uint32_t>(pressure_of(to_float(mind.intent.pressure))));
  }

  /// Returns what one person adds to an area's sum.
  [[nodiscard]] CROWDSIM_HOST_DEVICE AreaSum area_sum_of(uint32_t area, const Body& body) const {
    if (is_gone(body) || !areas[area].holds(edges, position_of(body))) return {};
    return {1, static_cast<uint64_t>(rounded_product(length(unpack_pair(body.velocity)), 1.F))};
  }

  /// Closes a cell's interval. Call it for each cell after a step whose number is a multiple of `interval`. Repeating
  /// it changes nothing.
  CROWDSIM_HOST_DEVICE void end_interval(uint32_t cell, uint32_t step) const {
    const uint32_t count = map_now[cell];
    if (count == 0) return;
    const MapCell old = map[cell];
    map[cell] = {old.total + count, maximum(old.peak, count), old.crowded + (count > map_limits[cell] ? 1 : 0)};
    map_now[cell] = 0;
    if (pressures[cell].now != 0) pressures[cell] = pressures[cell].closed(step - interval);
  }
};

}  // namespace crowdsim
