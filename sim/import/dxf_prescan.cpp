#include "sim/import/dxf_prescan.h"

#include <fmt/format.h>

#include <span>
#include <utility>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/import/dxf_clips.h"
#include "sim/import/dxf_splines.h"

namespace crowdsim {
namespace {

constexpr double kSurveyFoot = 1200.0 / 3937;
/// These are the metres in a unit, indexed by the value of $INSUNITS.
constexpr std::array kUnits{
    0.0, 0.0254, 0.3048, 1609.344, 0.001, 0.01, 1.0, 1000.0, 0.0, 2.54e-5,     0.9144,           0.0,
    0.0, 1e-6,   0.1,    10.0,     100.0, 0.0,  0.0, 0.0,    0.0, kSurveyFoot, kSurveyFoot / 12, 3 * kSurveyFoot};
constexpr std::array kShapes{"LINE",  "LWPOLYLINE", "POLYLINE", "CIRCLE", "ARC",   "ELLIPSE", "SPLINE", "HATCH",
                             "SOLID", "TRACE",      "3DFACE",   "MLINE",  "POINT", "TEXT",    "MTEXT",  "ATTRIB"};
constexpr std::array kAnnotations{"DIMENSION", "ARC_DIMENSION", "LARGE_RADIAL_DIMENSION",
                                  "LEADER",    "MULTILEADER",   "MLEADER",
                                  "TOLERANCE", "ACAD_TABLE",    "ATTDEF",
                                  "VIEWPORT",  "XLINE",         "RAY",
                                  "WIPEOUT"};
/// About so many vertices stand for a circle.
constexpr double kCurve = 45;

/// This is what the scan keeps of a block until it knows whether the drawing uses it.
struct BlockScan {
  DxfBlock block;
  std::string pieces{};
  double vertices = 0;
  size_t tapered = 0;
  std::map<std::string_view, size_t> unread{};
  std::optional<double> unfolded{};
};

std::array<double, 3> triple_at(const DxfRecord& record, int code, int step, std::array<double, 3> absent = {}) {
  return {record.number(code, absent[0]), record.number(code + step, absent[1]),
          record.number(code + 2 * step, absent[2])};
}

/// Writes the groups but for the layer, extended data and embedded objects.
std::string text_of(std::span<const DxfGroup> groups) {
  std::string text;
  for (const auto& [code, value] : groups) {
    if (code == 101) break;
    if (code != 8 && code < 999) fmt::format_to(std::back_inserter(text), "{}\n{}\n", code, value);
  }
  return text;
}

double vertices_in(const DxfRecord& record) {
  const bool is_spline = record.kind == "SPLINE";
  double vertices =
      is_spline || record.kind == "CIRCLE" || record.kind == "ARC" || record.kind == "ELLIPSE" ? kCurve : 0;
  for (const DxfGroup& group : record.groups) {
    if (group.code == 10 || group.code == 11) vertices += is_spline ? kCurve / 4 : 1;
    if (group.code == 42 && group.number() != 0) vertices += kCurve / 4;  // This group is a bulge.
  }
  return std::max(vertices, 1.0);
}

class DxfScanner {
 public:
  DxfPrescan run(std::string_view text) {
    DxfRecords records(text);
    for (std::string_view last; last != "EOF";) {
      const std::optional<DxfRecord> record = records.next();
      if (!record && last == "ENDSEC" && saw_entities_) break;
      if (!record) throw InputError(fmt::format("the drawing is cut short at line {}", records.line()));
      take(*record);
      last = record->kind;
    }
    prescan_.pieces = "0\nSECTION\n2\nENTITIES\n";
    if (use(model_, 0) > kMostDrawnVertices) {
      throw InputError(fmt::format("with its blocks unfolded, it has more than the limit of {} vertices",
                                   with_commas(kMostDrawnVertices)));
    }
    prescan_.pieces += "0\nENDSEC\n0\nEOF\n";
    prescan_.model = std::move(model_.block);
    for (auto& [name, scan] : blocks_) prescan_.blocks[name] = std::move(scan.block);
    for (DxfInsert& insert : prescan_.inserts) insert.clip = clips_.boundary_in(insert.dictionary);
    add_notes();
    return std::move(prescan_);
  }

