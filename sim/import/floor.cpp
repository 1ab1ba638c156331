#include "sim/import/floor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/core/text.h"
#include "sim/import/doorways.h"
#include "sim/import/loops.h"
#include "sim/import/openings.h"
#include "sim/import/outline.h"

namespace crowdsim {
namespace {

using Kind = Figure::Kind;

constexpr double kLineWidth = 0.02;
/// Curves come as many short lines, and each costs time in every step.
constexpr double kTolerance = 0.002;

Path traced_path(const Figure& figure) {
  Path path = figure.paths[0];
  if (figure.kind >= Kind::kOutline) path.push_back(path[0]);
  return path;
}

Shape stroke_of(const Figure& figure, double width) {
  return Shape::stroke(traced_path(figure), std::max(width, figure.width));
}

/// Returns the polygons of the union. An obstacle that stands free takes part in no overlay with the walls.
std::vector<Shape> blocks_of(std::vector<Shape> walls, const std::vector<Shape>& obstacles) {
  if (obstacles.empty()) return walls;
  const IndexedShape indexed(walls);
  std::vector<Shape> blocks;
  for (const Shape& obstacle : Shape::united(obstacles).split())
    (indexed.touches(obstacle) ? walls : blocks).push_back(obstacle);
  if (walls.size() > indexed.parts().size()) walls = Shape::united(walls).split();
  blocks.insert(blocks.end(), walls.begin(), walls.end());
  return blocks;
}

/// Closes polylines whose ends nearly meet.
void tidy(std::vector<Figure>& figures, double gap, size_t& closed) {
  for (Figure& figure : figures) {
    Path& path = figure.paths[0];
    if (figure.kind == Kind::kLine && path.size() > 3 &&
        length_between(path[0], path.back()) < std::min(gap, box_of(path).size() / 4)) {
      figure.kind = Kind::kOutline;
      ++closed;
    }
    if (figure.kind == Kind::kOutline && path.size() > 16) path = simplified(path, kTolerance);
  }
}

/// Adds loops to the floor. A loop that lies inside the floor or inside a larger loop is a hole.
Shape with_loops(const Shape& floor, const std::vector<Shape>& loops) {
  if (loops.empty()) return floor;
  const Shape all = Shape::united({floor, Shape::united(loops)});
  const IndexedShape rim(all.difference(all.offset(-kHair)).split());
  std::vector<Shape> holes = loops;
  std::erase_if(holes, [&](const Shape& loop) { return rim.touches(loop); });
  return all.difference(Shape::united(holes));
}

/// Each of several large buildings in one drawing may be a storey.
void note_storeys(const Shape& outline, const PlanRequest& request, std::vector<std::string>& notes) {
  constexpr size_t kMostNamed = 6;
  std::vector<Shape> parts = outline.split();
  const double least = parts.empty() ? 0 : std::max(parts[0].area() / 5, 10.0);
  std::erase_if(parts, [&](const Shape& part) { return part.area() < least; });
  if (parts.size() < 2 || request.options.crop) return;
  std::vector<Box> boxes = boxes_of(parts);
  std::ranges::stable_sort(boxes, {}, [](const Box& box) { return std::pair(std::round(box.low.x), box.low.y); });
  std::vector<std::string> crops;
  for (size_t i = 0; i < std::min(boxes.size(), kMostNamed); ++i) {
    const auto [low, high] = boxes[i].grown(0.25);
    crops.push_back(request.spelled(
        {.crop = {{Position{std::floor(low.x), std::floor(low.y)}, Position{std::ceil(high.x), std::ceil(high.y)}}}}));
  }
  notes.push_back(fmt::format("it has {} floors that lie apart; if they are storeys, take one at a time with {}",
                              parts.size(), fmt::join(crops, " or ")));
}

class Finder {
 public:
  Finder(Roles& roles, const PlanRequest& request, std::vector<std::string>& notes)
      : roles_(roles), request_(request), width_(request.options.wall_thickness.value_or(kLineWidth)), notes_(notes) {}

  FoundFloor run() {
    const size_t closed = tidy_all();
    const Shape walls = walls_of();
    const Shape outline = roles_["walkable"].empty() ? outline_of(walls) : walkable();
    std::vector<Shape> obstacles;
    for (const Figure& figure : roles_["obstacles"]) {
      obstacles.push_back(area_of(figure, width_, repairs_));
      if (figure.width > 0) obstacles.push_back(stroke_of(figure, width_));
    }
    const std::vector<Shape> blocks = blocks_of(with_doorways(walls, roles_["doors"], width_, notes_), obstacles);
    FoundFloor found{without_scraps(parts_outside(outline, blocks), notes_)};
    if (roles_["walkable"].empty())
      found.openings = ways_out(outline, IndexedShape(found.floor), width_, roles_, notes_);
    note_storeys(outline, request_, notes_);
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
        const auto is_bare = [&](const Figure& figure) {
          return !figure.has_extent() && (role != "doors" || figure.width == 0);
        };
        if (const size_t points = std::erase_if(figures, is_bare))
          notes_.push_back(fmt::format("ignored {} with the role '{}'", count_of(points, "point"), role));
      }
      tidy(figures, are_lines ? 0 : request_.options.gap.value_or(kSlip), closed);
      const size_t joined = are_lines ? 0 : join_loops(figures);
      if (role == "walkable") floor_loops_ = joined;
      if (joined > 0)
        notes_.push_back(fmt::format("joined loose lines to {} with the role '{}'", count_of(joined, "outline"), role));
    }
    return closed;
  }

  Shape walls_of() {
    std::vector<Shape> parts;
    for (const Figure& figure : roles_["walls"])
      parts.push_back(figure.kind == Kind::kArea ? area_of(figure, width_, repairs_) : stroke_of(figure, width_));
    return Shape::united(parts);
  }

  Shape outline_of(const Shape& walls) {
    std::vector<Shape> barrier{walls};
    for (const Figure& door : roles_["doors"]) {
      if (!door.is_symbol && door.has_extent()) barrier.push_back(Shape::stroke(traced_path(door), width_));
    }
    return enclosed_by(barrier, request_.options.gap, notes_).offset(-3 * kHair);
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
    const Shape inside = (floor.empty() ? enclosed_by({loose}, request_.options.gap, notes_) : filled_union({loose}))
                             .offset(-kLineWidth / 2);
    notes_.push_back(fmt::format(
        fmt::runtime(inside.area() < 1 ? "ignored {} on the walkable layer" : "repaired the floor's outline from {}"),
        count_of(lines.size(), "loose line")));
    return inside.area() < 1 ? floor : Shape::united({floor, inside});
  }

  Roles& roles_;
  const PlanRequest& request_;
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

FoundFloor find_floor(Roles& roles, const PlanRequest& request, std::vector<std::string>& notes) {
  return Finder(roles, request, notes).run();
}

}  // namespace crowdsim
