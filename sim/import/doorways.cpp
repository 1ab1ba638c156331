#include "sim/import/doorways.h"

#include <fmt/format.h>

#include "sim/core/text.h"
#include "sim/import/outline.h"

namespace crowdsim {
namespace {

constexpr double kThickestWall = 0.6;

/// Returns the walls with the space between the two lines of each wall filled.
std::vector<Shape> solidified(const Shape& walls) {
  const Shape outline = filled_union({walls});
  std::vector<Shape> blocks = walls.split();
  std::vector<Shape> rooms = parts_outside(outline, blocks);
  if (std::erase_if(rooms, [](const Shape& space) { return !has_room(space); }) == 0) return blocks;
  return parts_outside(outline, rooms);
}

/// Returns what a door from a to b takes out of the walls that it lies on.
Shape cut_along(Position a, Position b, const IndexedShape& all_walls, double width) {
  constexpr double kStep = 0.02;
  const double length = length_between(a, b);
  if (length < 2 * width + 0.1) return {};
  const auto at = [&](double along, double aside) {
    return Position{a.x + ((b.x - a.x) * along - (b.y - a.y) * aside) / length,
                    a.y + ((b.y - a.y) * along + (b.x - a.x) * aside) / length};
  };
  const Shape walls = all_walls.near(box_of(Path{at(length / 2, 0)}).grown(kThickestWall + kStep));
  if (!walls.contains(at(length / 2, 0))) return {};  // The door stands in a gap.
  const auto face = [&](double side) {
    double depth = 0;
    while (depth < kThickestWall && walls.contains(at(length / 2, side * depth))) depth += kStep;
    return side * (std::max(depth, width) + kStep);
  };
  const double right = face(-1);
  const double left = face(1);
  const double end = width / 2 + kHair;  // This spares the walls that the door ends on.
  return Shape::polygon({at(end, right), at(length - end, right), at(length - end, left), at(end, left)});
}

/// A door that is a point lies along the nearest face of a wall. Returns nothing if no wall is near.
Shape cut_at(const Figure& door, const IndexedShape& walls, double width) {
  const Position p = door.paths[0][0];
  double nearest = kThickestWall / 2;
  Position foot;
  std::optional<Position> way;
  for (const Path& ring : walls.near(Box{p, p}.grown(kThickestWall)).rings()) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const Position a = ring[i];
      const Position b = ring[(i + 1) % ring.size()];
      const double length = length_between(a, b);
      if (length < 0.1) continue;
      const Position unit{(b.x - a.x) / length, (b.y - a.y) / length};
      const double along = std::clamp((p.x - a.x) * unit.x + (p.y - a.y) * unit.y, 0.0, length);
      const Position q{a.x + along * unit.x, a.y + along * unit.y};
      if (length_between(p, q) >= nearest) continue;
      nearest = length_between(p, q);
      foot = q;
      way = unit;
    }
  }
  if (!way) return {};
  const double half = (door.width + width) / 2 + kHair;
  for (const double aside : {width / 2, -width / 2}) {
    const Position middle{foot.x - way->y * aside, foot.y + way->x * aside};
    Shape cut = cut_along({middle.x - way->x * half, middle.y - way->y * half},
                          {middle.x + way->x * half, middle.y + way->y * half}, walls, width);
    if (!cut.empty()) return cut;
  }
  return {};
}

}  // namespace

std::vector<Shape> with_doorways(const Shape& walls, const std::vector<Figure>& doors, double width,
                                 std::vector<std::string>& notes) {
  if (walls.empty() || std::ranges::all_of(doors, &Figure::is_symbol)) return walls.split();
  const IndexedShape indexed(solidified(walls));
  std::vector<Shape> cuts;
  size_t repairs = 0;
  size_t astray = 0;
  for (const Figure& door : doors) {
    if (door.is_symbol) continue;
    if (door.kind == Figure::Kind::kPoint) {
      astray += cuts.emplace_back(cut_at(door, indexed, width)).empty() ? 1 : 0;
    } else if (door.kind == Figure::Kind::kLine) {
      cuts.push_back(cut_along(door.paths[0].front(), door.paths[0].back(), indexed, width));
    } else {
      cuts.push_back(Shape::mended(door.paths, repairs).offset(width));
    }
  }
  if (astray > 0) notes.push_back(fmt::format("ignored {} on no wall", count_of(astray, "door point")));
  const BoxIndex index(boxes_of(cuts));
  std::vector<Shape> opened;
  for (const Shape& wall : indexed.parts()) {
    std::vector<Shape> near;
    for (const size_t i : index.meeting(box_of(wall))) near.push_back(cuts[i]);
    std::ranges::copy(wall.difference(Shape::united(near)).split(), std::back_inserter(opened));
  }
  return opened;
}

}  // namespace crowdsim
