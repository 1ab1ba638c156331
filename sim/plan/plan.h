#pragma once
#include <optional>

#include "sim/geometry/wall_index.h"
#include "sim/plan/floor_link_index.h"
#include "sim/plan/level_lookup.h"

namespace crowdsim {

/// The walkable area on the lattice, and the way between the lattice and the user's coordinates.
class Plan {
 public:
  /// Each throws InputError.
  explicit Plan(const Scenario& scenario);
  explicit Plan(const Text& wkt);

  /// Of all levels, each on its sheet.
  [[nodiscard]] const Region& walkable() const { return walkable_; }
  /// Its edges, other than the joins.
  [[nodiscard]] const std::vector<Segment>& edges() const { return edges_; }
  [[nodiscard]] const WallIndex& walls() const { return walls_; }
  [[nodiscard]] const FloorLinkIndex& floor_links() const { return floor_links_; }
  /// Every position, and everything within 15 m of one, lies between (0, 0) and this.
  [[nodiscard]] Point extent() const { return levels_.extent; }
  /// The corners of the bounding box, in the user's coordinates.
  [[nodiscard]] Position low() const { return to_user(levels_.low); }
  [[nodiscard]] Position high() const { return to_user(levels_.high); }

  /// The floors, then the stairs.
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_.all; }
  [[nodiscard]] uint32_t floors() const { return levels_.floors; }
  [[nodiscard]] const FloorAtlas& atlas() const { return levels_.atlas; }
  template <class Memory = InPlace>
  [[nodiscard]] LevelLookup level_lookup(Memory&& memory = {}) const {
    return {atlas(), memory(level_boxes_), memory(sheet_starts_), static_cast<uint32_t>(level_boxes_.size())};
  }
  /// The first for an empty name. Throws InputError for an unknown one.
  [[nodiscard]] uint32_t level_named(const Text& name) const;
  /// That on whose sheet `p` lies; of several stairs, the nearest.
  [[nodiscard]] uint32_t level_at(Point p) const { return level_lookup().box_at(p).level; }
  /// On a stair, the floor at its nearer end.
  [[nodiscard]] uint32_t floor_at(Point p) const { return level_lookup().footing_at(p).floor; }
  /// In the user's coordinates: a floor with the stairs that touch it, or else all levels on top of each other.
  [[nodiscard]] Shape shape(std::optional<uint32_t> floor = {}) const;
  [[nodiscard]] std::string wkt(std::optional<uint32_t> floor = {}) const { return shape(floor).wkt(4); }

  /// Nothing for a position that is far outside the bounding box.
  [[nodiscard]] std::optional<Point> to_fixed(Position p, uint32_t level = 0) const;
  [[nodiscard]] Position to_user(Point p) const;
  /// A shape of the first sheet in the user's coordinates.
  [[nodiscard]] Shape from_fixed(const Shape& shape) const;
  /// "(x, y)" in the user's coordinates, and the level if there are several, for messages.
  [[nodiscard]] std::string describe(Point p) const;

  /// The walkable part of an area. Throws InputError, naming `what`, if there is none.
  [[nodiscard]] Region clip(const Text& wkt, const Text& level, const std::string& what) const;
  /// The same for a goal. One that is too thin for a centre to get into is widened until a body of `radius` can.
  [[nodiscard]] Region clip_goal(const Text& wkt, const Text& level, const std::string& what, double radius) const;

 private:
  [[nodiscard]] Shape walkable_part(const Text& wkt, const Level& level, const std::string& what) const;

  Levels levels_;
  Region walkable_;
  FloorLinkIndex floor_links_;
  std::vector<Segment> edges_;
  WallIndex walls_;
  std::vector<LevelBox> level_boxes_;
  std::vector<uint32_t> sheet_starts_;
};

}  // namespace crowdsim
