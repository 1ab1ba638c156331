#include "sim/import/dxf_blocks.h"

#include <fmt/format.h>

#include <numbers>
#include <utility>

#include "sim/core/text.h"
#include "sim/import/clip.h"
#include "sim/import/names.h"

namespace crowdsim {
namespace {

using Triple = std::array<double, 3>;

Triple cross_product(const Triple& a, const Triple& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Triple of_unit_length(const Triple& a) {
  const double length = std::hypot(a[0], a[1], a[2]);
  return length > 0 ? Triple{a[0] / length, a[1] / length, a[2] / length} : Triple{0, 0, 1};
}

/// This is an affine map of space: the images of the three axes, and of the origin.
struct Placement {
  std::array<Triple, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Triple origin{};

  [[nodiscard]] Triple turned(const Triple& v, Triple sum = {}) const {
    for (size_t i = 0; i < 3; ++i) sum.at(i) += axes[0].at(i) * v[0] + axes[1].at(i) * v[1] + axes[2].at(i) * v[2];
    return sum;
  }
  [[nodiscard]] Triple operator()(const Triple& p) const { return turned(p, origin); }
  /// Returns the map that applies `inner` first.
  [[nodiscard]] Placement after(const Placement& inner) const {
    return {{turned(inner.axes[0]), turned(inner.axes[1]), turned(inner.axes[2])}, (*this)(inner.origin)};
  }
  [[nodiscard]] double scale() const { return std::sqrt(std::abs(cross_product(axes[0], axes[1])[2])); }

  void apply(Path& path, double z) const {
    for (Position& p : path) {
      const Triple moved = (*this)({p.x, p.y, z});
      p = {moved[0], moved[1]};
      if (!std::isfinite(p.x + p.y) || std::max(std::abs(p.x), std::abs(p.y)) > 1e15)
        throw InputError("a coordinate is out of range");
    }
  }
};

/// An insert's position and angle are in the coordinates that the arbitrary axis algorithm derives from its normal.
Placement placement_of(const DxfInsert& insert, const Triple& base, size_t column, size_t row) {
  const Triple z = of_unit_length(insert.normal);
  const bool upright = std::max(std::abs(z[0]), std::abs(z[1])) < 1.0 / 64;
  const Triple x = of_unit_length(cross_product(upright ? Triple{0, 1, 0} : Triple{0, 0, 1}, z));
  const double cos = std::cos(insert.degrees * std::numbers::pi / 180);
  const double sin = std::sin(insert.degrees * std::numbers::pi / 180);
  const Placement rotation{{{{cos, sin, 0}, {-sin, cos, 0}, {0, 0, 1}}}, insert.at};
  const Placement cell{
      {{{insert.scale[0], 0, 0}, {0, insert.scale[1], 0}, {0, 0, insert.scale[2]}}},
      {static_cast<double>(column) * insert.spacing.x, static_cast<double>(row) * insert.spacing.y, 0}};
  return Placement{{x, cross_product(z, x), z}}.after(rotation).after(cell).after(
      {.origin = {-base[0], -base[1], -base[2]}});
}

/// Makes areas of a hatch's loops: one that lies inside an odd number of others is a hole in the smallest of them.
std::vector<Figure> hatch_of(std::vector<Figure> loops, size_t deepest) {
  std::ranges::stable_sort(loops, std::greater{}, [](const Figure& loop) { return area_inside(loop.paths[0]); });
  const BoxIndex index(boxes_of(loops));
  std::vector<Shape> shapes;
  std::vector<size_t> depths(loops.size());
  std::vector<size_t> places(loops.size());
  std::vector<Figure> areas;
  size_t repairs = 0;
  for (size_t i = 0; i < loops.size(); ++i) {
    shapes.push_back(loops[i].kind == Figure::Kind::kArea ? Shape::mended(loops[i].paths, repairs) : Shape());
    const double area = shapes[i].area();
    size_t parent = i;
    for (const size_t other : index.meeting(box_of(loops[i]))) {
      if (other < i && shapes[other].area() > 1.001 * area &&
          shapes[other].intersection(shapes[i]).area() > 0.99 * area)
        parent = other;
    }
    depths[i] = parent == i ? 0 : depths[parent] + 1;
    if (depths[i] > deepest) continue;
    places[i] = areas.size();
    depths[i] % 2 == 0 ? areas.push_back(loops[i]) : areas[places[parent]].paths.push_back(loops[i].paths[0]);
  }
  return areas;
}

/// A door's swing may also be a polyline, with a bulge or with many vertices.
bool is_curved(const Figure& figure) {
  const Path& path = figure.paths[0];
  if (path.size() < 7 || figure.kind == Figure::Kind::kArea) return false;
  size_t bends = 0;
  for (size_t i = 2; i < path.size(); ++i) {
    const auto heading = [&](size_t to) {
      return std::atan2(path[to].y - path[to - 1].y, path[to].x - path[to - 1].x);
    };
    const double turn = std::abs(std::remainder(heading(i) - heading(i - 1), 2 * std::numbers::pi));
    bends += turn > 0.02 && turn < 0.35 ? 1 : 0;
  }
  // A whole circle is no swing.
  return bends >= 5 && (figure.kind == Figure::Kind::kLine || bends + 2 < path.size());
}

/// CAD programs keep the lines of dimensions and tables in blocks such as *D1 and *T2, and arrowheads in these.
bool is_dimension_block(const std::string& name) {
  constexpr std::array kArrowheads{"_archtick",  "_oblique",    "_closed",      "_closedblank", "_closedfilled",
                                   "_dot",       "_dotblank",   "_dotsmall",    "_small",       "_open",
                                   "_open30",    "_open90",     "_origin",      "_origin2",     "_boxblank",
                                   "_boxfilled", "_datumblank", "_datumfilled", "_integral"};
  return name.starts_with("*d") || name.starts_with("*t") || std::ranges::count(kArrowheads, name) > 0;
}

class Unfolder {
 public:
  Unfolder(const DxfPrescan& prescan, std::vector<std::vector<Figure>> pieces,
           const std::function<std::string(std::string_view)>& decode)
      : prescan_(prescan), pieces_(std::move(pieces)), decode_(decode) {}

  Drawing run() {
    for (const DxfLayer& layer : prescan_.layers) table_[folded(decode_(layer.name))] = layer;
    drawing_.unit = prescan_.unit;
    drawing_.notes = prescan_.notes;
    unfold(prescan_.model, {.layer = &layer_named("0")});
    if (!annotations_.empty()) {
      drawing_.notes.push_back(fmt::format("ignored {} named as annotation: {}", count_of(annotations_.size(), "block"),
                                           listed({annotations_.begin(), annotations_.end()})));
    }
    return std::move(drawing_);
  }

 private:
  struct LayerState {
    std::string name;
    bool off = false;
    bool frozen = false;
  };
  struct BlockKind {
    bool is_annotation = false;
    Figure::Subject subject = Figure::Subject::kUnknown;
  };
  /// This is what an entity takes from the inserts round it.
  struct Surroundings {
    Placement placement{};
    const LayerState* layer = nullptr;  ///< An entity on layer 0 is on this one.
    bool hidden = false;
    Figure::Subject subject = Figure::Subject::kUnknown;
    std::vector<const Clip*> clips{};
  };

  const LayerState& layer_named(std::string_view written) {
    const auto [entry, is_new] = layers_.try_emplace(written);
    if (is_new) {
      const std::string name = decode_(written);
      const DxfLayer& row = table_[folded(name)];
      entry->second = {name, row.off, row.frozen};
    }
    return entry->second;
  }

  BlockKind kind_of(const DxfInsert& insert, const DxfBlock& block) {
    const auto [entry, is_new] = kinds_.try_emplace(&block);
    if (!is_new) return entry->second;
    const std::string name = decode_(block.name);
    // A block such as "Plan with dimensions" has walls on layers of their own.
    const bool named =
        mentions(name, Topic::kAnnotation) &&
        std::ranges::all_of(block.entities, [&](const DxfEntity& e) { return e.layer == "0" || e.is_text; }) &&
        !mentions(name, Topic::kWalls) && !std::ranges::all_of(block.entities, &DxfEntity::is_text);
    if (named) annotations_.insert(name);
    using enum Figure::Subject;
    return entry->second = {named || is_dimension_block(insert.block), mentions(name, Topic::kDoors)     ? kDoor
                                                                       : mentions(name, Topic::kWindows) ? kWindow
                                                                                                         : kUnknown};
  }

  void unfold(const DxfBlock& block, const Surroundings& around) {
    for (const DxfEntity& entity : block.entities) {
      const LayerState& layer = entity.layer == "0" ? *around.layer : layer_named(entity.layer);
      entity.insert ? place(entity, layer, around) : draw(entity, layer, around);
    }
  }

  void place(const DxfEntity& entity, const LayerState& layer, const Surroundings& around) {
    const DxfInsert& insert = prescan_.inserts[entity.insert.value_or(0)];
    const DxfBlock& block = prescan_.blocks.at(insert.block);
    const BlockKind kind = kind_of(insert, block);
    if (kind.is_annotation) return;
    Surroundings inside = around;
    inside.layer = &layer;
    // Freezing an insert's layer hides all of it. Turning the layer off hides only what is on that layer.
    inside.hidden = around.hidden || entity.invisible || layer.frozen;
    if (kind.subject != Figure::Subject::kUnknown) inside.subject = kind.subject;
    std::optional<Clip> clip;
    if (!insert.clip.empty()) {
      Path boundary = insert.clip;
      around.placement.after(placement_of(insert, block.base, 0, 0)).apply(boundary, 0);
      inside.clips.push_back(&clip.emplace(boundary));
    }
    for (size_t cell = 0; cell < insert.columns * insert.rows; ++cell) {
      inside.placement =
          around.placement.after(placement_of(insert, block.base, cell % insert.columns, cell / insert.columns));
      unfold(block, inside);
    }
  }

  /// Returns the entity's figures in its block's coordinates. A hatch's loops are joined when it is first drawn.
  const std::vector<Figure>& figures_of(const DxfEntity& entity) {
    std::vector<Figure>& figures = pieces_[entity.first_piece];
    const size_t own = figures.size();
    for (size_t i = 1; i < entity.pieces; ++i)
      std::ranges::move(std::exchange(pieces_[entity.first_piece + i], {}), std::back_inserter(figures));
    if (figures.size() > own) figures = hatch_of(std::move(figures), entity.deepest_loop);
    return figures;
  }

  void draw(const DxfEntity& entity, const LayerState& layer, const Surroundings& around) {
    if (entity.pieces == 0) return;
    std::vector<Figure> figures = figures_of(entity);
    for (Figure& figure : figures) {
      if (entity.is_text) figure.kind = Figure::Kind::kLabel;
      figure.is_arc = entity.is_arc || is_curved(figure);
      figure.subject = around.subject;
      figure.width = entity.width * around.placement.scale();
      const Triple first = around.placement({figure.paths[0][0].x, figure.paths[0][0].y, figure.elevation});
      for (Path& path : figure.paths) around.placement.apply(path, figure.elevation);
      figure.elevation = first[2];
    }
    for (const Clip* clip : around.clips) figures = clip->applied_to(std::move(figures));
    if (figures.empty()) return;
    const bool hidden = around.hidden || entity.invisible || layer.off || layer.frozen;
    std::ranges::move(figures, std::back_inserter(drawing_.layer(layer.name, hidden).figures));
  }

  const DxfPrescan& prescan_;
  std::vector<std::vector<Figure>> pieces_;
  const std::function<std::string(std::string_view)>& decode_;
  std::map<std::string, DxfLayer> table_;  ///< Its keys are folded.
  std::map<std::string_view, LayerState> layers_;
  std::map<const DxfBlock*, BlockKind> kinds_;
  std::set<std::string> annotations_;
  Drawing drawing_;
};

}  // namespace

Drawing unfold_dxf(const DxfPrescan& prescan, std::vector<std::vector<Figure>> pieces,
                   const std::function<std::string(std::string_view)>& decode) {
  return Unfolder(prescan, std::move(pieces), decode).run();
}

}  // namespace crowdsim
