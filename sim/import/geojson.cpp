// GDAL is not given these files, because it would fetch what their 'crs' links to.
#include <fmt/format.h>

#include <sstream>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/import/json.h"
#include "sim/import/projection.h"

namespace crowdsim {
namespace {

/// The first of these properties that a feature has names its layer.
constexpr std::array kLayerKeys{"layer", "role", "type", "kind", "class", "category", "indoor"};
/// Otherwise one of OpenStreetMap's does, as key=value.
constexpr std::array kMapKeys{"barrier", "building", "natural", "waterway", "highway", "leisure", "landuse", "amenity"};
constexpr std::array kPeopleKeys{"count", "number", "people"};
constexpr std::array kLevelKeys{"level", "floor", "storey"};

double enclosed(const Path& ring) {
  double twice = 0;
  for (size_t i = 2; i < ring.size(); ++i)
    twice +=
        (ring[i - 1].x - ring[0].x) * (ring[i].y - ring[0].y) - (ring[i].x - ring[0].x) * (ring[i - 1].y - ring[0].y);
  return std::abs(twice) / 2;
}

class FeatureReader {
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
        if (value.is_number() || (value.is_string() && !value.get_ref<const std::string&>().empty()))
          properties_[lower_case(item.key())] = value.is_string() ? value.get<std::string>() : value.dump();
      }
      if (object["geometry"]) read(object["geometry"]);
    } else if (type == "geometrycollection") {
      for (const JsonValue& geometry : object["geometries"].items()) read(geometry);
    } else if (type.starts_with("multi")) {
      std::vector<Figure> parts;
      for (const JsonValue& part : object["coordinates"].items())
        parts.push_back(figure_of(type.substr(5), part, object));
      add(type.substr(5), parts);
    } else {
      add(type, {figure_of(type, object["coordinates"], object)});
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

  Figure figure_of(const std::string& type, const JsonValue& coordinates, const JsonValue& object) {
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
    return figure;
  }

  [[nodiscard]] std::string layer_for(const std::string& type) const {
    // In OpenStreetMap, a 'layer' is a height.
    for (const char* key : kLayerKeys) {
      const std::string value = property(std::array{key});
      if (!value.empty() && value != "multipolygon" && (!number_from(value) || property(kMapKeys).empty()))
        return value;
    }
    for (const char* key : kMapKeys) {
      if (const std::string value = property(std::array{key}); !value.empty()) return fmt::format("{}={}", key, value);
    }
    return type + "s";
  }

  /// The parts of one feature share its people by their size.
  void add(const std::string& type, std::vector<Figure> parts) {
    std::erase_if(parts, [](const Figure& part) { return part.paths.empty(); });
    const auto weight_of = [](const Figure& part) { return std::max(enclosed(part.paths[0]), 1e-20); };
    double rest = 0;
    for (const Figure& part : parts) rest += weight_of(part);
    std::optional<double> people = number_from(property(kPeopleKeys));
    for (Figure& part : parts) {
      part.text = property(std::array{"name"});
      if (people)
        *people -= part.people.emplace(std::round(*people * weight_of(part) / std::max(rest, weight_of(part))));
      rest -= weight_of(part);
    }
    // A stair may be on the levels "0;1".
    const std::string list = property(kLevelKeys).substr(0, 100);
    std::istringstream levels(list.ends_with(';') ? list : list + ";");
    for (std::string level; !parts.empty() && std::getline(levels, level, ';');) {
      std::vector<Figure>& figures =
          drawing.layer(level.empty() ? layer_for(type) : fmt::format("{}@{}", layer_for(type), level), false).figures;
      figures.insert(figures.end(), parts.begin(), parts.end());
    }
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
  FeatureReader reader;
  reader.read(file);
  Drawing& drawing = reader.drawing;
  drawing.is_map = true;
  drawing.unit = 1;
  if (is_local || drawing.layers.empty()) return drawing;
  // The largest figure decides, since a stray point may lie anywhere. A degree is far beyond the largest plan.
  Box box;
  for (const Layer& layer : drawing.layers) {
    for (const Figure& figure : layer.figures) {
      Box own;
      own.add(figure);
      if (own.size() >= box.size()) box = own;
    }
  }
  const bool in_degrees =
      box.size() < 1 && std::max(-box.low.x, box.high.x) <= 180 && std::max(-box.low.y, box.high.y) <= 90;
  const int epsg = file["crs"] ? epsg_of(file["crs"]) : kLongitudeLatitude;
  if (epsg != kLongitudeLatitude || in_degrees) {
    project(drawing, epsg, box.low);
  } else {
    drawing.notes.emplace_back(
        "guessed that the coordinates are metres, since no plan has such longitudes and latitudes");
  }
  return drawing;
}

}  // namespace crowdsim
