// The stadium is a round bowl with a stair to each section. The spectators come in, sit down, do a wave, and leave.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "sim/scenes/scenes.h"

namespace crowdsim {
namespace {

constexpr double kSeatPitch = 0.75;
constexpr double kSpareSeats = 1.2;
constexpr double kStairRun = 14;
constexpr double kPerMetreOfStair = 0.55;  ///< So many people a second come for each metre of the stairs' width.

constexpr const char* kStadium = R"toml(version = 1

[world]
route_cell = {cell}

[routing]
avoid_jams = 0

[[floor]]
name = "grounds"
walkable = "{grounds}"

[[floor]]
name = "stands"
elevation = 7
walkable = "{stands}"

[[exit]]
name = "town"
area = "{town}"

[[source]]
name = "spectators"
area = "{town}"
batches = [{{ at = 0, count = {people}, over = {entry} }}]
state = "arriving"
profile = "adults"

[[event]]
name = "wave begins"
at = {wave}
lasts = 0.5

[[event]]
name = "wave goes round"
at = {wave}
lasts = {rounds}

[[event]]
name = "final whistle"
at = {whistle}

[[state]]
name = "arriving"
go = [{sections}]
next = [{{ arrival = true, to = "seated" }}, {{ event = "final whistle", to = "leaving" }}]

[[state]]
name = "seated"
wait = true
next = [
  {{ event = "wave begins", in = "section 1", to = "cheering" }},
  {{ event = "wave begins", in = "section {last}", to = "resting" }},
  {{ event = "wave goes round", neighbours = "cheering", within = 2.5, delay = 0.2, to = "cheering" }},
  {{ event = "final whistle", delay = {{ min = 0, max = 30 }}, to = "leaving" }},
]

[[state]]
name = "cheering"
wait = true
next = [{{ after = 1, to = "resting" }}]

[[state]]
name = "resting"
wait = true
next = [{{ after = 2, to = "seated" }}]

[[state]]
name = "leaving"
go = "town"
)toml";

}  // namespace

std::string stadium(uint64_t people) {
  constexpr double kPi = std::numbers::pi;
  const auto count = static_cast<double>(people);
  const double seats = std::max(count, 200.0) * kSpareSeats * kSeatPitch * kSeatPitch;
  const int sections = 4 * std::clamp(static_cast<int>(std::sqrt(count) / 30), 2, 32);
  const double inner = std::max(0.26 * std::sqrt(count), 12.0);
  // All rings are polygons with a side for each section, and these are their distances from the centre.
  const double tangent = std::tan(kPi / sections);
  const double outer = std::sqrt(inner * inner + seats / (sections * tangent));
  const double aisle = outer + 3;
  const double foot = aisle + kStairRun;
  const double width = std::round(std::clamp(0.3 * 2 * tangent * aisle, 2.0, 100.0));
  const auto at = [&](double distance, double section) {
    const double angle = 2 * kPi * section / sections;
    return Position{distance * std::cos(angle), distance * std::sin(angle)};
  };
  const auto corner = [&](double distance, int section) {
    return at(distance / std::cos(kPi / sections), section - 0.5);
  };
  const auto ring = [&](double from, double to) {
    std::array<std::vector<Position>, 2> corners;
    for (int i = 0; i < sections; ++i) {
      corners[0].push_back(corner(to, i));
      corners[1].push_back(corner(from, i));
    }
    return fmt::format("POLYGON ({}, {})", ring_of(corners[0]), ring_of(corners[1]));
  };

  std::string parts;
  std::vector<std::string> names;
  for (int i = 0; i < sections; ++i) {
    names.push_back(fmt::format("\"section {}\"", i + 1));
    const Position from = at(foot, i);
    const Position to = at(aisle, i);
    parts += fmt::format(
        "[[stair]]\nname = \"stair {}\"\nfloors = [\"grounds\", \"stands\"]\nfrom = [{}, {}]\nto = [{}, {}]\nwidth = "
        "{}\n"
        "[[place]]\nname = {}\nfloor = \"stands\"\narea = \"POLYGON ({})\"\nfront = [0, 0]\nspacing = {}\n",
        i + 1, from.x, from.y, to.x, to.y, width, names.back(),
        ring_of({corner(inner, i), corner(outer, i), corner(outer, i + 1), corner(inner, i + 1)}), kSeatPitch);
  }
  const double entry = std::ceil(count / (sections * width * kPerMetreOfStair));
  const double wave = entry + std::ceil(70 + 1.5 * (outer - inner));
  const double rounds = std::ceil(2 * 2 * kPi * inner / 11);
  return fmt::format(fmt::runtime(kStadium), fmt::arg("cell", count > 5e5 ? 1 : 0.5),
                     fmt::arg("grounds", ring(foot, foot + 16)), fmt::arg("stands", ring(inner, aisle)),
                     fmt::arg("town", ring(foot + 13, foot + 16)), fmt::arg("people", people), fmt::arg("entry", entry),
                     fmt::arg("wave", wave), fmt::arg("rounds", rounds), fmt::arg("whistle", wave + rounds + 5),
                     fmt::arg("sections", fmt::join(names, ", ")), fmt::arg("last", sections)) +
         parts;
}

}  // namespace crowdsim
