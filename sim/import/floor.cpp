#include "sim/import/floor.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/text.h"
#include "sim/import/loops.h"

namespace crowdsim {
namespace {

using Kind = Figure::Kind;

constexpr double kLineWidth = 0.02;
/// Curves come as many short lines, and each costs time in every step.
constexpr double kTolerance = 0.002;
/// Lines that miss each other by less than this were meant to meet.
constexpr double kSlip = 0.25;
constexpr double kNoise = 1e-5;
/// Rounding leaves slivers of floor along the outside of a wall. They are thinner than this.
constexpr double kHair = 0.001;
constexpr std::array kGaps{1.0, 1.5, 2.5, 4.0};

double distance(Position a, Position b) { return std::hypot(a.x - b.x, a.y - b.y); }

Shape stroke_of(const Figure& figure, double width) {
  Path path = figure.paths[0];
  if (figure.kind == Kind::kOutline) path.push_back(path[0]);
  return Shape::stroke(path, std::max(width, figure.width));
}

/// Closes polylines whose ends nearly meet.
void tidy(std::vector<Figure>& figures, double gap, size_t& closed) {
  for (Figure& figure : figures) {
    Path& path = figure.paths[0];
    Box box;
    box.add(figure);
    if (figure.kind == Kind::kLine && path.size() > 3 &&
        distance(path[0], path.back()) < std::min(gap, box.size() / 4)) {
      figure.kind = Kind::kOutline;
      ++closed;
    }
    if (figure.kind == Kind::kOutline && path.size() > 16) path = simplified(path, kTolerance);
  }
}

/// Returns the walls with the space between the two lines of each wall filled.
Shape solidified(const Shape& walls) {
  std::vector<Shape> parts = walls.filled().difference(walls).split();
  std::erase_if(parts, [](const Shape& part) { return has_room(part); });
  parts.push_back(walls);
  return Shape::united(parts);
}

/// Returns what a door takes out of the walls that it lies on.
Shape cut_for(const Figure& door, const Shape& walls, double width) {
  constexpr double kThickestWall = 0.6;
  size_t repairs = 0;
  if (door.kind != Kind::kLine) return area_of(door, width, repairs).offset(width);
  const Position a = door.paths[0].front();
  const Position b = door.paths[0].back();
  const double length = distance(a, b);
  if (length < 2 * width + 0.1) return {};
  const auto at = [&](double along, double aside) {
    return Position{a.x + ((b.x - a.x) * along - (b.y - a.y) * aside) / length,
                    a.y + ((b.y - a.y) * along + (b.x - a.x) * aside) / length};
  };
  if (!walls.contains(at(length / 2, 0))) return {};  // The door stands in a gap.
  const auto face = [&](double side) {
    constexpr double kStep = 0.02;
    double depth = 0;
    while (depth < kThickestWall && walls.contains(at(length / 2, side * depth))) depth += kStep;
    return side * (std::max(depth, width) + kStep);
  };
  const double right = face(-1);
  const double left = face(1);
  const double end = width / 2 + kHair;  // This spares the walls that the door ends on.
  return Shape::polygon({at(end, right), at(length - end, right), at(length - end, left), at(end, left)});
}

/// Adds loops to the floor. A loop that lies inside the floor or inside a larger loop is a hole.
Shape with_loops(const Shape& floor, const std::vector<Shape>& loops) {
  if (loops.empty()) return floor;
  const Shape all = Shape::united({floor, Shape::united(loops)});
  const Shape rim = all.difference(all.offset(-kHair));
  std::vector<Shape> holes = loops;
  std::erase_if(holes, [&](const Shape& loop) { return loop.touches(rim); });
  return all.difference(Shape::united(holes));
}

/// Bridges gaps by morphological closing. Sharp corners keep a doorway flush with its wall.
Shape closing(const Shape& solid, double gap) {
  return Shape::united({solid, solid.offset(gap / 2).filled().snapped(kNoise).offset(-gap / 2).snapped(kNoise)})
      .filled();
}

/// Adds the rooms that lie behind a gap of that width, but not the recesses that are as narrow as it themselves.
bool add_rooms_behind(double gap, Shape& outline) {
  const Shape closed = closing(outline, gap);
  std::vector<Shape> recesses = closed.difference(outline.offset(kHair)).split();
  const auto is_room = [&](const Shape& part) { return part.area() > gap * gap && has_room(part, 1.1 * gap); };
  if (std::erase_if(recesses, is_room) == 0) return false;
  outline = closed.difference(Shape::united(recesses)).filled();
  return true;
}

/// Returns all that `barrier` surrounds once its gaps are closed, the barrier included.
Shape enclosed_by(const Shape& barrier, std::optional<double> gap, std::vector<std::string>& notes) {
  if (gap) return *gap > 0 ? closing(barrier.filled(), *gap) : barrier.filled();
  Shape outline = barrier.filled();
  double widest = 0;
  for (const double width : kGaps) widest = add_rooms_behind(width, outline) ? width : widest;
  outline = closing(outline, kSlip);
  Shape hull = barrier.hull();
  const auto holds_floor = [&] { return outline.grown(-0.3).area() > 0.02 * hull.area(); };
  if (!holds_floor()) {  // It may be a corridor that is open at its ends.
    widest = kGaps.back();
    outline = closing(outline, widest);
  }
  if (!holds_floor()) {
    notes.push_back(fmt::format(
        "guessed that the floor is all that lies between the lines, which leave gaps of over {} m", widest));
    return hull;
  }
  if (widest > 0) notes.push_back(fmt::format("guessed the outline by bridging gaps of up to {} m", widest));
  return outline;
}

class Finder {
 public:
  Finder(Roles& roles, const PlanOptions& options, std::vector<std::string>& notes)
      : roles_(roles), options_(options), width_(options.wall_thickness.value_or(kLineWidth)), notes_(notes) {}