 private:
  void take(const DxfRecord& record) {
    const std::string_view kind = record.kind;
    if (kind == "VERTEX" || kind == "SEQEND") return take_vertex(record);
    in_polyline_ = false;
    if (kind == "SECTION") {
      take_section(record);
    } else if (kind == "ENDSEC" || kind == "ENDBLK" || kind == "EOF") {
      scan_ = nullptr;
    } else if (kind == "BLOCK") {
      scan_ = &blocks_[lower_case(record.text(2))];
      scan_->block.name = record.text(2);
      scan_->block.base = triple_at(record, 10, 10);
    } else if (kind == "LAYER") {
      prescan_.layers.push_back({record.text(2), record.number(62) < 0, record.has_flag(70, 1)});
    } else if (scan_ == nullptr) {
      clips_.take(record);
    } else if (record.number(67) == 0 && std::ranges::count(kAnnotations, kind) == 0) {
      take_entity(record);
    }
  }

  void take_section(const DxfRecord& record) {
    scan_ = record.text(2) == "ENTITIES" ? &model_ : nullptr;
    saw_entities_ = saw_entities_ || scan_ != nullptr;
    for (size_t i = 1; i < record.groups.size(); ++i) {
      const std::string_view variable = record.groups[i - 1].value;
      const DxfGroup& group = record.groups[i];
      if (variable == "$DWGCODEPAGE") prescan_.code_page = group.value;
      if (variable == "$INSUNITS" && group.number() >= 0 && group.number() < kUnits.size()) {
        if (const double unit = kUnits.at(static_cast<size_t>(group.number())); unit > 0) prescan_.unit = unit;
      }
    }
  }

  void take_entity(const DxfRecord& record) {
    const std::string_view kind = record.kind;
    if (kind != "INSERT" && std::ranges::count(kShapes, kind) == 0) {
      ++scan_->unread[kind];
      return;
    }
    DxfEntity& entity =
        scan_->block.entities.emplace_back(DxfEntity{.layer = record.text(8).empty() ? "0" : record.text(8),
                                                     .invisible = record.number(60) != 0,
                                                     .is_arc = kind == "ARC" || kind == "ELLIPSE",
                                                     .is_text = kind.ends_with("TEXT") || kind == "ATTRIB",
                                                     .first_piece = prescan_.piece_lines.size()});
    if (kind == "INSERT") return take_insert(record, entity);
    scan_->vertices += vertices_in(record);
    if (scan_->vertices > kMostDrawnVertices) return;  // The block is refused if it is used.
    if (kind == "HATCH") return take_hatch(record, entity);
    if (kind == "SPLINE") return take_spline(record);
    in_polyline_ = kind == "POLYLINE";
    tapers_ = false;
    if (kind.ends_with("POLYLINE")) take_widths(record);
    add_piece(kind == "TRACE" ? "SOLID" : kind == "ATTRIB" ? "TEXT" : kind, record.line, text_of(record.groups));
  }

  void add_piece(std::string_view kind, size_t line, const std::string& groups) {
    written_ += groups.size();
    if (written_ > 2 * kLargestPlanFile)
      throw InputError(fmt::format("line {}: its curves and hatches have more vertices than the limit", line));
    scan_->pieces += fmt::format("0\n{}\n8\n{}\n{}", kind, prescan_.piece_lines.size(), groups);
    prescan_.piece_lines.push_back(line);
    ++scan_->block.entities.back().pieces;
  }

  void take_vertex(const DxfRecord& record) {
    if (!in_polyline_) return;
    in_polyline_ = record.kind == "VERTEX";
    scan_->vertices += vertices_in(record);
    scan_->pieces += fmt::format("0\n{}\n{}", record.kind, text_of(record.groups));
    take_widths(record);
  }

  void take_widths(const DxfRecord& record) {
    double& widest = scan_->block.entities.back().width;
    for (const DxfGroup& group : record.groups) {
      if ((group.code != 40 && group.code != 41 && group.code != 43) || group.number() <= 0) continue;
      if (widest > 0 && group.number() != widest && !std::exchange(tapers_, true)) ++scan_->tapered;
      widest = std::max(widest, group.number());
    }
  }

  void take_spline(const DxfRecord& record) {
    DxfSpline spline;
    for (const auto& [code, value] : record.groups) spline.take(code, value);
    const std::optional<std::string> polyline = spline.replacement();
    if (!polyline) return add_piece("SPLINE", record.line, text_of(record.groups));
    if (!polyline->empty()) add_piece("LWPOLYLINE", record.line, *polyline);
  }

