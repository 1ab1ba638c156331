#pragma once
#include <queue>
#include <unordered_map>

#include "sim/nav/cost_map.h"

namespace crowdsim {

/// How far one hazard has spread, by fast marching over the route cells. It only ever touches the cells at its edge,
/// so the host does this for both back ends.
class HazardFront {
 public:
  /// Any terrain will do: only its lines of sight are read. Both must outlive it.
  HazardFront(const Raster& raster, const CostMap& cost_map, const std::vector<uint32_t>& seeds, double reach);

  /// Lets it come `distance` metres from its start, and notes `tick` in the cells that this adds. What a shut door has
  /// held back goes on from there if `doors_changed`.
  void advance(double distance, uint32_t tick, const WallView& walls, bool doors_changed);

  /// Per cell; kNone where it has not come.
  [[nodiscard]] const std::vector<uint32_t>& onsets() const { return onsets_; }
  /// In the order of their onsets.
  [[nodiscard]] const std::vector<uint32_t>& cells() const { return cells_; }

 private:
  /// A cell, when it would be reached and how far the hazard would have travelled by then, both in metres.
  struct Offer {
    float when;
    uint32_t cell;
    float way;
    auto operator<=>(const Offer&) const = default;
  };

  void offer_neighbours(uint32_t cell, const WallView& walls, float not_before);
  [[nodiscard]] bool passes(uint32_t cell, unsigned axis, const WallView& walls) const;

  const Raster& raster_;
  const CostMap& cost_map_;
  float reach_;
  float distance_ = 0;
  std::vector<uint32_t> onsets_;
  std::vector<uint32_t> cells_;
  std::vector<float> times_;
  std::vector<float> delays_;  ///< Per cell: the part of its time that was spent at shut doors.
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
  std::vector<uint32_t> held_;                    ///< Cells that have a shut door beside them.
  std::unordered_map<uint32_t, uint32_t> reals_;  ///< By ghost.
};

}  // namespace crowdsim
