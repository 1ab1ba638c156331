// GDAL is not given these files, because it would fetch what their 'crs' links to.
#include <fmt/format.h>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/import/crs.h"
#include "sim/import/level_tag.h"
#include "sim/import/names.h"

namespace crowdsim {
namespace {

/// The first of these properties that a feature has names its layer.
constexpr std::array kLayerKeys{"layer", "role", "type", "kind", "class", "category", "indoor"};
/// Otherwise one of OpenStreetMap's does, as key=value.
constexpr std::array kMapKeys{"barrier", "building", "natural", "waterway", "highway", "leisure", "landuse", "amenity"};
constexpr std::array kPeopleKeys{"count", "number", "people"};
constexpr std::array kLevelKeys{"level", "floor", "storey"};

/// These tags of OpenStreetMap make a door of a point or a line.
constexpr std::array kDoorKeys{"door", "entrance"};

/// These tags change how people walk, unless they have the value beside them, and a plan cannot hold them.
constexpr std::array<std::pair<const char*, const char*>, 7> kLostTags{{{"access", "yes"},
                                                                        {"foot", "yes"},
                                                                        {"locked", "no"},
                                                                        {"oneway", "no"},
                                                                        {"conveying", "no"},
                                                                        {"stairs", "no"},
                                                                        {"incline", "0"}}};

/// These are the figures of one geometry, before its storeys are known.
struct MapFeature {
  std::string layer;
  std::string alias;
  LevelTag levels;
  std::vector<Figure> parts;
};

/// Parses a `width` such as "1.2", "1.2 m" or "90 cm". Returns 0 for anything that is no door's or wall's.
double width_from(std::string text) {
  std::erase(text, ' ');
  const size_t end = std::min(text.find_first_of("cm"), text.size());
  const std::string unit = text.substr(end);
  const double metres = number_from(text.substr(0, end)).value_or(0) * (unit == "cm" ? 0.01 : unit == "mm" ? 0.001 : 1);
  return metres > 0 && metres <= 20 ? metres : 0;
}

class FeatureReader {
 public:
  void read(const JsonValue& object) {
    const std::string type = lower_case(object["type"].text());
    if (object["crs"]) take_crs(object["crs"]);
    if (type == "featurecollection") {
      for (const JsonValue& feature : object["features"].items()) read(feature);
    } else if (type == "feature") {
      take_properties(object["properties"].raw());
      if (object["geometry"]) read(object["geometry"]);
    } else if (type == "geometrycollection") {
      for (const JsonValue& geometry : object["geometries"].items()) read(geometry);
    } else {
      const bool is_multi = type.starts_with("multi");
      const std::string single = is_multi ? type.substr(5) : type;
      std::vector<Figure> parts;
      for (const JsonValue& part : is_multi ? object["coordinates"].items() : std::vector{object["coordinates"]})
        parts.push_back(figure_of(single, part, object));
      add(single, std::move(parts));
    }
  }

  [[nodiscard]] const JsonValue& crs() const { return crs_; }

  Drawing drawing() {
    Drawing drawing;
    if (empty_ > 0) drawing.notes.push_back(fmt::format("ignored {} with no coordinates", count_of(empty_, "shape")));
    if (odd_widths_ > 0)
      drawing.notes.push_back(fmt::format("ignored {}, not being up to 20 in metres", count_of(odd_widths_, "width")));
    if (!lost_tags_.empty())
      drawing.notes.push_back(fmt::format("ignored {}: {}", count_of(lost_tags_.size(), "tag"),
                                          listed({lost_tags_.begin(), lost_tags_.end()})));
    for (const MapFeature& feature : features_) {
      // A lift or a stair makes no storey of its own.
      std::set<std::string> levels = feature.levels.among(storeys_);
      if (levels.empty()) levels.emplace();
      for (const std::string& level : levels) {
        Layer& layer = drawing.layer(level.empty() ? feature.layer : fmt::format("{}@{}", feature.layer, level), false);
        require_few_vertices(copies_ += feature.parts.size());
        layer.figures.insert(layer.figures.end(), feature.parts.begin(), feature.parts.end());
        if (!feature.alias.empty()) layer.alias = feature.alias;
      }
    }
    return drawing;
  }

 private:
  void take_crs(const JsonValue& crs) {
    if (crs_ && crs_.raw() != crs.raw()) crs.refuse("a file may have only one coordinate system");
    crs_ = crs;
  }

  void take_properties(const nlohmann::json& given) {
    properties_.clear();
    for (const auto& item : given.items()) {
      const std::string key = lower_case(item.key());
      const nlohmann::json& value = item.value();
      if (value.is_string() && !value.get_ref<const std::string&>().empty())
        properties_[key] = value.get<std::string>();
      if (!value.is_number()) continue;
      // A JSON number has no separator of thousands.
      const bool is_count = std::ranges::count(kPeopleKeys, key) > 0;
      properties_[key] = is_count ? fmt::format("{:.0f}", value.get<double>()) : value.dump();
    }
  }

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
    Figure figure = figure_along(std::move(path));
    if (const nlohmann::json& first = line.raw()[0]; first.size() > 2 && first[2].is_number())
      figure.elevation = first[2].get<double>();
    return figure;
  }

