#include "sim/geometry/wkt_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/core/first_release.h"
#include "sim/core/limits.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr size_t kNowhere = std::string_view::npos;
constexpr const char* kPunctuationHint = "write decimals with a point, and one comma between two vertices";

/// Returns the length of a prefix such as "SRID=25832;", or 0 if there is none.
size_t srid_length(std::string_view text) {
  const size_t end = text.substr(0, 20).find(';');
  return end != kNowhere && lower_case(text.substr(0, 5)) == "srid=" ? end + 1 : 0;
}

bool begins_with_shape(std::string_view text) {
  const std::string start = lower_case(text.substr(srid_length(text), 200));
  for (const std::string_view word : {"polygon", "multipolygon", "geometrycollection"}) {
    if (!start.starts_with(word)) continue;
    const size_t next = start.find_first_not_of("zm \t\r\n", word.size());
    return next != kNowhere && (start[next] == '(' || start.compare(next, 5, "empty") == 0);
  }
  return false;
}

/// Finds the first line that begins with a shape. It gives up at a line that may hold coordinates and is no comment.
size_t start_of_shape(std::string_view text) {
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n\"", at)) != kNowhere;) {
    if (begins_with_shape(text.substr(at))) return at;
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    if (!line.starts_with('#') && line.find("((") != kNowhere) break;
    at += line.size();
  }
  return kNowhere;
}

std::string_view without_srid(std::string_view text) {
  const std::string_view srid = text.substr(0, srid_length(text));
  if (srid.ends_with("=4326;"))
    throw InputError("SRID 4326 is longitude and latitude; save it in metres, or as GeoJSON");
  if (srid.ends_with("=3857;") || srid.ends_with("=900913;") || srid.ends_with("=3395;"))
    throw InputError("this SRID is a Mercator map, whose lengths are not true; save it in UTM, or as GeoJSON");
  return text.substr(srid.size());
}

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(kSpace));
  text.remove_prefix(word.size());
  return word;
}

/// Copies one geometry for GEOS, which parses it. The copy stops at the limits, and at the mistakes that GEOS would
/// accept in silence: a NaN, and two vertices without a comma, which it takes for one with Z and M.
class WktFilter {
 public:
  /// Removes the geometry from `rest`. After an InputError, `rest` begins at the fault.
  PlainWkt take_geometry(std::string_view& rest) {
    int depth = 0;
    size_t marks = 0;
    do {
      rest.remove_prefix(std::min(rest.find_first_not_of(kSpace), rest.size()));
      const size_t end = rest.find_first_of("(),");
      if (depth == 0 && (end == kNowhere || rest[end] != '(')) return {std::string(std::exchange(rest, {}))};
      if (end == kNowhere) throw InputError("the WKT ends before its brackets are closed");
      const std::string_view words = rest.substr(0, end);
      if (rest[end] == '(' || lower_case(words).find("empty") != kNowhere) {
        copy_type(words);
      } else if (end > 0) {
        copy_vertex(words);
      }
      depth += rest[end] == '(' ? 1 : rest[end] == ')' ? -1 : 0;
      if (depth > kDeepestNesting)
        throw InputError(fmt::format("the WKT is nested too deeply; the limit is {}", kDeepestNesting));
      if (++marks > 3 * kMostVertices) throw InputError("the WKT has too many parts");
      plain_ += rest[end];
      rest.remove_prefix(end + 1);
    } while (depth > 0);
    return {std::move(plain_), std::max(highest_ - lowest_, 0.0)};
  }

 private:
  /// Drops the tags Z and M, which GEOS 3.11 refuses when they are joined to the type, as in PolygonZ.
  void copy_type(std::string_view words) {
    for (std::string_view word; !(word = take_word(words)).empty();) {
      const size_t stem = word.find_last_not_of("ZMzm") + 1;
      plain_.append(word.substr(0, stem)) += ' ';
      if (lower_case(word) != "empty") third_is_measure_ = lower_case(word.substr(stem)) == "m";
    }
  }

  void copy_vertex(const std::string_view vertex) {
    const bool begins_ring = plain_.ends_with('(');
    size_t count = 0;
    for (std::string_view words = vertex, word; !(word = take_word(words)).empty(); ++count) {
      const std::optional<double> value = number_from(word);
      if (!value) throw InputError(fmt::format("{} is not a usable coordinate; {}", in_quotes(word), kPunctuationHint));
      if (count < 2 && std::abs(*value) > kLargestCoordinate)
        throw InputError(fmt::format("{} is not a usable coordinate, since it is too large", in_quotes(word)));
      if (count < 2) plain_.append(count == 0 ? "" : " ").append(word);
      if (count != 2 || third_is_measure_) continue;
      lowest_ = std::min(lowest_, *value);
      highest_ = std::max(highest_, *value);
    }
    if (count < 2 || count > 4 || (count != std::exchange(ordinates_, count) && !begins_ring))
      throw InputError(fmt::format("bad WKT: the vertex {} has {}; {}", in_quotes(vertex), count_of(count, "number"),
                                   kPunctuationHint));
    if (++vertices_ > kMostVertices)
      throw InputError(fmt::format("the shape has more vertices than the limit of {}", with_commas(kMostVertices)));
  }

  std::string plain_;
  bool third_is_measure_ = false;
  size_t ordinates_ = 0;
  size_t vertices_ = 0;
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
};

}  // namespace

bool holds_wkt(std::string_view text) { return start_of_shape(text) != kNowhere; }

std::string_view without_wkt_title(std::string_view text) {
  const size_t start = start_of_shape(text);
  return text.substr(start == kNowhere ? 0 : start);
}

PlainWkt plain_wkt(std::string_view written) {
  std::string_view rest = without_srid(without_wkt_title(written));
  std::string migrated;
  if (StoredInputScope::active()) rest = migrated = with_decimal_points(rest);
  try {
    PlainWkt plain = WktFilter().take_geometry(rest);
    // GEOS would ignore whatever follows, such as a second polygon.
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n\",;"), rest.size()));
    if (rest.empty()) return plain;
    throw InputError(fmt::format("text follows the end of the WKT: {}; put several shapes in a GEOMETRYCOLLECTION",
                                 in_quotes(rest)));
  } catch (const InputError& error) {
    const auto line = 1 + std::ranges::count(written.substr(0, written.size() - rest.size()), '\n');
    throw InputError(line == 1 ? "" : fmt::format("line {}", line), error.what());
  }
}

}  // namespace crowdsim
