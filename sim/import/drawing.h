// A drawing consists of layers of lines and areas, as DXF and GeoJSON hold them.
#pragma once
#include <nlohmann/json_fwd.hpp>

#include "sim/import/imported_scenario.h"

namespace crowdsim {

/// A figure is one label, point, line or area of a drawing.
struct Figure {
  enum class Kind { kLabel, kPoint, kLine, kOutline, kArea };
  Kind kind = Kind::kPoint;
  std::vector<Path> paths;  ///< Only an area with holes has several. Rings do not repeat their first vertex.
  bool is_symbol = false;   ///< It is an arc, as the swing of a door is, or on a layer that has one.
  double width = 0;         ///< This is the width of its line, if it has one of its own.
  std::string text{};       ///< This is a label's text or a feature's name.
  std::optional<double> people{};

  [[nodiscard]] bool has_extent() const { return kind > Kind::kPoint; }
};

/// A layer holds figures that will have the same role. A hidden one is off or frozen.
struct Layer {
  std::string name;
  bool hidden = false;
  std::vector<Figure> figures{};
};

/// A drawing is a file's content in the file's own unit.
struct Drawing {
  std::vector<Layer> layers;
  std::optional<double> unit;  ///< It is in metres.
  bool is_map = false;         ///< Its unit is certain, and an area that has no other role is floor.
  std::vector<std::string> notes;

  /// Returns the layer, which it adds if it is new.
  Layer& layer(const std::string& name, bool hidden);
  void move(const std::function<void(Position&)>& change);

 private:
  std::map<std::pair<std::string, bool>, size_t> index_;
};

/// A box bounds the positions that were added to it.
struct Box {
  Position low{HUGE_VAL, HUGE_VAL};
  Position high{-HUGE_VAL, -HUGE_VAL};

  void add(Position p);
  void add(const Figure& figure);
  /// Returns the length of the longer side.
  [[nodiscard]] double size() const { return std::max({high.x - low.x, high.y - low.y, 0.0}); }
};

/// Returns a line, or an outline if the path ends where it began.
Figure figure_along(Path path);

// These throw InputError, which does not name the file.
Drawing read_dxf(const std::string& file_bytes);
/// If `is_local` is true, the coordinates are not longitudes and latitudes.
Drawing read_geojson(const nlohmann::json& root, bool is_local);
ImportedScenario interpret(Drawing drawing, const PlanRequest& request);

}  // namespace crowdsim
