// The festival is a field with a stage and a row of stalls, one of which catches fire.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/scenes/scenes.h"

namespace crowdsim {
namespace {

constexpr int kStalls = 6;

constexpr const char* kFestival = R"toml(version = 1

[world]
walkable = "GEOMETRYCOLLECTION (POLYGON ({field}), {lanes})"
route_cell = {cell}

[[place]]
name = "pit"
area = "{pit}"

[[place]]
name = "meadow"
area = "{meadow}"

[[crowd]]
name = "fans"
area = "{pit}"
count = {fans}
state = "listening"
profile = "adults"

[[crowd]]
name = "friends"
area = "{meadow}"
count = {friends}
state = "strolling"
profile = "adults"
groups = {{ min = 1, max = 4 }}

[[state]]
name = "listening"
wait = true
next = [{{ chance = 0.001, to = "strolling" }}, {{ denser_than = 4, after = 10, to = "strolling" }}]

[[state]]
name = "strolling"
go = "meadow"
speed_factor = 0.7
next = [{{ arrival = true, to = {{ chatting = {chats}, "to the stage" = {returns}, queuing = 1 }} }}]

[[state]]
name = "chatting"
wait = true
next = [{{ after = {{ min = 5, max = 40 }}, to = "strolling" }}]

[[state]]
name = "to the stage"
go = "pit"
next = [{{ arrival = true, to = "listening" }}, {{ denser_than = 2.5, in = "pit", to = "listening" }}]

[[state]]
name = "queuing"
queue = [{stalls}]
next = [{{ arrival = true, to = "strolling" }}]

[[hazard]]
name = "fire"
at = [{fire_x}, {fire_y}]
starts = 60
speed = 0.15
reach = {fire_reach}

[[hazard]]
name = "smoke"
at = [{fire_x}, {fire_y}]
starts = 62
speed = 0.45
reach = {smoke_reach}
cost = 3
speed_factor = 0.7
visibility = 5

[[event]]
name = "announcement"
at = 150

[alarm]
event = "announcement"
sight = 20
passes = 3
delay = {{ distribution = "lognormal", mean = 6, sd = 4 }}
)toml";

}  // namespace

std::string festival(uint64_t people) {
  const double count = std::max(static_cast<double>(people), 1000.0);
  const double depth = 10 * std::ceil(std::sqrt(count / 0.7) / 10);
  const double width = 1.6 * depth;
  const double lane = std::round(std::min(std::max(count / 1200, 4.0), 0.1 * depth));

  std::string parts;
  std::vector<std::string> holes{rectangle_ring(0, 0, width, depth),
                                 rectangle_ring(-1, 0.3 * depth, 0.08 * width, 0.7 * depth)};
  std::vector<std::string> stalls;
  Position fire;
  for (int i = 0; i < kStalls; ++i) {
    const double x = width * (0.55 + 0.18 * (i % 3));
    const double way = i < 3 ? -1 : 1;
    const double y = i < 3 ? depth - 3 : 3;
    holes.push_back(rectangle_ring(x - 3, y, x + 3, y - way * 4));
    stalls.push_back(fmt::format("\"stall {}\"", i + 1));
    parts += fmt::format(
        "[[counter]]\nname = {0}\nat = [[{1}, {4}], [{2}, {4}], [{3}, {4}]]\nqueue = [[{2}, {5}], [{2}, {6}]]\n"
        "service = {{ distribution = \"lognormal\", mean = 15, sd = 6 }}\n",
        stalls.back(), x - 1.5, x, x + 1.5, y + way * 0.5, y + way * 2.2, y + way * 14);
    if (i == 0) fire = {x - 3.5, y + 1};
  }
  std::vector<std::string> lanes;
  const auto add_exit = [&](const char* name, Position middle, Position out) {
    const auto strip = [&](double from, double to) {
      return rectangle(middle.x + out.x * from - out.y * lane / 2, middle.y + out.y * from - out.x * lane / 2,
                       middle.x + out.x * to + out.y * lane / 2, middle.y + out.y * to + out.x * lane / 2);
    };
    lanes.push_back(strip(-1, 8));
    parts += fmt::format("[[exit]]\nname = \"{}\"\narea = \"{}\"\n", name, strip(5, 8));
  };
  add_exit("north", {0.42 * width, depth}, {0, 1});
  add_exit("south", {0.42 * width, 0}, {0, -1});
  add_exit("north-west", {0.15 * width, depth}, {0, 1});
  add_exit("south-west", {0.15 * width, 0}, {0, -1});
  add_exit("east", {width, 0.5 * depth}, {1, 0});

  const double cell = std::exp2(std::floor(std::log2(std::clamp(depth / 250, 0.25, 2.0))));
  // The number of stalls is fixed, so chats and returns gain weight and a smaller fraction of a larger crowd queues.
  return fmt::format(fmt::runtime(kFestival), fmt::arg("field", fmt::join(holes, ", ")),
                     fmt::arg("lanes", fmt::join(lanes, ", ")), fmt::arg("cell", cell),
                     fmt::arg("pit", rectangle(0.09 * width, 0.12 * depth, 0.38 * width, 0.88 * depth)),
                     fmt::arg("meadow", rectangle(0.42 * width, 0.16 * depth, 0.98 * width, 0.84 * depth)),
                     fmt::arg("fans", people - people / 4), fmt::arg("friends", people / 4),
                     fmt::arg("chats", count / 800), fmt::arg("returns", count / 4000),
                     fmt::arg("stalls", fmt::join(stalls, ", ")), fmt::arg("fire_x", fire.x),
                     fmt::arg("fire_y", fire.y), fmt::arg("fire_reach", std::min(0.15 * depth, 25.0)),
                     fmt::arg("smoke_reach", std::min(0.4 * depth, 80.0))) +
         parts;
}

}  // namespace crowdsim
