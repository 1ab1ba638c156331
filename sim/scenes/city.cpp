#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "sim/core/random.h"
#include "sim/input/scenario_file.h"
#include "sim/model/profiles.h"
#include "sim/scenes/scenes.h"

namespace crowdsim {
namespace {

constexpr double kPitch = 48;            ///< Streets' middles are this many metres apart.
constexpr double kPeoplePerBlock = 750;  ///< That is about 0.6 per m2 of street.
constexpr double kStationSide = 12;

constexpr std::string_view kCity = R"toml(version = 1
seed = {}

[world]
route_cell = {}
walkable = "{})"

[[crowd]]
name = "commuters"
area = "POLYGON ({})"
count = {}
choose = "random"
speed = {{ mean = {}, sd = {}, min = {}, max = {} }}
)toml";

struct Lot {
  double left;
  double bottom;
  double right;
  double top;
  [[nodiscard]] Position middle() const { return {(left + right) / 2, (bottom + top) / 2}; }
};

/// Every third street is an avenue.
double half_street(int index) { return index % 3 == 0 ? 9 : 5; }

Lot lot_at(int column, int row) {
  return {column * kPitch + half_street(column), row * kPitch + half_street(row),
          (column + 1) * kPitch - half_street(column + 1), (row + 1) * kPitch - half_street(row + 1)};
}

std::string building(const Lot& lot, double bevel) {
  const auto [l, b, r, t] = lot;
  return ring_of({{l + bevel, b},
                  {r - bevel, b},
                  {r, b + bevel},
                  {r, t - bevel},
                  {r - bevel, t},
                  {l + bevel, t},
                  {l, t - bevel},
                  {l, b + bevel}});
}

std::string rotunda(Position middle, double radius) {
  constexpr int kSides = 16;
  std::vector<Position> corners;
  for (int i = 0; i < kSides; ++i) {
    const double angle = 2 * std::numbers::pi * i / kSides;
    corners.push_back({middle.x + radius * std::cos(angle), middle.y + radius * std::sin(angle)});
  }
  return ring_of(corners);
}

/// Returns the obstacles on one lot, as WKT rings.
std::string build_on(const Lot& lot, Random random) {
  const auto [l, b, r, t] = lot;
  const auto [x, y] = lot.middle();
  constexpr double kAlley = 4;  // This is half of its width.
  switch (random.below(8)) {
    case 0:
      return rotunda({x, y}, random.uniform(7, 14));
    case 1:
      return building({l, b, x - kAlley, t}, 1) + ", " + building({x + kAlley, b, r, t}, 1);
    case 2:
      return building({l, b, r, y - kAlley}, 1) + ", " + building({l, y + kAlley, r, t}, 1);
    case 3:  // A diagonal lane cuts this lot.
      return ring_of({{l + 6, b}, {r, b}, {r, t - 6}}) + ", " + ring_of({{l, b + 6}, {r - 6, t}, {l, t}});
    default:
      return building(lot, random.uniform(2, 7));
  }
}

}  // namespace

std::string city_text(uint64_t people, uint64_t seed, int closures) {
  constexpr double kAspect = 1.6;
  const double blocks = static_cast<double>(people) / kPeoplePerBlock;
  const int rows = std::max(3, static_cast<int>(std::lround(std::sqrt(blocks / kAspect))));
  const int columns = std::max(5, static_cast<int>(std::ceil(blocks / rows)));

  std::string parts;
  struct Station {
    const char* name;
    int column;
    int row;
  };
  const int far_column = columns - 1 - columns / 6;
  const int far_row = rows - 1 - rows / 6;
  const std::array stations{Station{"south-west", columns / 6, rows / 6}, Station{"south-east", far_column, rows / 6},
                            Station{"north-west", columns / 6, far_row}, Station{"north-east", far_column, far_row}};
  for (const Station& station : stations) {
    const auto [x, y] = lot_at(station.column, station.row).middle();
    constexpr double kHalf = kStationSide / 2;
    parts += fmt::format("\n[[exit]]\nname = \"{}\"\narea = \"{}\"\n", station.name,
                         rectangle(x - kHalf, y - kHalf, x + kHalf, y + kHalf));
  }

  const std::string outline = rectangle_ring(-half_street(0), -half_street(0), columns * kPitch + half_street(columns),
                                             rows * kPitch + half_street(rows));
  std::string plan = "POLYGON (" + outline;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      if (std::ranges::any_of(stations, [&](const Station& s) { return s.column == column && s.row == row; })) continue;
      plan += ", " + build_on(lot_at(column, row),
                              Random(seed, Purpose::kScene, static_cast<uint64_t>(row) * columns + column));
    }
  }

  for (int closure = 1; closure <= closures; ++closure) {
    Random random(seed, Purpose::kScene, ~static_cast<uint64_t>(closure));
    const auto column = static_cast<int>(1 + random.below(columns - 1));
    const double y = lot_at(column, static_cast<int>(random.below(rows))).middle().y;
    parts += fmt::format("\n[[door]]\nname = \"closure {0}\"\nfrom = [{1}, {3}]\nto = [{2}, {3}]\ncloses = {0}\n",
                         closure, column * kPitch - half_street(column), column * kPitch + half_street(column), y);
  }
  const double cell = people <= 100'000 ? 0.5 : people <= 2'000'000 ? 1 : 2;  // No lane is narrower than 8 m.
  const Distribution speed = profiles().front().speed;
  return fmt::format(kCity, seed, cell, plan, outline, people, speed.mean, speed.sd, speed.min, speed.max) + parts;
}

Scenario city(uint64_t people, uint64_t seed, int closures) {
  return parse_scenario(city_text(people, seed, closures), "city");
}

}  // namespace crowdsim
