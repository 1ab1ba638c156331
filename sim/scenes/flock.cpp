// Flocks roam a square with pillars, and scatter from a few hunters.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/scenes/scenes.h"

namespace crowdsim {
namespace {

constexpr const char* kFlock = R"toml(version = 1

[world]
walkable = "POLYGON ({plan})"

[[crowd]]
name = "flock"
area = "{square}"
count = {flock}
state = "flocking"

[[crowd]]
name = "hunters"
area = "{square}"
count = {hunters}
state = "prowling"
radius = 0.35

[[state]]
name = "flocking"
flock = true
next = [{{ neighbours = "hunting", within = 3, delay = 0.2, to = "scattering" }}]

[[state]]
name = "scattering"
flee_from = "hunting"
range = 6
speed_factor = 2
next = [{{ arrival = true, to = "flocking" }}]

[[state]]
name = "prowling"
wander = true
next = [{{ after = {{ min = 5, max = 20 }}, neighbours = "flocking", within = 8, to = "hunting" }}]

[[state]]
name = "hunting"
follow = ["flocking", "scattering"]
speed_factor = 1.6
next = [{{ arrival = true, to = "prowling" }}, {{ after = 8, to = "prowling" }}]
)toml";

}  // namespace

std::string flock(uint64_t people) {
  constexpr double kBlock = 40;  // Each block has a pillar in the middle.
  constexpr double kDensity = 0.25;
  const int rows =
      std::max(static_cast<int>(std::lround(std::sqrt(static_cast<double>(people) / kDensity / 1.5) / kBlock)), 1);
  const int columns = (3 * rows + 1) / 2;
  std::vector<std::string> rings{rectangle_ring(0, 0, columns * kBlock, rows * kBlock)};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const auto [x, y] = Position{(column + 0.5) * kBlock, (row + 0.5) * kBlock};
      rings.push_back(ring_of({{x - 3, y}, {x, y - 3}, {x + 3, y}, {x, y + 3}}));
    }
  }
  const uint64_t hunters = (people + 499) / 500;
  return fmt::format(fmt::runtime(kFlock), fmt::arg("plan", fmt::join(rings, ", ")),
                     fmt::arg("square", "POLYGON (" + rings.front() + ")"), fmt::arg("flock", people - hunters),
                     fmt::arg("hunters", hunters));
}

}  // namespace crowdsim
