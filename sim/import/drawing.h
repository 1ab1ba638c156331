// Layers of lines and areas, as DXF and GeoJSON hold them.
#pragma once
#include <nlohmann/json_fwd.hpp>

#include "sim/import/imported_scenario.h"

namespace crowdsim {

struct Figure {
  enum class Kind { kLabel, kPoint, kLine, kOutline, kArea };
  Kind kind = Kind::kPoint;
  std::vector<Path> paths;  ///< One, but for an area's holes. Rings do not repeat their first vertex.
  bool is_symbol = false;   ///< An arc, or on a layer that has one, as the swing of a door is.
  double width = 0;         ///< Of its line, if it has one of its own.
  std::string text{};       ///< A label's, or a feature's name.
  std::optional<double> people{};

  [[nodiscard]] bool has_extent() const { return kind > Kind::kPoint; }
};

struct Layer {
  std::string name;
  bool hidden = false;
  std::vector<Figure> figures{};
};

struct Drawing {
  std::vector<Layer> layers;
  std::optional<double> unit;  ///< In metres.
  bool is_map = false;         ///< Its unit is certain, and an area that has no other role is floor.
  std::vector<std::string> notes;

  /// Makes it if it is new.
  Layer& layer(const std::string& name, bool hidden);
  void move(const std::function<void(Position&)>& change);

 private:
  std::map<std::pair<std::string, bool>, size_t> index_;
};

/// The bounding box of some positions.
struct Box {
  Position low{HUGE_VAL, HUGE_VAL};
  Position high{-HUGE_VAL, -HUGE_VAL};

  void add(Position p);
  void add(const Figure& figure);
  /// The longer side.
  [[nodiscard]] double size() const { return std::max({high.x - low.x, high.y - low.y, 0.0}); }
};

/// A line, or an outline if it ends where it began.
Figure figure_along(Path path);

// These throw InputError, without the file's name.
Drawing read_dxf(const std::string& file_bytes);
/// `is_local`: its coordinates are no longitudes and latitudes.
Drawing read_geojson(const nlohmann::json& root, bool is_local);
ImportedScenario interpret(Drawing drawing, const PlanRequest& request);

}  // namespace crowdsim
