#include "sim/import/crs.h"

#include "sim/core/text.h"
#include "sim/import/projection.h"

namespace crowdsim {
namespace {

int epsg_of(const JsonValue& crs) {
  const JsonValue properties = crs["properties"];
  if (lower_case(crs["type"].text()) == "epsg") return static_cast<int>(properties["code"].number(1, 1e6));
  std::string name = lower_case(crs.raw().is_string() ? crs.text() : properties["name"].text());
  // The first part of a compound system is the horizontal one.
  const size_t authority = std::min(name.find("epsg"), name.find("crs84"));
  name.erase(std::min(name.find_first_of(",+&", authority), name.size()));
  if (name.find("crs84") != std::string::npos) return kLongitudeLatitude;
  const std::optional<double> code = number_from(name.substr(name.find_last_of(":/#") + 1));
  if (authority == std::string::npos || !code || *code < 1 || *code > 1e6)
    crs.refuse("expected a name such as EPSG:25832; or give the scale, to take the coordinates as they are");
  return static_cast<int>(*code);
}

/// Returns the box at that quantile of size, among the figures of these kinds.
std::optional<Box> box_ranked(const Drawing& drawing, Figure::Kind least, Figure::Kind most, double quantile) {
  std::vector<Box> boxes;
  for (const Layer& layer : drawing.layers) {
    for (const Figure& figure : layer.figures) {
      if (figure.kind >= least && figure.kind <= most && box_of(figure).size() > 0) boxes.push_back(box_of(figure));
    }
  }
  if (boxes.empty()) return {};
  std::ranges::stable_sort(boxes, {}, &Box::size);
  return boxes[static_cast<size_t>(quantile * static_cast<double>(boxes.size() - 1))];
}

}  // namespace

void map_to_metres(Drawing& drawing, const JsonValue& crs) {
  using enum Figure::Kind;
  const std::optional<Box> largest = box_ranked(drawing, kLine, kArea, 1);
  if (!largest) return;
  // A river or a border may span degrees, and a point may lie anywhere. But no plan in metres is under a metre across,
  // and none is full of areas of a few centimetres or of lines of a few millimetres.
  const std::optional<Box> area = box_ranked(drawing, kOutline, kArea, 0.25);
  const std::optional<Box> line = box_ranked(drawing, kLine, kLine, 0.25);
  const bool tiny_areas = area && area->size() < 0.03;
  const bool tiny_lines = line && line->size() < 0.002;
  const Box sample = tiny_areas ? *area : tiny_lines ? *line : area.value_or(*largest);
  const bool in_degrees =
      Box{{-180, -90}, {180, 90}}.holds(*largest) && (largest->size() < 1 || tiny_areas || tiny_lines);
  const int epsg = crs ? epsg_of(crs) : kLongitudeLatitude;
  if (epsg != kLongitudeLatitude || in_degrees) return project(drawing, epsg, sample.low);
  drawing.notes.emplace_back(
      "guessed that the coordinates are metres, since no plan has such longitudes and latitudes");
}

}  // namespace crowdsim
