// GDAL is not given these files, because it would fetch what their 'crs' links to.
#include <fmt/format.h>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/import/json.h"
#include "sim/import/projection.h"

namespace crowdsim {
namespace {

/// The first of these properties that a feature has names its layer.
constexpr std::array kLayerKeys{"layer", "role", "type", "kind", "class", "category", "indoor", "barrier"};
constexpr std::array kPeopleKeys{"count", "number", "people"};
constexpr std::array kLevelKeys{"level", "floor", "storey"};

class Reader {
 public:
  void read(const JsonValue& object) {
    const std::string type = lower_case(object["type"].text());
    if (type == "featurecollection") {
      for (const JsonValue& feature : object["features"].items()) read(feature);
    } else if (type == "feature") {
      properties_.clear();
      const nlohmann::json& given = object["properties"].raw();
      for (const auto& item : given.items()) {
        const nlohmann::json& value = item.value();
        if (value.is_string() || value.is_number())
          properties_[lower_case(item.key())] = value.is_string() ? value.get<std::string>() : value.dump();
      }
      if (object["geometry"]) read(object["geometry"]);
    } else if (type == "geometrycollection") {
      for (const JsonValue& geometry : object["geometries"].items()) read(geometry);
    } else if (type.starts_with("multi")) {
      for (const JsonValue& part : object["coordinates"].items()) add(type.substr(5), part, object);
    } else {
      add(type, object["coordinates"], object);
    }
  }

  Drawing drawing;

 private:
  template <class Keys>
  [[nodiscard]] std::string property(const Keys& keys) const {
    for (const char* key : keys) {
      if (const auto found = properties_.find(key); found != properties_.end()) return found->second;
    }
    return "";
  }

  Position position_of(const nlohmann::json& pair, const JsonValue& whole) {
    require_few_vertices(++vertices_);
    if (!pair.is_array() || pair.size() < 2 || !pair[0].is_number() || !pair[1].is_number())
      whole.refuse("expected positions such as [x, y]");
    const Position p{pair[0].get<double>(), pair[1].get<double>()};
    if (std::max(std::abs(p.x), std::abs(p.y)) > kLargestCoordinate) whole.refuse("a coordinate is out of range");
    return p;
  }

  Figure line_of(const JsonValue& line) {
    if (!line.raw().is_array() || line.raw().size() < 2) line.refuse("expected a list of two or more positions");
    Path path;
    path.reserve(line.raw().size());
    for (const nlohmann::json& pair : line.raw()) path.push_back(position_of(pair, line));
    return figure_along(std::move(path));
  }

  void add(const std::string& type, const JsonValue& coordinates, const JsonValue& object) {
    Figure figure{Figure::Kind::kArea, {}};
    if (type == "point") {
      figure = {Figure::Kind::kPoint, {{position_of(coordinates.raw(), coordinates)}}};
    } else if (type == "linestring") {
      figure = line_of(coordinates);
    } else if (type == "polygon") {
      for (const JsonValue& ring : coordinates.items()) figure.paths.push_back(line_of(ring).paths[0]);
    } else {
      object["type"].refuse("expected a GeoJSON type, such as FeatureCollection or Polygon, not " +
                            in_quotes(object["type"].text()));
    }
    if (figure.paths.empty()) return;
    figure.text = property(std::array{"name"});
    figure.people = number_from(property(kPeopleKeys));
    std::string layer = property(kLayerKeys);
    if (layer.empty()) layer = type + "s";
    if (const std::string level = property(kLevelKeys); !level.empty()) layer += "@" + level;
    drawing.layer(layer, false).figures.push_back(std::move(figure));
  }

  std::map<std::string, std::string> properties_;
  size_t vertices_ = 0;
};

int epsg_of(const JsonValue& crs) {
  const std::string name = lower_case(crs["properties"]["name"].text());
  if (name.ends_with("crs84")) return kLongitudeLatitude;
  const std::optional<double> code = number_from(name.substr(name.find_last_of(":/") + 1));
  if (name.find("epsg") == std::string::npos || !code || *code < 1 || *code > 1e6)
    crs.refuse("expected a name such as EPSG:25832; or give the scale, to take the coordinates as they are");
  return static_cast<int>(*code);
}

}  // namespace

Drawing read_geojson(const nlohmann::json& root, bool is_local) {
  const JsonValue file(&root);
  Reader reader;
  reader.read(file);
  Drawing& drawing = reader.drawing;
  drawing.is_map = true;
  drawing.unit = 1;
  if (is_local || drawing.layers.empty()) return drawing;
  Box box;
  drawing.move([&](Position& p) { box.add(p); });
  // A degree is far beyond the largest plan.
  const bool in_degrees =
      box.size() < 1 && std::max(-box.low.x, box.high.x) <= 180 && std::max(-box.low.y, box.high.y) <= 90;
  const int epsg = file["crs"] ? epsg_of(file["crs"]) : kLongitudeLatitude;
  if (epsg != kLongitudeLatitude || in_degrees) {
    project(drawing, epsg);
  } else {
    drawing.notes.emplace_back(
        "guessed that the coordinates are metres, since no plan has such longitudes and latitudes");
  }
  return drawing;
}

}  // namespace crowdsim
