// A drawing consists of layers of lines and areas, as DXF and GeoJSON hold them.
#pragma once
#include <nlohmann/json_fwd.hpp>

#include "sim/import/imported_scenario.h"

namespace crowdsim {

/// A figure is one label, point, line or area of a drawing.
struct Figure {
  enum class Kind { kLabel, kPoint, kLine, kOutline, kArea };
  /// An outline that was clipped is kept both as its area and as its lines, until its role says which counts.
  enum class Use { kAny, kAsArea, kAsLines };
  /// This is what a figure shows, where its block's name or its tags say more than its layer does.
  enum class Subject { kUnknown, kDoor, kWindow, kIndoors };
  Kind kind = Kind::kPoint;
  std::vector<Path> paths;  ///< Only an area with holes has several. Rings do not repeat their first vertex.
  Use use = Use::kAny;
  Subject subject = Subject::kUnknown;
  bool is_arc = false;     ///< It is curved, as the swing of a door is.
  bool is_symbol = false;  ///< Its layer has an arc.
  double width = 0;        ///< This is the width of its line or its door, if it has one of its own.
  double elevation = 0;    ///< This is the height of its lowest point.
  std::string text{};      ///< This is a label's text or a feature's name.
  /// This is a feature's number of people. It is NaN if the feature gives something that is no such number.
  std::optional<double> people{};

  [[nodiscard]] bool has_extent() const { return kind > Kind::kPoint; }
};

/// A layer holds figures that will have the same role. A hidden one is off or frozen.
struct Layer {
  std::string name;
  bool hidden = false;
  std::vector<Figure> figures{};
  std::string alias{};  ///< Options may call it by this name too.
};

/// A drawing is a file's content in the file's own unit.
struct Drawing {
  std::vector<Layer> layers;
  std::optional<double> unit;  ///< It is in metres.
  bool is_map = false;         ///< Its unit is certain, and an area that has no other role is floor.
  std::vector<std::string> notes;

  /// Returns the layer, which it adds if it is new. Names have no letter case.
  Layer& layer(const std::string& name, bool hidden);
  void move(const std::function<void(Position&)>& change);

 private:
  std::map<std::pair<std::string, bool>, size_t> index_;
};

Box box_of(const Figure& figure);

/// Returns a line, or an outline if the path ends where it began.
Figure figure_along(Path path);

/// Parses a number of people, whose thousands may be set apart by commas, points, apostrophes or spaces.
std::optional<double> people_from(std::string text);

// These throw InputError, which does not name the file.
Drawing read_dxf(const std::string& file_bytes);
/// If `is_local` is true, the coordinates are not longitudes and latitudes.
Drawing read_geojson(const nlohmann::json& root, bool is_local);
ImportedScenario interpret(Drawing drawing, const PlanRequest& request);

}  // namespace crowdsim