  FoundFloor run() {
    const size_t closed = tidy_all();
    const Shape walls = walls_of();
    const Shape outline = roles_["walkable"].empty() ? outline_of(walls) : walkable();
    std::vector<Shape> blocked{opened(walls)};
    for (const Figure& figure : roles_["obstacles"]) {
      blocked.push_back(area_of(figure, width_, repairs_));
      if (figure.width > 0) blocked.push_back(stroke_of(figure, width_));
    }
    FoundFloor found{without_scraps(outline.difference(Shape::united(blocked)), notes_)};
    if (roles_["walkable"].empty()) found.openings = openings_in(outline, found.floor);
    if (closed > 0)
      notes_.push_back(fmt::format("repaired {} whose ends did not quite meet", count_of(closed, "outline")));
    if (repairs_ > 0) notes_.push_back(fmt::format("repaired {} with crossing edges", count_of(repairs_, "outline")));
    return found;
  }

 private:
  /// Returns how many outlines it closed.
  size_t tidy_all() {
    size_t closed = 0;
    for (const std::string role : {"walkable", "obstacles", "walls", "doors", "exits", "crowds", "waypoints"}) {
      std::vector<Figure>& figures = roles_[role];
      std::erase_if(figures, [](const Figure& figure) { return figure.kind == Kind::kLabel; });
      const bool are_lines = role == "walls" || role == "doors";
      if (are_lines || role == "walkable" || role == "obstacles") {
        if (const size_t points = std::erase_if(figures, std::not_fn(&Figure::has_extent)))
          notes_.push_back(fmt::format("ignored {} with the role '{}'", count_of(points, "point"), role));
      }
      tidy(figures, are_lines ? 0 : options_.gap.value_or(kSlip), closed);
      const size_t joined = are_lines ? 0 : join_loops(figures);
      if (role == "walkable") floor_loops_ = joined;
      if (joined > 0)
        notes_.push_back(fmt::format("joined loose lines to {} with the role '{}'", count_of(joined, "outline"), role));
    }
    // A leaf and its swing stand in a gap already, and do not lie along the wall.
    std::erase_if(roles_["doors"], [](const Figure& door) { return door.is_symbol; });
    return closed;
  }

