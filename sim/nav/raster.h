// The plan as cells: which are walkable, and what its zones make of them.
#pragma once
#include "sim/nav/ghost_cells.h"
#include "sim/nav/route_grid.h"
#include "sim/plan/plan.h"

namespace crowdsim {

/// For messages.
std::string label_of(const Zone& zone);

/// The side in metres of the finest cells that keep so many fields within a fixed budget.
double route_cell_for(const Plan& plan, size_t fields);
inline constexpr double kFinestRouteCell = 0.125;
/// Throws InputError if so many fields would not fit.
void require_memory_for_routes(const Plan& plan, double cell, size_t fields);

class Raster {
 public:
  /// `cell` is a power of two, in metres. `areas` are those of the zones. Throws InputError.
  Raster(const Plan& plan, double cell, const std::vector<Zone>& zones = {}, const std::vector<Region>& areas = {});

  [[nodiscard]] const RouteGrid& grid() const { return grid_; }
  /// In metres.
  [[nodiscard]] float cell_size() const { return cell_size_; }
  [[nodiscard]] Point centre(uint32_t cell) const;
  [[nodiscard]] bool walkable(uint32_t cell) const { return cell != kNone && walkable_[cell]; }

  /// A ghost counts as walkable.
  [[nodiscard]] bool is_ghost(uint32_t cell) const { return !ghosts_.empty() && ghosts_[cell]; }
  [[nodiscard]] const std::vector<GhostLink>& ghost_links() const { return ghost_links_; }
  template <class Memory = InPlace>
  [[nodiscard]] GhostView ghost_view(Memory&& memory = {}) const {
    return ghost_links_.empty()
               ? GhostView{}
               : GhostView{memory(ghost_links_), memory(ghost_starts_), static_cast<uint32_t>(ghost_links_.size())};
  }

  /// The factor on a cell's cost.
  [[nodiscard]] float weight(uint32_t cell) const;
  /// The directions in which nobody may walk in a cell.
  [[nodiscard]] uint32_t banned(uint32_t cell) const { return banned_.empty() || cell == kNone ? 0 : banned_[cell]; }
  /// For RouteView::paces.
  [[nodiscard]] const std::vector<uint16_t>& paces() const { return paces_; }

  /// Calls visit(cell) for each walkable cell whose centre lies in `region`.
  void for_each_cell(const Region& region, const std::function<void(uint32_t)>& visit) const;

 private:
  Tiles<kRouteTileBits> cover(const Plan& plan);
  void add_ghosts(const Plan& plan, const FloorLink& link, Tiles<kRouteTileBits>& tiles);
  /// Returns whether it has any cell.
  bool add_zone(const Zone& zone, const Region& area);

  float cell_size_;
  std::vector<bool> walkable_;
  std::vector<bool> ghosts_;  ///< Empty if there are none.
  std::vector<GhostLink> ghost_links_;
  std::vector<uint32_t> ghost_starts_;
  RouteGrid grid_;
  // Per cell, or empty if no zone needs them.
  std::vector<uint16_t> weights_;
  std::vector<uint16_t> paces_;
  std::vector<uint8_t> banned_;
};

}  // namespace crowdsim
