// The station has two island platforms under a concourse with a line of ticket gates. More people mean more trains.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/scenes/scenes.h"

namespace crowdsim {
namespace {

constexpr double kHeadway = 100;  ///< Two trains at one platform are this many seconds apart.
constexpr uint64_t kPerTrain = 150;

constexpr const char* kPlatform = R"toml(
[[escalator]]
name = "up {n}"
floors = ["platforms", "concourse"]
from = [56, {up}]
to = [45.6, {up}]
width = 1.1
speed = 0.75

[[stair]]
name = "stair {n}"
floors = ["platforms", "concourse"]
from = [56, {y}]
to = [45.6, {y}]
width = 2.4

[[escalator]]
name = "down {n}"
floors = ["concourse", "platforms"]
from = [45.6, {down}]
to = [56, {down}]
width = 1.1
speed = 0.75

[[source]]
name = "train {n}"
floor = "platforms"
area = "{edge}"
batches = [{{ at = {first}, count = {count}, over = 12, every = {headway}, times = {trains} }}]
journey = "arriving"
profile = "adults"

[[place]]
name = "platform {n}"
floor = "platforms"
area = "{waiting}"
spacing = 1.2

[[exit]]
name = "train {n}"
floor = "platforms"
area = "{edge}"

[[event]]
name = "boarding {n}"
at = {boarding}
lasts = 20
every = {headway}
times = {trains}

[[state]]
name = "to platform {n}"
go = "platform {n}"
next = [{{ arrival = true, to = "waiting {n}" }}]

[[state]]
name = "waiting {n}"
wait = true
next = [{{ event = "boarding {n}", to = "boarding {n}" }}, {{ event = "last trains", to = "boarding {n}" }}]

[[state]]
name = "boarding {n}"
go = "train {n}"
)toml";

constexpr const char* kStation = R"toml(version = 1

[world]
route_cell = 0.25

[[floor]]
name = "platforms"
elevation = -6
walkable = "MULTIPOLYGON ((({platform1})), (({platform2})))"

[[floor]]
name = "concourse"
elevation = 0
walkable = "POLYGON ((0 0, 45.6 0, 45.6 34, 0 34, 0 0), {barrier})"

[[exit]]
name = "street"
floor = "concourse"
area = "POLYGON ((0 2, 1 2, 1 16, 0 16, 0 2))"

[[source]]
name = "street"
floor = "concourse"
area = "POLYGON ((0 20, 2 20, 2 28, 0 28, 0 20))"
rate = {rate}
count = {departing}
state = "entering"
profile = "adults"
groups = {{ distribution = "exponential", mean = 1, min = 1, max = 3 }}

[[counter]]
name = "ticket office"
floor = "concourse"
at = [[14, 33.4], [15.5, 33.4], [17, 33.4]]
queue = [[13, 32], [4, 32], [4, 30.8], [11, 30.8]]
service = {{ distribution = "lognormal", mean = 20, sd = 8 }}

[[event]]
name = "last trains"
at = {end}

[[state]]
name = "entering"
wait = true
next = [{{ after = 0, to = {{ "buying a ticket" = 1, departing = 7 }} }}]

[[state]]
name = "buying a ticket"
queue = "ticket office"
next = [{{ arrival = true, to = "departing" }}]

[[state]]
name = "departing"
queue = ["in 1", "in 2", "in 3"]
next = [{{ arrival = true, to = ["to platform 1", "to platform 2"] }}]

[[journey]]
name = "arriving"
stops = [{{ queue = ["out 1", "out 2", "out 3", "out 4", "out 5", "out 6", "out 7"] }}, {{ go = "street" }}]
)toml";

}  // namespace

std::string station(uint64_t people) {
  constexpr double kGateWidth = 0.75;
  std::string gates;
  std::vector<std::string> barrier;
  double wall_from = 0;
  for (int i = 0; i < 10; ++i) {
    const bool out = i < 7;
    const double y = out ? 4 + 1.5 * i : 12 + 1.5 * i;
    barrier.push_back(rectangle_ring(20, wall_from, 21.5, y - kGateWidth / 2));
    wall_from = y + kGateWidth / 2;
    gates += fmt::format(
        "[[gate]]\nname = \"{} {}\"\nfloor = \"concourse\"\nfrom = [{}, {y}]\nto = [{}, {y}]\nservice = {{ min = 1.2, "
        "max = 2 }}\n",
        out ? "out" : "in", out ? i + 1 : i - 6, out ? 21.3 : 20.2, out ? 19.3 : 22.2, fmt::arg("y", y));
  }
  barrier.push_back(rectangle_ring(20, wall_from, 21.5, 34));

  const uint64_t trains = std::max<uint64_t>((people * 3 / 4 + kPerTrain) / (2 * kPerTrain), 1);
  const uint64_t per_train = people * 3 / 4 / (2 * trains);
  const uint64_t departing = people - 2 * trains * per_train;
  const double end = kHeadway * static_cast<double>(trains);
  const auto platform = [](double y) { return fmt::format("56 {0}, 130 {0}, 130 {1}, 56 {1}, 56 {0}", y - 4, y + 4); };
  std::string text =
      fmt::format(fmt::runtime(kStation), fmt::arg("platform1", platform(8)), fmt::arg("platform2", platform(26)),
                  fmt::arg("barrier", fmt::join(barrier, ", ")), fmt::arg("departing", departing),
                  fmt::arg("rate", static_cast<double>(departing + 1) / end), fmt::arg("end", end + 60));
  for (const int n : {1, 2}) {
    const double y = 18 * n - 10;
    const double first = 2 + (n - 1) * kHeadway / 2;
    text += fmt::format(fmt::runtime(kPlatform), fmt::arg("n", n), fmt::arg("y", y), fmt::arg("up", y - 2.1),
                        fmt::arg("down", y + 2.1), fmt::arg("edge", rectangle(66, y - 4, 128, y - 3.2)),
                        fmt::arg("waiting", rectangle(64, y + 0.5, 110, y + 3.5)), fmt::arg("first", first),
                        fmt::arg("boarding", first + 15), fmt::arg("count", per_train), fmt::arg("headway", kHeadway),
                        fmt::arg("trains", trains));
  }
  return text + gates;
}

}  // namespace crowdsim