  Shape walls_of() {
    std::vector<Shape> parts;
    for (const Figure& figure : roles_["walls"])
      parts.push_back(figure.kind == Kind::kArea ? area_of(figure, width_, repairs_) : stroke_of(figure, width_));
    return Shape::united(parts);
  }

  Shape opened(const Shape& walls) {
    if (roles_["doors"].empty()) return walls;
    const Shape solid = solidified(walls);
    std::vector<Shape> cuts;
    for (const Figure& door : roles_["doors"]) cuts.push_back(cut_for(door, solid, width_));
    return solid.difference(Shape::united(cuts));
  }

  Shape outline_of(const Shape& walls) {
    std::vector<Shape> barrier{walls};
    for (const Figure& door : roles_["doors"]) barrier.push_back(stroke_of(door, width_));
    return enclosed_by(Shape::united(barrier), options_.gap, notes_).offset(-3 * kHair);
  }

  Shape walkable() {
    std::vector<Shape> areas;
    std::vector<Shape> lines;
    std::vector<Shape> loops;
    double sum = 0;
    size_t left = roles_["walkable"].size();
    for (const Figure& figure : roles_["walkable"]) {
      const bool is_loop = left-- <= floor_loops_;
      (is_loop ? loops : figure.kind == Kind::kLine ? lines : areas).push_back(area_of(figure, kLineWidth, repairs_));
      if (!is_loop && figure.kind != Kind::kLine) sum += areas.back().area();
    }
    Shape floor = Shape::united(areas);
    if (sum > 1.001 * floor.area())
      notes_.emplace_back("united walkable outlines that overlap; one that lies inside another is no obstacle");
    floor = with_loops(floor, loops);
    if (lines.empty()) return floor;
    const Shape loose = Shape::united(lines);
    const Shape inside =
        (floor.empty() ? enclosed_by(loose, options_.gap, notes_) : loose.filled()).offset(-kLineWidth / 2);
    notes_.push_back(fmt::format(
        fmt::runtime(inside.area() < 1 ? "ignored {} on the walkable layer" : "repaired the floor's outline from {}"),
        count_of(lines.size(), "loose line")));
    return inside.area() < 1 ? floor : Shape::united({floor, inside});
  }

  /// Where the floor reaches the outline, no wall stands.
  [[nodiscard]] std::vector<Shape> openings_in(const Shape& outline, const Shape& floor) const {
    constexpr double kNarrowest = 0.6;
    const double depth = width_ / 4;
    std::vector<Shape> openings;
    const Shape rim = floor.difference(outline.offset(-1));
    for (const Shape& strip : rim.difference(outline.offset(-depth)).split()) {
      if (strip.area() > kNarrowest * depth)
        openings.push_back(rim.intersection(strip.offset(0.3)).parts_touching(strip));
    }
    return openings;
  }

  Roles& roles_;
  const PlanOptions& options_;
  double width_;
  std::vector<std::string>& notes_;
  size_t repairs_ = 0;
  size_t floor_loops_ = 0;  ///< So many of the last walkable figures were loose lines.
};

}  // namespace

Shape area_of(const Figure& figure, double width, size_t& repairs) {
  if (!figure.has_extent()) return Shape::stroke({figure.paths[0][0], figure.paths[0][0]}, width);
  return figure.kind == Kind::kLine ? stroke_of(figure, width) : Shape::mended(figure.paths, repairs);
}

FoundFloor find_floor(Roles& roles, const PlanOptions& options, std::vector<std::string>& notes) {
  return Finder(roles, options, notes).run();
}

}  // namespace crowdsim
