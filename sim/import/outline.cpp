#include "sim/import/outline.h"

#include <fmt/format.h>

#include <span>

#include "sim/import/imported_scenario.h"

namespace crowdsim {
namespace {

constexpr double kNoise = 1e-5;
constexpr std::array kGaps{1.0, 1.5, 2.5, 4.0};

/// Returns each polygon with its holes filled, but for those that lie well inside another.
std::vector<Shape> outermost(const std::vector<Shape>& shapes) {
  std::vector<IndexedRing> shells;
  std::vector<Box> boxes;
  for (const Shape& shape : shapes) {
    for (const Shape& part : shape.split()) {
      shells.emplace_back(part.rings().front());
      boxes.push_back(box_of(part));
    }
  }
  const BoxIndex index(boxes);
  std::vector<Shape> solids;
  for (size_t i = 0; i < shells.size(); ++i) {
    const Box own = boxes[i].grown(kHair);
    const auto hides_it = [&](size_t other) { return boxes[other].holds(own) && shells[other].covers(own); };
    if (std::ranges::none_of(index.meeting({own.low, own.low}), hides_it))
      solids.push_back(Shape::polygon(shells[i].path()));
  }
  return solids;
}

/// Holes are filled at each level, so that a merge costs as much as its outlines, and not as all that lies inside.
Shape merged_by_quarters(std::span<const Shape> solids) {
  constexpr size_t kMostAtOnce = 64;
  std::vector<Shape> pieces;
  if (solids.size() > kMostAtOnce) {
    for (const std::span half : {solids.first(solids.size() / 2), solids.subspan(solids.size() / 2)}) {
      pieces.push_back(merged_by_quarters(half.first(half.size() / 2)));
      pieces.push_back(merged_by_quarters(half.subspan(half.size() / 2)));
    }
  } else {
    pieces.assign(solids.begin(), solids.end());
  }
  const Shape all = Shape::united(pieces);
  return all.rings().size() == all.parts() ? all : Shape::united(outermost({all}));
}

/// Bridges gaps by morphological closing. Sharp corners keep a doorway flush with its wall.
Shape closing(const Shape& solid, double gap) {
  std::vector<Shape> pieces = solid.split();
  for (Shape& piece : pieces) piece = piece.offset(gap / 2);
  pieces = filled_union(pieces).split();
  for (Shape& piece : pieces) piece = piece.snapped(kNoise).offset(-gap / 2).snapped(kNoise);
  pieces.push_back(solid);
  return filled_union(pieces);
}

/// Adds the rooms that lie behind a gap of that width, but not the recesses that are as narrow as it themselves.
bool add_rooms_behind(double gap, Shape& outline) {
  const Shape closed = closing(outline, gap);
  std::vector<Shape> recesses = closed.difference(outline.offset(kHair)).split();
  const auto is_room = [&](const Shape& part) { return part.area() > gap * gap && has_room(part, 1.1 * gap); };
  if (std::erase_if(recesses, is_room) == 0) return false;
  outline = filled_union({closed.difference(Shape::united(recesses))});
  return true;
}

}  // namespace

Shape filled_union(const std::vector<Shape>& shapes) {
  const std::vector<Shape> solids = outermost(shapes);
  std::vector<Shape> sorted;
  sorted.reserve(solids.size());
  for (const size_t i : spatial_order(boxes_of(solids))) sorted.push_back(solids[i]);
  return merged_by_quarters(sorted);
}

std::vector<Shape> parts_outside(const Shape& outline, const std::vector<Shape>& blocks) {
  // GEOS matches each hole of an overlay against each of its polygons, so the blocks' holes are taken one by one.
  const IndexedShape whole(outline.split());
  std::vector<Shape> shells;
  std::vector<Shape> spaces;
  std::vector<size_t> owners;
  for (const Shape& block : blocks) {
    const std::vector<Path> rings = block.rings();
    for (size_t hole = 1; hole < rings.size(); ++hole) {
      spaces.push_back(Shape::polygon(rings[hole]));
      owners.push_back(shells.size());
    }
    shells.push_back(Shape::polygon(rings[0]));
  }
  const std::vector<Box> boxes = boxes_of(shells);
  const BoxIndex index(boxes);
  std::vector<Shape> parts = outline.difference(filled_union(shells)).split();
  for (size_t i = 0; i < spaces.size(); ++i) {
    const Box box = box_of(spaces[i]);
    std::vector<Shape> inside;
    for (const size_t other : index.meeting(box)) {
      if (other != owners[i] && box.holds(boxes[other])) inside.push_back(shells[other]);
    }
    std::ranges::copy(whole.intersection(spaces[i]).difference(filled_union(inside)).split(),
                      std::back_inserter(parts));
  }
  std::ranges::stable_sort(parts, std::greater{}, &Shape::area);
  return parts;
}

Shape enclosed_by(const std::vector<Shape>& barrier, std::optional<double> gap, std::vector<std::string>& notes) {
  Shape outline = filled_union(barrier);
  if (gap) return *gap > 0 ? closing(outline, *gap) : outline;
  Shape hull = outline.hull();
  double widest = 0;
  for (const double width : kGaps) widest = add_rooms_behind(width, outline) ? width : widest;
  outline = closing(outline, kSlip);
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

}  // namespace crowdsim
