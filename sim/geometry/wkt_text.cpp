#include "sim/geometry/wkt_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/core/limits.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr size_t kNowhere = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/// The length of the "SRID=4326;" that it may begin with.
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

/// Lines above it are skipped, unless they hold what may be coordinates.
size_t start_of_shape(std::string_view text) {
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n\"", at)) != kNowhere;) {
    if (begins_with_shape(text.substr(at))) return at;
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    if (!line.starts_with('#') && line.find("((") != kNowhere) break;
    at += line.size();
  }
  return kNowhere;
}

/// With decimal points, the first vertex has two numbers before any comma.
bool has_decimal_commas(std::string_view text) {
  if (text.substr(0, text.rfind(')')).find(';') != kNowhere) return true;
  if (text.find('.') != kNowhere) return false;
  for (size_t at = 0; (at = text.find_first_of("(,", at)) != kNowhere;) {
    const size_t begin = text.find_first_not_of(" \t\r\n+-", ++at);
    if (begin == kNowhere || !is_digit(text[begin])) continue;
    const size_t end = text.find_first_not_of("0123456789", begin);
    if (end != kNowhere && (text[end] == ',' || text[end] == ')')) return true;  // a vertex of one number
  }
  return false;
}

class Rewriter {
 public:
  Rewriter(std::string_view written, size_t start) : whole_(written), rest_(written.substr(start)) {
    const std::string_view srid = rest_.substr(0, srid_length(rest_));
    if (srid.ends_with("=4326;")) refuse("SRID 4326 is longitude and latitude; save it in metres, or as GeoJSON");
    if (srid.ends_with("=3857;") || srid.ends_with("=900913;") || srid.ends_with("=3395;"))
      refuse("this SRID is a Mercator map, whose lengths are not true; save it in UTM, or as GeoJSON");
    rest_.remove_prefix(srid.size());
    decimal_commas_ = has_decimal_commas(rest_);
  }

  PlainWkt run() {
    do {
      skip(kSpace);
      if (rest_.empty() && depth_ > 0) refuse("the WKT ends before its brackets are closed");
      if (rest_.empty()) break;
      token();
    } while (depth_ > 0 || !plain_.ends_with(')'));
    skip(" \t\r\n\",;");
    if (!rest_.empty())
      refuse(fmt::format("text follows the end of the WKT: {}; put several shapes in a GEOMETRYCOLLECTION",
                         in_quotes(rest_)));
    return {std::move(plain_), std::max(highest_ - lowest_, 0.0)};
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    const auto line = std::ranges::count(whole_.substr(0, whole_.size() - rest_.size()), '\n');
    throw InputError(line == 0 ? "" : fmt::format("line {}", line + 1), cause);
  }
  void skip(std::string_view set) { rest_.remove_prefix(std::min(rest_.find_first_not_of(set), rest_.size())); }

  void token() {
    const char c = rest_.front();
    if (is_letter(c)) return word();
    if (c != '(' && c != ')' && c != ',' && c != ';') return vertex();
    depth_ += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth_ > kDeepestNesting) refuse(fmt::format("the WKT is nested too deeply; the limit is {}", kDeepestNesting));
    if (++marks_ > 3 * kMostVertices) refuse("the WKT has too many parts");
    plain_ += c == ';' ? ',' : c;
    rest_.remove_prefix(1);
  }

  void word() {
    const auto size = static_cast<size_t>(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
    const std::string name = lower_case(rest_.substr(0, size));
    if (name == "nan" || name.starts_with("inf")) refuse(in_quotes(name) + " is not a usable coordinate");
    const size_t stem = name.find_last_not_of("zm") + 1;
    if (stem > 0) plain_.append(rest_.substr(0, stem)) += ' ';
    if (name != "empty") measured_ = name.substr(stem) == "m";
    rest_.remove_prefix(size);
  }

  double number() {
    size_t size = rest_.find_first_of(" \t\r\n(),;");
    if (decimal_commas_ && size < rest_.size() - 1 && rest_[size] == ',' && is_digit(rest_[size + 1]))
      size = rest_.find_first_of(" \t\r\n(),;", size + 1);
    const std::string_view digits = rest_.substr(0, size);
    const std::optional<double> value = number_from(digits);
    if (!value) refuse("bad WKT: expected a number, not " + in_quotes(digits));
    rest_.remove_prefix(digits.size());
    skip(kSpace);
    return *value;
  }

  void vertex() {
    const std::string_view from = rest_;
    std::array<double, 4> values{};
    size_t count = 0;
    while (!rest_.empty() && std::string_view("(),;").find(rest_.front()) == kNowhere && count < values.size())
      values.at(count++) = number();
    if (count < 2 || (!plain_.ends_with('(') && count != ordinates_))
      refuse(fmt::format("bad WKT: the vertex at {} has {} numbers; is a comma missing, or one too many?",
                         in_quotes(from.substr(0, 30)), count));
    if (std::max(std::abs(values[0]), std::abs(values[1])) > kLargestCoordinate)
      refuse(fmt::format("({} {}) is not a usable coordinate", values[0], values[1]));
    if (++vertices_ > kMostVertices)
      refuse(fmt::format("the shape has more vertices than the limit of {}", with_commas(kMostVertices)));
    ordinates_ = count;
    if (count > 2 && !measured_) {
      lowest_ = std::min(lowest_, values[2]);
      highest_ = std::max(highest_, values[2]);
    }
    fmt::format_to(std::back_inserter(plain_), "{} {}", values[0], values[1]);
  }

  std::string_view whole_;
  std::string_view rest_;
  std::string plain_;
  bool decimal_commas_ = false;
  bool measured_ = false;  ///< The third number is no height.
  int depth_ = 0;
  size_t ordinates_ = 0;
  size_t vertices_ = 0;
  size_t marks_ = 0;
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
};

}  // namespace

bool holds_wkt(std::string_view text) { return start_of_shape(text) != kNowhere; }

PlainWkt plain_wkt(std::string_view written) {
  const size_t start = start_of_shape(written);
  return Rewriter(written, start == kNowhere ? 0 : start).run();
}

std::string ring_of(const std::vector<Position>& corners) {
  std::string ring = "(";
  for (const Position p : corners) ring += fmt::format("{:.12g} {:.12g}, ", p.x, p.y);
  return ring + fmt::format("{:.12g} {:.12g})", corners[0].x, corners[0].y);
}

std::string rectangle_ring(double left, double bottom, double right, double top) {
  return ring_of({{left, bottom}, {right, bottom}, {right, top}, {left, top}});
}

std::string rectangle(double left, double bottom, double right, double top) {
  return "POLYGON (" + rectangle_ring(left, bottom, right, top) + ")";
}

}  // namespace crowdsim
