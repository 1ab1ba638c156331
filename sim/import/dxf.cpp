#include <fmt/format.h>

#include <mutex>

#include "sim/core/first_release.h"
#include "sim/core/text.h"
#include "sim/import/drawing.h"
#include "sim/import/dxf_prescan.h"
#include "sim/import/gdal.h"
#include "sim/io/encoding.h"

namespace crowdsim {
namespace {

constexpr const char* kMemoryFile = "/vsimem/crowdsim.dxf";

Path path_of(OGRGeometryH line) {
  Path path(CROWDSIM_GDAL(OGR_G_GetPointCount)(line));
  if (!path.empty())
    CROWDSIM_GDAL(OGR_G_GetPoints)(line, &path[0].x, sizeof(Position), &path[0].y, sizeof(Position), nullptr, 0);
  for (const Position p : path) {
    if (!std::isfinite(p.x + p.y) || std::max(std::abs(p.x), std::abs(p.y)) > 1e15)
      throw InputError("a coordinate is out of range");
  }
  return path;
}

void add_figures(OGRGeometryH geometry, std::vector<Figure>& figures) {
  const OGRwkbGeometryType type = CROWDSIM_GDAL(OGR_GT_Flatten)(CROWDSIM_GDAL(OGR_G_GetGeometryType)(geometry));
  if (CROWDSIM_GDAL(OGR_G_IsEmpty)(geometry) != 0) return;
  if (type == wkbPoint) return figures.push_back({Figure::Kind::kPoint, {path_of(geometry)}});
  if (type == wkbLineString) return figures.push_back(figure_along(path_of(geometry)));
  const bool is_area = type == wkbPolygon || type == wkbTriangle;
  if (is_area) figures.push_back({Figure::Kind::kArea, {}});
  for (int i = 0; i < CROWDSIM_GDAL(OGR_G_GetGeometryCount)(geometry); ++i) {
    OGRGeometryH member = CROWDSIM_GDAL(OGR_G_GetGeometryRef)(geometry, i);
    if (is_area) {
      figures.back().paths.push_back(figure_along(path_of(member)).paths[0]);
    } else {
      add_figures(member, figures);
    }
  }
}

/// GDAL gives what is off or frozen a colour of #rrggbb00.
bool is_hidden(OGRFeatureH feature) {
  const char* given = CROWDSIM_GDAL(OGR_F_GetStyleString)(feature);
  const std::string_view style = given == nullptr ? "" : given;
  const size_t colour = style.rfind("c:#");
  return colour != std::string_view::npos && style.substr(std::min(colour + 9, style.size()), 2) == "00";
}

/// Reads the width from the groups that GDAL passes on as "43 0.25". A line that tapers gets its widest.
double width_of(OGRFeatureH feature) {
  const int index = CROWDSIM_GDAL(OGR_F_GetFieldIndex)(feature, "RawCodeValues");
  double width = 0;
  for (char** item = index < 0 ? nullptr : CROWDSIM_GDAL(OGR_F_GetFieldAsStringList)(feature, index);
       item != nullptr && *item != nullptr; ++item) {
    const std::string_view group = *item;
    if (group.starts_with("40 ") || group.starts_with("41 ") || group.starts_with("43 "))
      width = std::max(width, number_from(group.substr(group.rfind(' ') + 1)).value_or(0));
  }
  return width;
}

void add_feature(OGRFeatureH feature, bool with_widths, Drawing& drawing) {
  const auto field = [&](const char* name) -> std::string {
    const int index = CROWDSIM_GDAL(OGR_F_GetFieldIndex)(feature, name);
    const std::string text = index < 0 ? "" : CROWDSIM_GDAL(OGR_F_GetFieldAsString)(feature, index);
    if (!is_utf8(text) && !StoredInputScope::active())
      throw InputError(
          "a name or a text is not in the code page that the drawing declares; save it as DXF 2007 or later");
    return as_utf8(text);
  };
  const std::string classes = field("SubClasses");
  const auto is = [&](const char* kind) { return classes.find(kind) != std::string::npos; };
  OGRGeometryH geometry = CROWDSIM_GDAL(OGR_F_GetGeometryRef)(feature);
  if (geometry == nullptr || field("PaperSpace") == "1" || is("Dimension") || is("Leader")) return;
  std::vector<Figure>& figures = drawing.layer(field("Layer"), is_hidden(feature)).figures;
  const size_t first = figures.size();
  add_figures(geometry, figures);
  for (size_t i = first; i < figures.size(); ++i) {
    Figure& figure = figures[i];
    figure.is_symbol = is("AcDbArc") || is("AcDbEllipse");
    figure.text = figure.has_extent() ? "" : field("Text");
    if (figure.kind == Figure::Kind::kPoint && (is("Text") || !figure.text.empty())) figure.kind = Figure::Kind::kLabel;
    if (with_widths && is("Polyline")) figure.width = width_of(feature);
  }
}

}  // namespace

Drawing read_dxf(const std::string& file_bytes) {
  DxfPrescan prescan = prescan_dxf(file_bytes);
  const std::string& bytes = prescan.mended.empty() ? file_bytes : prescan.mended;
  Drawing drawing;
  drawing.unit = prescan.unit;
  drawing.notes = std::move(prescan.notes);

  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const GdalScope scope;
  CROWDSIM_GDAL(GDALAllRegister)();
  const auto set = CROWDSIM_GDAL(CPLSetThreadLocalConfigOption);
  set("DXF_MERGE_BLOCK_GEOMETRIES", "FALSE");
  set("DXF_INCLUDE_RAW_CODE_VALUES", "TRUE");
  set("DXF_FEATURE_LIMIT_PER_BLOCK", "-1");
  // From DXF 2007 on, text is UTF-8 whatever $DWGCODEPAGE says. GDAL converts any other text from that code page.
  set("DXF_ENCODING", is_utf8(bytes) ? "UTF-8" : nullptr);
  // GDAL only reads these bytes.
  auto* data = reinterpret_cast<GByte*>(const_cast<char*>(bytes.data()));
  CROWDSIM_GDAL(VSIFCloseL)(CROWDSIM_GDAL(VSIFileFromMemBuffer)(kMemoryFile, data, bytes.size(), 0));
  const std::array<const char*, 2> drivers{"DXF", nullptr};
  const std::shared_ptr<void> file(
      CROWDSIM_GDAL(GDALOpenEx)(kMemoryFile, GDAL_OF_VECTOR, drivers.data(), nullptr, nullptr), [](void* opened) {
        if (opened != nullptr) CROWDSIM_GDAL(GDALClose)(opened);
        CROWDSIM_GDAL(VSIUnlink)(kMemoryFile);
      });
  OGRLayerH entities = file ? CROWDSIM_GDAL(GDALDatasetGetLayer)(file.get(), 0) : nullptr;
  while (entities != nullptr) {
    const std::unique_ptr<void, void (*)(void*)> feature(CROWDSIM_GDAL(OGR_L_GetNextFeature)(entities),
                                                         CROWDSIM_GDAL(OGR_F_Destroy));
    if (!feature) break;
    add_feature(feature.get(), prescan.widths_hold, drawing);
  }
  if (entities == nullptr || scope.failed()) {
    std::string cause = scope.first_error();
    if (const size_t name = cause.find(kMemoryFile); name != std::string::npos)
      cause.replace(name, std::strlen(kMemoryFile), "the file");
    if (const size_t start = cause.find("error at line"); start != std::string::npos) cause.erase(0, start);
    throw InputError("GDAL cannot read it as DXF" + (cause.empty() ? "" : ": " + cause));
  }
  return drawing;
}

}  // namespace crowdsim
