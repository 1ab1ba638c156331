#include "sim/input/formula.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

Scenario door_room(const std::map<std::string, double>& settings) {
  return scenario_from_text(R"toml(version = 1
[variables]
Width = 2
n = 0.1
[world]
walkable = "POLYGON ((0 0, {5 * width} 0, {5 * width} 5, 0 5, 0 0))"
[[line]]
name = "v1.2"
from = [1, "{width}"]
to = [1, 4]
[[crowd]]
area = "POLYGON ((0 0, 2 0, 2 2, 0 0))"
count = "{30 * n}"
speed = { mean = 1, sd = 0.1 }
)toml",
                            {.seed = {}, .agents = {}, .model = {}, .settings = settings});
}

}  // namespace

TEST_CASE("formulas follow the rules of arithmetic") {
  const auto value = [](const char* text) { return with_values(text, {{"a", 3}, {"b_2", 0.5}}, "here"); };
  CHECK(value("{1 + 2 * a} {(1 + 2) * a} {8 / 2 / 2} {1 - 2 - a} {-a * -B_2} {1e-2}") == "7 9 2 -4 1.5 0.01");
  for (const char* bad : {"{", "{}", "{a +}", "{(a}", "{a a}", "{1 / 0}", "{c}", "{1x}"})
    check_mentions(refusal([&] { value(bad); }), {"here: "});
}

TEST_CASE("settings change variables, parameters and any number of a scenario") {
  CHECK(door_room({}).crowds[0].count == 3);
  const Scenario changed = door_room({{"width", 3},
                                      {"time_gap", 1},
                                      {"model.lane", 0.2},
                                      {"crowd.1.speed.mean", 1.5},
                                      {"line.v1.2.to.y", 5},
                                      {"crowd.1.premovement", 4}});
  CHECK(changed.walkable.value == "POLYGON ((0 0, 15 0, 15 5, 0 5, 0 0))");
  CHECK(changed.lines[0].from.y == 3);
  CHECK(changed.lines[0].to.y == 5);
  CHECK(changed.model.parameters == std::map<std::string, double>{{"lane", 0.2}, {"time_gap", 1}});
  CHECK(changed.crowds[0].speed.value_or(Distribution{}).mean == 1.5);
  CHECK(changed.crowds[0].premovement.value_or(Distribution{}).mean == 4);
}

TEST_CASE("a wrong setting is named") {
  const auto message = [](const char* name, double value) { return refusal([&] { door_room({{name, value}}); }); };
  check_mentions(message("crowd.2.count", 1), {"'crowd.2.count'", "unknown crowd '2'"});
  check_mentions(message("crowd.count", 1), {"crowd.1.count"});
  check_mentions(message("crowd.1.cout", 1), {"did you mean 'count'"});
  check_mentions(message("n", 0.15), {"<scenario>:13", "whole number", "4.5"});
  check_mentions(message("door.1.max_flow", 1), {"no table 'door'"});
  check_mentions(message("line.1.to.z", 1), {"items 1 to 2"});
  check_mentions(refusal([] { door_room({{"lane", 0.1}, {"model.lane", 0.2}}); }), {"another name"});
  check_mentions(refusal([] { door_room({{"Width", 1}, {"variables.width", 2}}); }), {"another name"});
  check_mentions(message("widht", 1), {"did you mean 'width'"});
}

}  // namespace crowdsim::test
