#include <fmt/format.h>

#include <charconv>
#include <mutex>

#include "sim/core/first_release.h"
#include "sim/core/text.h"
#include "sim/import/dxf_blocks.h"
#include "sim/import/gdal.h"
#include "sim/io/encoding.h"

namespace crowdsim {
namespace {

constexpr const char* kMemoryFile = "/vsimem/crowdsim.dxf";

std::string recoded(const std::string& bytes, const std::string& encoding) {
  const std::unique_ptr<char, void (*)(void*)> text(CROWDSIM_GDAL(CPLRecode)(bytes.c_str(), encoding.c_str(), "UTF-8"),
                                                    CROWDSIM_GDAL(VSIFree));
  return text.get();
}

/// Returns the name by which iconv knows a value of $DWGCODEPAGE, such as ANSI_1251 or DOS850.
std::string encoding_of(std::string_view code_page) {
  const std::string name = lower_case(code_page);
  if (name.starts_with("iso8859")) return "ISO-8859" + name.substr(7);
  return name.starts_with("ansi_") ? "CP" + name.substr(5) : name.starts_with("dos") ? "CP" + name.substr(3) : "CP1252";
}

/// Before DXF 2007, a letter that the code page lacks is written as \U+015A, or as \M+ with the number of an Asian code
/// page and two of its bytes.
std::string unescaped(std::string text) {
  constexpr std::array kAsian{"CP932", "CP950", "CP949", "CP1361", "CP936"};
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1)) {
    const std::string mark = lower_case(text.substr(at + 1, 3));
    const bool is_asian = mark >= "m+1" && mark <= "m+5";
    const size_t end = at + (is_asian ? 8 : 7);
    if ((!is_asian && !mark.starts_with("u+")) || end > text.size()) continue;
    unsigned code = 0;
    if (std::from_chars(&text[end - 4], &text[end], code, 16).ptr != &text[end] || code == 0) continue;
    if (is_asian) {
      text.replace(at, end - at,
                   recoded({static_cast<char>(code >> 8), static_cast<char>(code)}, kAsian.at(mark[2] - '1')));
    } else {
      const std::array<wchar_t, 2> letter{static_cast<wchar_t>(code), 0};
      const std::unique_ptr<char, void (*)(void*)> bytes(
          CROWDSIM_GDAL(CPLRecodeFromWChar)(letter.data(), CPL_ENC_UCS2, CPL_ENC_UTF8), CROWDSIM_GDAL(VSIFree));
      if (is_utf8(bytes.get())) text.replace(at, end - at, bytes.get());
    }
  }
  return text;
}

std::string checked_text(const std::string& text) {
  if (!is_utf8(text) && !StoredInputScope::active())
    throw InputError(
        "a name or a text is not in the code page that the drawing declares; save it as DXF 2007 or later");
  return as_utf8(text);
}

/// Returns a point or a line, at the height of its lowest vertex.
Figure figure_through(OGRGeometryH line) {
  Path path(CROWDSIM_GDAL(OGR_G_GetPointCount)(line));
  std::vector<double> heights(path.size());
  CROWDSIM_GDAL(OGR_G_GetPoints)
  (line, &path[0].x, sizeof(Position), &path[0].y, sizeof(Position), heights.data(), sizeof(double));
  for (const Position p : path) {
    if (!std::isfinite(p.x + p.y)) throw InputError("a coordinate is out of range");
  }
  Figure figure = path.size() == 1 ? Figure{Figure::Kind::kPoint, {path}} : figure_along(std::move(path));
  figure.elevation = std::ranges::min(heights);
  return figure;
}

