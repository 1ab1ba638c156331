#include "sim/import/grid_map.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <map>

#include "sim/core/text.h"

namespace crowdsim {
namespace {

using Ground = GridMap::Ground;

/// This keeps the longest path's time within 32 bits for all but contrived mazes, and the plan within its limit.
constexpr int32_t kLargestSide = 16384;

class LineReader {
 public:
  LineReader(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

  /// Returns the next line that is not empty, or an empty one at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      ++number_;
      std::string_view line = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
      line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
      if (!line.empty()) return line;
    }
    return {};
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(fmt::format("{}:{}", file_, std::max(number_, 1)), cause);
  }

  [[nodiscard]] int32_t number(std::string_view word, std::string_view name, int32_t min, int32_t max) const {
    int32_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error == std::errc() && end == word.data() + word.size() && value >= min && value <= max) return value;
    refuse(fmt::format("the {} must be a whole number from {} to {}, not {}", name, min, max, in_quotes(word)));
  }

 private:
  std::string_view rest_;
  const std::string& file_;
  int number_ = 0;
};

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (size_t begin = line.find_first_not_of(" \t"); begin < line.size();) {
    const size_t end = line.find_first_of(" \t", begin);
    words.push_back(line.substr(begin, end - begin));
    begin = line.find_first_not_of(" \t", end);
  }
  return words;
}

Ground ground_of(char symbol, size_t column, const LineReader& lines) {
  if (symbol == '.' || symbol == 'G' || symbol == 'S') return Ground::kLand;
  if (symbol == '@' || symbol == 'O' || symbol == 'T') return Ground::kBlocked;
  if (symbol == 'W') return Ground::kWater;
  lines.refuse(fmt::format("{} in column {} is none of . G S @ O T W", in_quotes({&symbol, 1}), column + 1));
}

Tiles<kRouteTileBits> cover(const GridMap& map) {
  Tiles<kRouteTileBits> tiles({map.width, map.height}, 0);
  for (int32_t y = 0; y < map.height; ++y) {
    for (int32_t x = 0; x < map.width; ++x) {
      if (map.at(x, y) != Ground::kBlocked) tiles.add(x, y);
    }
  }
  return tiles;
}

}  // namespace

GridMap::GridMap(std::string_view text, const std::string& file) {
  LineReader lines(text, file);
  for (std::string_view line = lines.next(); line != "map"; line = lines.next()) {
    const std::vector<std::string_view> words = words_of(line);
    const std::string_view key = words.size() == 2 ? words[0] : "";
    if (key == "width" || key == "height") {
      (key == "width" ? width : height) = lines.number(words[1], key, 1, kLargestSide);
    } else if (key != "type" || words[1] != "octile") {
      lines.refuse("a map begins with 'type octile', 'height N', 'width N' and 'map', not " + in_quotes(line));
    }
  }
  if (width == 0 || height == 0) lines.refuse("the header needs a height and a width");
  for (int32_t y = 0; y < height; ++y) {
    const std::string_view row = lines.next();
    if (row.empty()) lines.refuse(fmt::format("the map ends after {} of its {} rows", y, height));
    if (std::ssize(row) != width)
      lines.refuse(fmt::format("this row has {} cells, and the width is {}", row.size(), width));
    for (size_t x = 0; x < row.size(); ++x) cells.push_back(ground_of(row[x], x, lines));
  }
  if (!lines.next().empty()) lines.refuse(fmt::format("the map has more rows than its height of {}", height));
}

std::string GridMap::wkt() const {
  // Each run of land grows downwards into a rectangle for as long as the rows repeat it.
  using Runs = std::map<std::pair<int32_t, int32_t>, int32_t>;  // It maps a run's left and right to its top.
  std::vector<std::string> rectangles;
  Runs growing;
  for (int32_t y = 0; y <= height; ++y) {
    Runs runs;
    for (int32_t x = 0; x < width; ++x) {
      const int32_t left = x;
      while (at(x, y) == Ground::kLand) ++x;
      if (x == left) continue;
      const auto above = growing.extract({left, x});
      runs[{left, x}] = above ? above.mapped() : height - y;
    }
    for (const auto& [run, top] : growing) {
      rectangles.push_back(fmt::format("POLYGON (({0} {2}, {1} {2}, {1} {3}, {0} {3}, {0} {2}))", run.first, run.second,
                                       height - y, top));
    }
    growing = std::move(runs);
  }
  return rectangles.empty() ? "POLYGON EMPTY" : fmt::format("GEOMETRYCOLLECTION ({})", fmt::join(rectangles, ", "));
}

GridCostMap::GridCostMap(const GridMap& map) : grid(cover(map)), cells(grid.cells()) {
  const GridView view = grid.view();
  for (uint32_t cell = 0; cell < cells.size(); ++cell) {
    const Point p = view.coordinates(cell);
    const Ground own = map.at(p.x, p.y);
    if (own == Ground::kBlocked) continue;
    const auto alike = [&](unsigned d) { return map.at(p.x + step_of(d).x, p.y + step_of(d).y) == own; };
    uint32_t links = 0;
    for (unsigned d = 0; d < 8; ++d) links |= alike(d) && (d % 2 == 0 || (alike(d - 1) && alike(d + 1))) ? 1U << d : 0;
    cells[cell] = make_cell(links, 0, kCellCost);
  }
}

uint32_t GridCostMap::cell(Point at) const {
  const uint32_t index = grid.tiles().find(at.x, at.y);
  return index == kNone || cells[index] == 0 ? kNone : index;
}

std::vector<PathQuery> parse_queries(std::string_view text, const std::string& file, const GridMap& map,
                                     const GridCostMap& cost_map) {
  LineReader lines(text, file);
  std::vector<PathQuery> queries;
  std::string_view line = lines.next();
  if (line.starts_with("version")) line = lines.next();
  for (; !line.empty(); line = lines.next()) {
    // The map's name may hold spaces, and the length may be missing.
    std::vector<std::string_view> words = words_of(line);
    const auto is_number = [](std::string_view word) {
      return word.find_first_not_of("-0123456789") == std::string_view::npos;
    };
    size_t first = 2;
    while (first + 6 < words.size() && !is_number(words[first])) ++first;
    if (first + 6 > words.size())
      lines.refuse("a query needs a bucket, a map, a width, a height, and the x and y of its start and its goal");
    const int32_t width = lines.number(words[first], "width", 1, kLargestSide);
    const int32_t height = lines.number(words[first + 1], "height", 1, kLargestSide);
    if (width != map.width || height != map.height)
      lines.refuse(fmt::format("this query is for a map of {} x {}, and the map is {} x {}", width, height, map.width,
                               map.height));
    const auto cell = [&](size_t word, const char* end) {
      return cost_map.cell({lines.number(words[word], fmt::format("{}'s x", end), 0, width - 1),
                            lines.number(words[word + 1], fmt::format("{}'s y", end), 0, height - 1)});
    };
    queries.push_back({cell(first + 2, "start"), cell(first + 4, "goal")});
  }
  return queries;
}

}  // namespace crowdsim
