#include "sim/import/dxf_prescan.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/import/dxf_splines.h"

namespace crowdsim {
namespace {

/// These are the metres in a unit, indexed by the value of $INSUNITS.
constexpr std::array kUnits{0.0, 0.0254, 0.3048, 1609.344, 0.001, 0.01,  1.0, 1000.0, 0.0, 0.0, 0.9144,
                            0.0, 0.0,    0.0,    0.1,      10.0,  100.0, 0.0, 0.0,    0.0, 0.0, 1200.0 / 3937};
constexpr std::array kRead{"LINE",   "LWPOLYLINE", "POLYLINE", "VERTEX",      "SEQEND",   "CIRCLE",
                           "ARC",    "ELLIPSE",    "SPLINE",   "HATCH",       "SOLID",    "3DFACE",
                           "MLINE",  "POINT",      "TEXT",     "MTEXT",       "INSERT",   "ATTRIB",
                           "ATTDEF", "DIMENSION",  "LEADER",   "MULTILEADER", "VIEWPORT", "EOF"};
/// About so many vertices stand for a circle.
constexpr double kCurve = 45;

struct Insert {
  std::string block;
  double columns = 1;
  double rows = 1;
};

struct Block {
  double vertices = 0;
  std::vector<Insert> inserts;
  std::optional<double> unfolded;
};

class DxfScanner {
 public:
  explicit DxfScanner(std::string_view text) : rest_(text), copied_(text.data()) {}

  DxfPrescan run() {
    while (entity_ != "EOF") {
      if (rest_.empty()) {
        if (entity_ == "ENDSEC" && saw_entities_) break;
        throw InputError(fmt::format("the drawing is cut short at line {}", line_));
      }
      const char* const group = rest_.data();
      const std::string_view word = next_line();
      int code = 0;
      if (const auto [end, error] = std::from_chars(word.begin(), word.end(), code);
          error != std::errc() || end != word.end())
        throw InputError(fmt::format("line {}: expected a DXF group code, not {}", line_, in_quotes(word)));
      if (code == 0) end_entity(group);
      take(code, next_line());
    }
    if (!prescan_.mended.empty()) prescan_.mended.append(copied_, rest_.begin());
    prescan_.widths_hold = !scales_blocks_ || !has_wide_block_;
    if (!prescan_.widths_hold) prescan_.notes.emplace_back("ignored the widths of polylines, since some lie in blocks");
    if (unfolded(drawing_, 0) > kMostDrawnVertices) {
      throw InputError(fmt::format("with its blocks unfolded, it has more than the limit of {} vertices",
                                   with_commas(kMostDrawnVertices)));
    }
    const auto is_empty = [&](const Insert& insert) { return blocks_[insert.block].unfolded.value_or(0) == 0; };
    if (const auto empty = std::ranges::count_if(drawing_.inserts, is_empty))
      prescan_.notes.push_back(
          fmt::format("ignored {} of blocks that are empty or in other files", count_of(empty, "insert")));
    for (const auto& [kind, count] : unread_)
      prescan_.notes.push_back(fmt::format("ignored {} of type {}", count_of(count, "object"), in_quotes(kind)));
    return prescan_;
  }

 private:
  std::string_view next_line() {
    const size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
    std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(end);
    rest_.remove_prefix(std::min<size_t>(rest_.starts_with("\r\n") ? 2 : 1, rest_.size()));
    ++line_;
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    return line.substr(0, line.find_last_not_of(" \t") + 1);
  }

  void end_entity(const char* next) {
    if (const auto replacement =
            spline_ && prescan_.mended.size() < kLargestPlanFile ? spline_->replacement() : std::nullopt) {
      prescan_.mended.append(copied_, entity_start_) += *replacement;
      copied_ = next;
    }
    spline_.reset();
    entity_start_ = next;
  }

  void begin_entity(std::string_view kind) {
    entity_ = kind;
    if (kind == "ENDSEC" || kind == "ENDBLK") block_ = nullptr;
    if (block_ == nullptr) return;
    if (kind == "INSERT" || kind == "DIMENSION") block_->inserts.emplace_back();
    if (kind == "CIRCLE" || kind == "ARC" || kind == "ELLIPSE" || kind == "SPLINE") block_->vertices += kCurve;
    if (std::ranges::count(kRead, kind) == 0) ++unread_[kind];
    if (kind == "SPLINE") spline_.emplace();
  }

  void take(int code, std::string_view value) {
    const auto number = [&] { return number_from(value).value_or(0); };
    if (code == 0) return begin_entity(value);
    if (code == 9) variable_ = value;
    if (code == 70 && entity_ == "SECTION" && variable_ == "$INSUNITS" && number() >= 0 && number() < kUnits.size()) {
      if (const double unit = kUnits.at(static_cast<size_t>(number())); unit > 0) prescan_.unit = unit;
    }
    if (code == 2 && entity_ == "SECTION" && value == "ENTITIES") {
      block_ = &drawing_;
      saw_entities_ = true;
    }
    if (code == 2 && entity_ == "BLOCK") block_ = &blocks_[lower_case(value)];
    if (block_ == nullptr || entity_ == "BLOCK") return;
    entity_ == "INSERT" || entity_ == "DIMENSION" ? take_insert(code, value) : take_figure(code, value);
  }

  void take_figure(int code, std::string_view value) {
    const auto is_set = [&] { return number_from(value).value_or(0) != 0; };
    if (code == 10 || code == 11) block_->vertices += spline_ ? kCurve / 4 : 1;
    if (code == 42 && is_set()) block_->vertices += kCurve / 4;  // This group is a bulge.
    if (block_ != &drawing_ && entity_.ends_with("POLYLINE") && (code == 40 || code == 43) && is_set())
      has_wide_block_ = true;
    if (spline_ && block_->vertices < kMostDrawnVertices) spline_->take(code, value);
  }

  void take_insert(int code, std::string_view value) {
    const auto number = [&] { return number_from(value).value_or(0); };
    if (entity_ == "INSERT" && (code == 41 || code == 42) && std::abs(number()) != 1) scales_blocks_ = true;
    Insert& insert = block_->inserts.back();
    if (code == 2) insert.block = lower_case(value);
    if (entity_ == "INSERT" && (code == 70 || code == 71))
      (code == 70 ? insert.columns : insert.rows) = std::clamp(number(), 1.0, 1e9);
  }

  double unfolded(Block& block, int depth) {
    if (block.unfolded) return *block.unfolded;
    if (depth > kDeepestNesting)
      throw InputError(fmt::format("its blocks hold themselves, or nest deeper than the limit of {}", kDeepestNesting));
    double vertices = block.vertices;
    for (const Insert& insert : block.inserts)
      vertices += insert.columns * insert.rows * (1 + unfolded(blocks_[insert.block], depth + 1));
    return block.unfolded.emplace(vertices);
  }

  std::string_view rest_;
  const char* copied_;  ///< The mended text has come this far.
  const char* entity_start_ = nullptr;
  std::optional<DxfSpline> spline_;
  bool scales_blocks_ = false;
  bool has_wide_block_ = false;
  size_t line_ = 0;
  std::string_view entity_;
  std::string_view variable_;
  bool saw_entities_ = false;
  Block drawing_;
  std::map<std::string, Block> blocks_;
  Block* block_ = nullptr;
  std::map<std::string_view, size_t> unread_;
  DxfPrescan prescan_;
};

}  // namespace

DxfPrescan prescan_dxf(std::string_view text) { return DxfScanner(text).run(); }

}  // namespace crowdsim