void add_figures(OGRGeometryH geometry, std::vector<Figure>& figures) {
  if (geometry == nullptr || CROWDSIM_GDAL(OGR_G_IsEmpty)(geometry) != 0) return;
  const OGRwkbGeometryType type = CROWDSIM_GDAL(OGR_GT_Flatten)(CROWDSIM_GDAL(OGR_G_GetGeometryType)(geometry));
  if (type == wkbPoint || type == wkbLineString) return figures.push_back(figure_through(geometry));
  const size_t first = figures.size();
  for (int i = 0; i < CROWDSIM_GDAL(OGR_G_GetGeometryCount)(geometry); ++i)
    add_figures(CROWDSIM_GDAL(OGR_G_GetGeometryRef)(geometry, i), figures);
  if ((type != wkbPolygon && type != wkbTriangle) || figures.size() == first) return;
  figures[first].kind = Figure::Kind::kArea;
  for (size_t hole = first + 1; hole < figures.size(); ++hole) figures[first].paths.push_back(figures[hole].paths[0]);
  figures.resize(first + 1);
}

/// Has GDAL work out the figures of each piece.
std::vector<std::vector<Figure>> read_pieces(const DxfPrescan& prescan, const std::string& encoding) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const GdalScope scope;
  CROWDSIM_GDAL(GDALAllRegister)();
  CROWDSIM_GDAL(CPLSetThreadLocalConfigOption)("DXF_ENCODING", encoding.c_str());
  // GDAL only reads these bytes.
  auto* data = reinterpret_cast<GByte*>(const_cast<char*>(prescan.pieces.data()));
  CROWDSIM_GDAL(VSIFCloseL)(CROWDSIM_GDAL(VSIFileFromMemBuffer)(kMemoryFile, data, prescan.pieces.size(), 0));
  const std::array<const char*, 2> drivers{"DXF", nullptr};
  const std::shared_ptr<void> file(
      CROWDSIM_GDAL(GDALOpenEx)(kMemoryFile, GDAL_OF_VECTOR, drivers.data(), nullptr, nullptr), [](void* opened) {
        if (opened != nullptr) CROWDSIM_GDAL(GDALClose)(opened);
        CROWDSIM_GDAL(VSIUnlink)(kMemoryFile);
      });
  OGRLayerH entities = file ? CROWDSIM_GDAL(GDALDatasetGetLayer)(file.get(), 0) : nullptr;
  if (entities == nullptr) throw InputError("GDAL cannot read it as DXF");
  std::vector<std::vector<Figure>> pieces(prescan.piece_lines.size());
  for (size_t read = 0;; ++read) {
    const std::unique_ptr<void, void (*)(void*)> feature(CROWDSIM_GDAL(OGR_L_GetNextFeature)(entities),
                                                         CROWDSIM_GDAL(OGR_F_Destroy));
    if (scope.failed() && !prescan.used_pieces.empty()) {
      const size_t piece = prescan.used_pieces[std::min(read, prescan.used_pieces.size() - 1)];
      throw InputError(
          fmt::format("line {}: GDAL cannot read the entity that begins here", prescan.piece_lines[piece]));
    }
    if (!feature) break;
    const auto field = [&](const char* name) -> std::string {
      return CROWDSIM_GDAL(OGR_F_GetFieldAsString)(feature.get(),
                                                   CROWDSIM_GDAL(OGR_F_GetFieldIndex)(feature.get(), name));
    };
    std::vector<Figure>& figures = pieces.at(static_cast<size_t>(number_from(field("Layer")).value_or(0)));
    add_figures(CROWDSIM_GDAL(OGR_F_GetGeometryRef)(feature.get()), figures);
    for (Figure& figure : figures) figure.text = figure.has_extent() ? "" : checked_text(field("Text"));
  }
  return pieces;
}

}  // namespace

Drawing read_dxf(const std::string& file_bytes) {
  const DxfPrescan prescan = prescan_dxf(file_bytes);
  // From DXF 2007 on, text is UTF-8 whatever $DWGCODEPAGE says.
  const std::string encoding = is_utf8(file_bytes) ? "UTF-8" : encoding_of(prescan.code_page);
  const GdalScope scope;
  return unfold_dxf(prescan, read_pieces(prescan, encoding), [&](std::string_view name) {
    return checked_text(unescaped(recoded(std::string(name), encoding)));
  });
}

}  // namespace crowdsim