  Figure figure_of(const std::string& type, const JsonValue& coordinates, const JsonValue& object) {
    if (type != "point" && type != "linestring" && type != "polygon") {
      object["type"].refuse("expected a GeoJSON type, such as FeatureCollection or Polygon, not " +
                            in_quotes(object["type"].text()));
    }
    const auto is_empty = [](const JsonValue& list) { return list.raw().is_array() && list.raw().empty(); };
    Figure figure{Figure::Kind::kArea, {}};
    if (is_empty(coordinates)) return figure;
    if (type == "point") return {Figure::Kind::kPoint, {{position_of(coordinates.raw(), coordinates)}}};
    if (type == "linestring") return line_of(coordinates);
    for (const JsonValue& ring : coordinates.items()) {
      if (is_empty(ring) && figure.paths.empty()) break;
      if (is_empty(ring)) continue;
      const Figure line = line_of(ring);
      figure.paths.push_back(line.paths[0]);
      figure.elevation = line.elevation;
    }
    return figure;
  }

  [[nodiscard]] std::string tag(const char* key) const { return property(std::array{key}); }

  /// A way that has door=no is an opening all the same, but entrance=no is a door that stays shut.
  [[nodiscard]] bool is_door(const std::string& type) const {
    return type != "polygon" && !property(kDoorKeys).empty() && tag("entrance") != "no";
  }

  [[nodiscard]] std::string layer_for(const std::string& type) const {
    for (const char* key : kLayerKeys) {
      const std::string value = tag(key);
      // In OpenStreetMap, a 'layer' is a height, and indoor=yes says only where something is.
      const bool is_height =
          number_from(value) && (is_door(type) || !property(kMapKeys).empty() || !tag("indoor").empty());
      const bool says_where = key == std::string_view("indoor") && (value == "yes" || value == "no") &&
                              (is_door(type) || !property(kMapKeys).empty());
      if (!value.empty() && value != "multipolygon" && !is_height && !says_where) return value;
    }
    if (is_door(type)) return "doors";
    for (const char* key : kMapKeys) {
      if (const std::string value = tag(key); !value.empty() && value != "no") return fmt::format("{}={}", key, value);
    }
    return type + "s";
  }

  void note_lost_tags() {
    for (const auto& [key, harmless] : kLostTags) {
      if (!tag(key).empty() && tag(key) != harmless) lost_tags_.insert(fmt::format("{}={}", key, tag(key)));
    }
  }

  /// The parts of one feature share its people by their size.
  void share_people(std::vector<Figure>& parts) const {
    const std::string count = property(kPeopleKeys);
    if (count.empty()) return;
    const auto weight_of = [](const Figure& part) { return std::max(area_inside(part.paths[0]), 1e-20); };
    double rest = 0;
    for (const Figure& part : parts) rest += weight_of(part);
    double people = people_from(count).value_or(NAN);
    for (Figure& part : parts) {
      people -= part.people.emplace(std::round(people * weight_of(part) / std::max(rest, weight_of(part))));
      rest -= weight_of(part);
    }
  }

  void add(const std::string& type, std::vector<Figure> parts) {
    empty_ += parts.empty() ? 1 : std::erase_if(parts, [](const Figure& part) { return part.paths.empty(); });
    if (parts.empty()) return;
    share_people(parts);
    note_lost_tags();
    const std::string layer = layer_for(type);
    const bool indoors = (!tag("indoor").empty() && tag("indoor") != "no") || mentions(layer, Topic::kRooms);
    const double width = type == "polygon" ? 0 : width_from(tag("width"));
    odd_widths_ += type != "polygon" && width == 0 && !tag("width").empty() ? 1 : 0;
    for (Figure& part : parts) {
      part.text = tag("name");
      part.width = width;
      if (indoors) part.subject = Figure::Subject::kIndoors;
      // A closed barrier is a line round something, unless it is tagged as an area.
      if (type == "polygon" && layer.starts_with("barrier=") && tag("area") != "yes" && part.paths.size() == 1)
        part.kind = Figure::Kind::kOutline;
    }
    const LevelTag own(property(kLevelKeys));
    if (own.named().size() == 1 && type != "point") storeys_.insert(*own.named().begin());
    features_.push_back({layer, layer == "doors" && is_door(type) ? type + "s" : "",
                         LevelTag(property(kLevelKeys) + ";" + tag("repeat_on")), std::move(parts)});
  }

  std::map<std::string, std::string> properties_;
  std::vector<MapFeature> features_;
  std::set<std::string> storeys_;  ///< These have a line or an area that is on no other.
  std::set<std::string> lost_tags_;
  JsonValue crs_{nullptr};
  size_t vertices_ = 0;
  size_t copies_ = 0;
  size_t empty_ = 0;
  size_t odd_widths_ = 0;
};

}  // namespace

Drawing read_geojson(const nlohmann::json& root, bool is_local) {
  FeatureReader reader;
  reader.read(JsonValue(&root));
  Drawing drawing = reader.drawing();
  drawing.is_map = true;
  drawing.unit = 1;
  if (!is_local) map_to_metres(drawing, reader.crs());
  return drawing;
}

}  // namespace crowdsim
