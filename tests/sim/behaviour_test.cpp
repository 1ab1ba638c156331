#include <fmt/format.h>

#include "tests/support.h"

namespace crowdsim::test {
namespace {

constexpr const char* kEnd = "\n[[state]]\nname = 'end'\nwait = true\nendless = true\n";

/// People stand in state "start", with these transitions, in a room of 40 x 20 m.
Scenario standing(const std::string& next, uint64_t count, const std::string& more = "") {
  return from_toml(
      room_with_exit(40, 20) +
      area_table("crowd", "all", rectangle(0, 0, 38, 20), fmt::format("count = {}\nstate = 'start'", count)) +
      "[[state]]\nname = 'start'\nwait = true\nnext = [" + next + "]" + kEnd + more);
}

Scenario listed(Scenario scenario, const std::vector<Position>& positions) {
  Crowd& crowd = scenario.crowds[0];
  crowd.area = {};
  for (const Position p : positions) crowd.people.push_back({p});
  return scenario;
}

uint64_t ended_after(Simulation& simulation, double seconds) {
  simulation.step(static_cast<int>(std::lround(seconds * kStepsPerSecond)));
  return count_in(simulation, "end");
}

}  // namespace

TEST_CASE("timers and chance follow their distributions") {
  Simulation fixed(standing("{ after = 2, to = 'end' }", 100), kCpu);
  CHECK(ended_after(fixed, 2) == 0);
  CHECK(ended_after(fixed, 0.1) == 100);
  for (const auto& [condition, fraction] : {std::pair{"after = { min = 1, max = 5 }", 0.25},
                                            {"after = { distribution = 'exponential', mean = 2 }", 1 - std::exp(-1.0)},
                                            {"after = { mean = 3, sd = 1 }", 0.158},
                                            {"after = { distribution = 'lognormal', mean = 2.236, sd = 1.118 }", 0.5},
                                            {"after = 1, delay = { min = 0, max = 2 }", 0.5},
                                            {"chance = 0.3", 0.51}}) {
    Simulation simulation(standing(fmt::format("{{ {}, to = 'end' }}", condition), 2000), kCpu);
    INFO(condition);
    CHECK(std::abs(static_cast<double>(ended_after(simulation, 2.1)) / 2000 - fraction) < 0.04);
  }
  Simulation split(standing("{ after = 0, to = { end = 1, other = 3 } }", 2000,
                            "[[state]]\nname = 'other'\nwait = true\nendless = true"),
                   kCpu);
  CHECK(ended_after(split, 1) == doctest::Approx(500).epsilon(0.12));
}

TEST_CASE("events fire on their schedule or by a call, and conditions combine") {
  const std::string parts =
      "[[event]]\nname = 'bell'\nat = 1\nlasts = 1\n" + area_table("place", "west", rectangle(0, 0, 10, 20));
  Simulation simulation(
      listed(
          standing("{ event = 'bell', in = 'west', to = 'end' }, { event = 'bell', after = 3, to = 'end' }", 0, parts),
          {{5, 5}, {15, 5}}),
      kCpu);
  CHECK(ended_after(simulation, 0.9) == 0);
  CHECK(ended_after(simulation, 0.1) == 1);
  CHECK(ended_after(simulation, 4) == 1);
  simulation.set_event("bell", true);
  CHECK(ended_after(simulation, 0.1) == 2);
  check_mentions(refusal([&] { simulation.set_event("bel", true); }), {"unknown event", "'bell'"});
}

TEST_CASE("density, neighbours and places are not noticed through walls") {
  for (const bool wall : {false, true}) {
    const auto run = [&](const std::string& next, const std::string& more, const std::vector<Position>& people) {
      Scenario scenario = listed(standing(next, 0, more), people);
      if (wall) scenario.doors = {{{"wall"}, {}, {10, 0}, {10, 20}, false}};
      Simulation simulation(scenario, kCpu);
      return ended_after(simulation, 3);
    };
    const std::string place = area_table("place", "east side", rectangle(10.2, 4, 12, 6));
    CHECK(run("{ denser_than = 0.5, to = 'end' }", "", {{9.6, 5}, {10.4, 5}, {20, 5}}) == (wall ? 0 : 2));
    CHECK(run("{ sparser_than = 0.5, to = 'end' }", "", {{9.6, 5}, {10.4, 5}, {20, 5}}) == (wall ? 3 : 1));
    CHECK(run("{ sees = 'east side', within = 8, to = 'end' }", place, {{5, 5}, {1, 5}}) == (wall ? 0 : 1));
    CHECK(run("{ in = 'east side', to = 'end' }, { neighbours = 'end', at_least = 2, to = 'end' }", place,
              {{10.5, 4.5}, {10.5, 5.5}, {9.5, 5}, {12.3, 4}}) == (wall ? 2 : 3));
  }
}

TEST_CASE("a wave travels one seat in each reaction time") {
  constexpr double kSeat = 0.6;
  std::vector<Position> row(60);
  for (size_t i = 0; i < row.size(); ++i) row[i] = {0.5 + kSeat * static_cast<double>(i), 5};
  for (const double reaction : {0.1, 0.3, 0.55}) {
    Simulation simulation(
        listed(standing(
                   fmt::format(
                       "{{ in = 'first', to = 'end' }}, {{ neighbours = 'end', within = 0.8, delay = {}, to = 'end' }}",
                       reaction),
                   0, area_table("place", "first", rectangle(0, 4, 0.8, 6))),
               row),
        kCpu);
    const uint64_t early = ended_after(simulation, 0.5);
    const double seconds = 50 * reaction;
    CHECK(static_cast<double>(ended_after(simulation, seconds) - early) * kSeat / seconds ==
          doctest::Approx(kSeat / reaction).epsilon(0.03).scale(0));
  }
}

TEST_CASE("a journey visits its stops in turn, waits at them, and ends at an exit") {
  Simulation simulation(
      from_toml(room_with_exit(30, 10) + area_table("place", "a", rectangle(20, 7, 22, 9)) +
                area_table("place", "b", rectangle(5, 1, 7, 3)) +
                area_table("crowd", "one", rectangle(1, 7, 2, 8), "count = 1\njourney = 'tour'") +
                "[[journey]]\nname = 'tour'\nstops = [{ go = 'a', wait = 5 }, { go = 'b' }, { wait = 2 }]"),
      kCpu);
  CHECK(simulation.state_names() ==
        std::vector<std::string>{"tour", "tour: at a", "tour: to b", "tour: waiting", "tour: leaving"});
  std::vector<int> steps(5);
  std::vector<Position> last(5);
  CHECK(run_for(simulation, 90, [&] {
          for (const Person& person : simulation.people()) {
            ++steps[person.state];
            last[person.state] = person.position;
          }
        }).finished());
  CHECK(steps[1] == 5 * kStepsPerSecond);
  CHECK(steps[3] == 2 * kStepsPerSecond);
  CHECK(distance(last[1], {21, 8}) < 1.5);
  CHECK(distance(last[3], {6, 2}) < 1.5);
}

TEST_CASE("targets are chosen by weight, by how busy they are, or by the way there") {
  const auto fraction_north = [](const std::string& choice, uint64_t already) {
    Simulation simulation(
        from_toml(
            room_with_exit(40, 40) + area_table("place", "north", rectangle(0, 28, 20, 40)) +
            area_table("place", "south", rectangle(0, 0, 20, 10)) +
            area_table("crowd", "new", rectangle(0, 20, 20, 26), "count = 200\nstate = 'ready'") +
            area_table("crowd", "old", rectangle(0, 30, 20, 40), fmt::format("count = {}\nstate = 'stay'", already)) +
            "[[state]]\nname = 'ready'\nwait = true\nnext = { after = 1, to = 'pick' }\n[[state]]\nname = 'stay'\ngo = "
            "'north'\nendless = true\n"
            "[[state]]\nname = 'pick'\nendless = true\n" +
            choice),
        kCpu);
    simulation.step(40 * kStepsPerSecond);
    return static_cast<double>(std::ranges::count_if(
               simulation.people(), [](const Person& p) { return p.id <= 200 && p.position.y > 20; })) /
           200;
  };
  CHECK(fraction_north("go = ['north', 'south']", 0) == 1);
  CHECK(std::abs(fraction_north("go = { north = 1, south = 3 }", 0) - 0.25) < 0.09);
  CHECK(std::abs(fraction_north("go = ['north', 'south']\nchoose = 'least_busy'", 0) - 0.5) < 0.1);
  CHECK(std::abs(fraction_north("go = ['north', 'south']\nchoose = 'least_busy'", 120) - 0.2) < 0.08);
  CHECK(fraction_north("go = ['north', 'south']\nchoose = 'least_busy'", 200) == 0);
}

TEST_CASE("a state that names no exit chooses the least busy of all") {
  const auto hash_with = [](const std::string& exits, const std::string& choose) {
    Simulation simulation(from_toml(room_with_exit(20, 10) + area_table("exit", "west", rectangle(0, 0, 1, 10)) +
                                    area_table("crowd", "all", rectangle(5, 0, 15, 10), "count = 40\nstate = 'out'") +
                                    fmt::format("[[state]]\nname = 'out'\ngo = {}\nchoose = '{}'", exits, choose)),
                          kCpu);
    simulation.step(60);
    return simulation.state_hash();
  };
  CHECK(hash_with("true", "least_busy") == hash_with("['east', 'west']", "least_busy"));
  CHECK(hash_with("true", "least_busy") != hash_with("true", "random"));
}

TEST_CASE("the alarm's transitions count towards a state's limit") {
  Scenario scenario = standing("{ after = 1, to = 'end' }", 1);
  scenario.states[0].next.resize(256, Transition(scenario.states[0].next[0]));
  CHECK(refusal(scenario) == "accepted");
  scenario.hazards = {{.name = {"fire"}, .area = {}, .at = {8, 2}}};
  scenario.alarm.emplace();
  check_mentions(refusal(scenario), {"'start'", "at most 256 transitions"});
}

TEST_CASE("a place with a front fills from there, a spot for each") {
  Simulation simulation(
      from_toml(room_with_exit(30, 8) +
                area_table("place", "rows", rectangle(10, 0, 25, 8), "front = [1000, 4]\nspacing = 1") +
                area_table("source", "all", rectangle(0, 0, 3, 8), "rate = 1\ncount = 40\nstate = 'in'") +
                "[[state]]\nname = 'in'\ngo = 'rows'\nnext = { arrival = true, to = 'end' }" + kEnd),
      kCpu);
  CHECK(ended_after(simulation, 80) == 40);
  for (const Person& person : simulation.people()) CHECK(person.position.x > 19.5);
  CHECK(deepest_overlap(simulation.people()) < -0.1);
}

TEST_CASE("followers go with a guide round corners and up a stair") {
  Simulation simulation(from_toml(R"toml(
    floor = [{ name = "low", walkable = "POLYGON ((0 0, 20 0, 20 10, 17 10, 17 3, 0 3, 0 0))" },
             { name = "high", walkable = "POLYGON ((0 15, 20 15, 20 18, 0 18, 0 15))" }]
    stair = [{ name = "up", floors = ["low", "high"], from = [18.5, 10], to = [18.5, 15], width = 2 }]
    place = [{ name = "end", floor = "high", area = "POLYGON ((0 15, 2 15, 2 18, 0 18, 0 15))" }]
    crowd = [{ area = "POLYGON ((5 1, 6 1, 6 2, 5 2, 5 1))", count = 1, state = "guide", speed = 0.9 },
             { area = "POLYGON ((0 0, 4 0, 4 3, 0 3, 0 0))", count = 6, state = "tourist" }]
    state = [{ name = "guide", go = "end", endless = true }, { name = "tourist", follow = "guide", endless = true }])toml"),
                        kCpu);
  simulation.step(70 * kStepsPerSecond);
  REQUIRE(simulation.people().size() == 7);
  for (const Person& person : simulation.people()) {
    CHECK(person.floor == 1);
    CHECK(person.position.x < 4);
  }
}

TEST_CASE("wanderers cover their place and keep to it") {
  Simulation simulation(from_toml(room_with_exit(30, 20) + area_table("place", "lawn", rectangle(10, 5, 20, 15)) +
                                  area_table("crowd", "few", rectangle(11, 6, 13, 8), "count = 3\nstate = 'idle'") +
                                  "[[state]]\nname = 'idle'\nwander = 'lawn'\nendless = true"),
                        kCpu);
  std::set<std::pair<int, int>> squares;
  run_for(simulation, 120, [&] {
    for (const Person& p : simulation.people()) squares.emplace((p.position.x + 3) / 3, (p.position.y + 2) / 3);
  });
  CHECK(squares.size() >= 14);
  for (const auto& [x, y] : squares) CHECK((x >= 4 && x <= 7 && y >= 2 && y <= 5));
}

TEST_CASE("behaviour that cannot work is refused by name") {
  const auto refused = [](const std::string& states) {
    return refusal([&] {
      const Simulation simulation(
          from_toml("[world]\nwalkable = 'MULTIPOLYGON (((0 0, 20 0, 20 10, 0 10, 0 0)), ((30 0, 35 0, 35 5, 30 5, 30 "
                    "0)))'\n" +
                    area_table("exit", "east", rectangle(19, 0, 20, 10)) +
                    area_table("place", "kiosk", rectangle(5, 5, 7, 7)) +
                    area_table("place", "island", rectangle(30, 0, 35, 5)) +
                    area_table("crowd", "all", rectangle(0, 0, 4, 4), "count = 5\nstate = 'a'") + states),
          kCpu);
    });
  };
  const std::string a = "[[state]]\nname = 'a'\n";
  const std::string journey = "[[journey]]\nname = 'a'\n";
  CHECK(refused(a + "go = 'east'") == "accepted");
  check_mentions(refused(a + "go = 'east'\n[[state]]\nname = 'b'\ngo = 'east'"),
                 {"test.toml:", "nobody can reach state 'b'"});
  check_mentions(refused(a + "go = 'kiosk'"), {"nobody can leave state 'a'"});
  check_mentions(refused(a + "wait = true\nnext = { after = 1, to = 'a' }"), {"nobody can leave state 'a'"});
  check_mentions(refused(a + "wait = true\nnext = { arrival = true, to = 'a' }"), {"state 'a' on arrival"});
  check_mentions(refused(a + "go = 'kisok'\nendless = true"), {"unknown place 'kisok'", "'kiosk'"});
  check_mentions(refused(a + "go = 'island'\nendless = true"), {"cannot reach 'island' of state 'a'"});
  check_mentions(refused(a + "go = 'east'\nnext = { after = 1, to = 'c' }"), {"unknown state or journey 'c'"});
  check_mentions(refused(a + "go = 'east'\nnext = { event = 'bell', to = 'a' }"), {"unknown event 'bell'"});
  check_mentions(refused(a + "go = 'east'\nnext = { to = 'a' }"), {"needs a condition"});
  check_mentions(refused(a + "go = 'east'\nnext = { neighbours = 'a', within = 50, to = 'a' }"), {"at most 10 m"});
  check_mentions(refused(a + "go = 'east'\nflock = true"), {"not both"});
  check_mentions(refused(a + "go = 'east'\ncohesion = 2"), {"unknown key 'cohesion'"});
  check_mentions(refused(a + "queue = 'kiosk'\nendless = true"), {"'kiosk' is no counter"});
  check_mentions(refused(a + "go = { east = 0 }"), {"weight above 0"});
  check_mentions(refused(a + "go = 'east'\n" + a + "go = 'east'"), {"duplicate state"});
  check_mentions(refused(journey + "stops = [{ go = 'east' }, { go = 'kiosk' }]"), {"they have left by then"});
  check_mentions(refused(journey + "stops = [{ wander = 'kiosk' }]"), {"needs 'wait'"});
  check_mentions(refused(""), {"unknown state or journey 'a'"});
}

}  // namespace crowdsim::test
