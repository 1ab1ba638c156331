#include "sim/import/map_roles.h"

#include <fmt/format.h>

#include <utility>

#include "sim/core/text.h"

namespace crowdsim {
namespace {

Shape shape_of(const Figure& area) {
  size_t repairs = 0;
  return Shape::mended(area.paths, repairs);
}

void add_walls_round(const Figure& room, Roles& roles) {
  for (const Path& ring : room.paths) roles["walls"].push_back({Figure::Kind::kOutline, {ring}});
}

void settle_rooms(Roles& roles, std::vector<std::string>& notes) {
  const std::vector<Figure> rooms = std::exchange(roles["rooms"], {});
  std::ranges::copy(rooms, std::back_inserter(roles["walkable"]));
  if (rooms.empty()) return;
  if (!roles["walls"].empty() || !roles["walled"].empty())
    return notes.push_back(
        fmt::format("guessed no walls round {} but those that are drawn", count_of(rooms.size(), "room")));
  if (roles["doors"].empty()) {
    if (roles["walkable"].size() > 1)
      notes.push_back(
          fmt::format("ignored the walls of {}, since the file has no doors", count_of(rooms.size(), "room")));
    return;
  }
  for (const Figure& room : rooms) add_walls_round(room, roles);
  notes.push_back(
      fmt::format("guessed walls round {}, with the doors as their openings", count_of(rooms.size(), "room")));
}

/// An area that has room for someone is a room with walls round it. Any other is the footprint of a wall.
void settle_walled(Roles& roles) {
  const bool has_floor = !roles["walkable"].empty();
  for (const Figure& area : std::exchange(roles["walled"], {})) {
    if (has_room(shape_of(area))) {
      add_walls_round(area, roles);
      if (has_floor) roles["walkable"].push_back(area);
    } else {
      roles["walls"].push_back(area);
    }
  }
}

/// A building is an obstacle, unless its inside is mapped.
void settle_buildings(Roles& roles, std::vector<std::string>& notes) {
  std::vector<Shape> interiors;
  for (const Figure& area : roles["walkable"]) {
    if (area.subject == Figure::Subject::kIndoors && area.kind == Figure::Kind::kArea)
      interiors.push_back(shape_of(area));
  }
  const BoxIndex index(boxes_of(interiors));
  size_t entered = 0;
  for (const Figure& building : std::exchange(roles["buildings"], {})) {
    const Shape outline = shape_of(building);
    const bool has_interior = std::ranges::any_of(index.meeting(box_of(outline)), [&](size_t i) {
      return outline.intersection(interiors[i]).area() > 0.25 * std::min(outline.area(), interiors[i].area());
    });
    roles[has_interior ? "walkable" : "obstacles"].push_back(building);
    entered += has_interior ? 1 : 0;
  }
  if (entered > 0) {
    notes.push_back(
        fmt::format("guessed floor, with no outer wall, for {} whose inside is mapped", count_of(entered, "building")));
  }
}

}  // namespace

void settle_map_areas(Roles& roles, std::vector<std::string>& notes) {
  settle_rooms(roles, notes);
  settle_walled(roles);
  settle_buildings(roles, notes);
}

}  // namespace crowdsim