  /// GDAL would chain the edges of all loops into one polygon, so each loop becomes a hatch of its own.
  void take_hatch(const DxfRecord& record, DxfEntity& entity) {
    constexpr unsigned kRoundText = 8;
    const double style = record.number(75);
    entity.deepest_loop = style == 2 ? 0 : style == 1 ? 1 : SIZE_MAX;
    const auto [x, y, z] = triple_at(record, 210, 10, {0, 0, 1});
    const std::string head = fmt::format("30\n{}\n210\n{}\n220\n{}\n230\n{}\n91\n1\n", record.number(30), x, y, z);
    const auto end = std::ranges::find(record.groups, 75, &DxfGroup::code);
    for (auto loop = std::ranges::find(record.groups.begin(), end, 92, &DxfGroup::code); loop != end;) {
      const auto next = std::ranges::find(loop + 1, end, 92, &DxfGroup::code);
      if (!DxfRecord{"", 0, {*loop}}.has_flag(92, kRoundText))
        add_piece("HATCH", record.line, head + text_of({loop, next}) + "75\n0\n");
      loop = next;
    }
  }

  void take_insert(const DxfRecord& record, DxfEntity& entity) {
    const auto count = [&](int code) { return static_cast<size_t>(std::clamp(record.number(code), 1.0, 1e9)); };
    entity.insert = prescan_.inserts.size();
    prescan_.inserts.push_back({.block = lower_case(record.text(2)),
                                .at = triple_at(record, 10, 10),
                                .scale = triple_at(record, 41, 1, {1, 1, 1}),
                                .normal = triple_at(record, 210, 10, {0, 0, 1}),
                                .degrees = record.number(50),
                                .columns = count(70),
                                .rows = count(71),
                                .spacing = {record.number(44), record.number(45)},
                                .dictionary = record.text(360)});
  }

  /// Passes a block and those in it on to GDAL, and returns about how many vertices it unfolds to.
  double use(BlockScan& scan, int depth) {
    if (scan.unfolded) return *scan.unfolded;
    if (depth > kDeepestNesting)
      throw InputError(fmt::format("its blocks hold themselves, or nest deeper than the limit of {}", kDeepestNesting));
    double vertices = scan.vertices;
    for (const DxfEntity& entity : scan.block.entities) {
      if (!entity.insert) continue;
      const DxfInsert& insert = prescan_.inserts[*entity.insert];
      const double inside = use(blocks_[insert.block], depth + 1);
      empty_inserts_ += inside == 0 ? 1 : 0;
      vertices += static_cast<double>(insert.columns * insert.rows) * (1 + inside);
    }
    prescan_.pieces += std::exchange(scan.pieces, {});
    for (const DxfEntity& entity : scan.block.entities) {
      for (size_t i = 0; i < entity.pieces; ++i) prescan_.used_pieces.push_back(entity.first_piece + i);
    }
    for (const auto& [kind, count] : scan.unread) unread_[kind] += count;
    tapered_ += scan.tapered;
    return scan.unfolded.emplace(vertices);
  }

  void add_notes() {
    if (empty_inserts_ > 0)
      prescan_.notes.push_back(
          fmt::format("ignored {} of blocks that are empty or in other files", count_of(empty_inserts_, "insert")));
    for (const auto& [kind, count] : unread_)
      prescan_.notes.push_back(fmt::format("ignored {} of type {}", count_of(count, "object"), in_quotes(kind)));
    if (tapered_ > 0)
      prescan_.notes.push_back(
          fmt::format("took the greatest width for {} of varying width", count_of(tapered_, "polyline")));
  }

  DxfPrescan prescan_;
  BlockScan model_;
  std::map<std::string, BlockScan> blocks_;
  BlockScan* scan_ = nullptr;  ///< Entities belong to this block. It is null in the other sections.
  DxfClips clips_;
  bool saw_entities_ = false;
  bool in_polyline_ = false;
  bool tapers_ = false;  ///< The last polyline has been counted as tapered.
  size_t written_ = 0;   ///< The pieces of all blocks have so many bytes.
  size_t tapered_ = 0;
  size_t empty_inserts_ = 0;
  std::map<std::string_view, size_t> unread_;
};

}  // namespace

DxfPrescan prescan_dxf(std::string_view text) { return DxfScanner().run(text); }

}  // namespace crowdsim
