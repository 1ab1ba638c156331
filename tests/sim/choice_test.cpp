// These tests cover choosing again, and that nothing replaces what a scenario states.
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// A room of 16 x 10 m has an exit of 1 m in its west wall and one in its east wall.
std::string two_exits() {
  return "[world]\nwalkable = '" + rectangle(0, 0, 16, 10) + "'\n" +
         area_table("exit", "west", rectangle(0, 4.5, 0.4, 5.5)) +
         area_table("exit", "east", rectangle(15.6, 4.5, 16, 5.5));
}

constexpr const char* kWestDoor = "[[door]]\nname = 'west'\nfrom = [0.05, 4.5]\nto = [0.05, 5.5]\n";

Statistics end_of(const std::string& text, double until = 300) {
  Simulation simulation(from_toml(text), kCpu);
  simulation.run(until);
  return simulation.statistics();
}

}  // namespace

TEST_CASE("people whose exit shuts choose again, under every rule of choice") {
  const std::string plan = two_exits() + kWestDoor + "closes = 1\n";
  const auto with_state = [&](const std::string& go) {
    return plan + area_table("crowd", "all", rectangle(4, 0, 10, 10), "count = 20\nstate = 'out'") +
           "[[state]]\nname = 'out'\n" + go;
  };
  for (const std::string& text :
       {plan + area_table("crowd", "all", rectangle(4, 0, 10, 10), "count = 20\nchoose = 'random'"),
        with_state("go = { west = 3, east = 1 }"), with_state("go = true\nchoose = 'least_busy'"),
        with_state("go = true")})
    CHECK(end_of(text, 40).exits == std::vector<uint64_t>{0, 20});
  // Those who are told of one exit wait for it.
  CHECK(end_of(plan + area_table("crowd", "all", rectangle(4, 0, 10, 10), "count = 20\ngoal = 'west'"), 40).no_route ==
        20);
}

TEST_CASE("people leave a jam for an exit that stands idle, unless they do not avoid jams") {
  const std::string text = two_exits() +
                           area_table("crowd", "all", rectangle(1, 0, 10, 10), "count = 200\nstate = 'out'") +
                           "[[state]]\nname = 'out'\ngo = { west = 99, east = 1 }\n";
  CHECK(end_of(text).exits[1] > 40);
  CHECK(end_of(text + "[routing]\navoid_jams = 0").exits[1] < 8);
}

TEST_CASE("people turn from a counter that is cut off, and to one that stands idle") {
  const std::string text = two_exits() +
                           area_table("crowd", "all", rectangle(1, 0, 5, 10), "count = 20\njourney = 'trip'") +
                           "[[counter]]\nname = 'far'\nat = [14, 8]\nqueue = [[13, 8], [12, 8]]\nservice = 3\n"
                           "[[counter]]\nname = 'near'\nat = [8, 2]\nqueue = [[7, 2], [5, 2]]\nservice = 3\n"
                           "[[journey]]\nname = 'trip'\n";
  const std::string door = "[[door]]\nname = 'shutter'\nfrom = [11, 0]\nto = [11, 10]\ncloses = 1\n";
  CHECK(end_of(text + "stops = [{ queue = ['far', 'near'] }]\n" + door).counters[1].served == 20);
  CHECK(end_of(text + "stops = [{ queue = { far = 1, near = 999 } }]\n").counters[0].served >= 2);
}

TEST_CASE("people learn of a door that is not known only when they see it") {
  const auto nearest_approach = [](const char* known) {
    Simulation simulation(
        from_toml("[world]\nwalkable = '" + rectangle(0, 0, 60, 3) + "'\n" +
                  area_table("exit", "west", rectangle(0, 0, 1, 3)) +
                  area_table("exit", "east", rectangle(59, 0, 60, 3)) +
                  area_table("crowd", "all", rectangle(20, 0, 24, 3), "count = 8") +
                  "[[door]]\nname = 'locked'\nfrom = [3, 0]\nto = [3, 3]\nopen = false\nknown = " + known),
        kCpu);
    double least = HUGE_VAL;
    const Statistics end = run_for(simulation, 120, [&] {
      for (const Person& person : simulation.people()) least = std::min(least, person.position.x);
    });
    CHECK(end.exits == std::vector<uint64_t>{0, 8});
    return least;
  };
  CHECK(nearest_approach("true") > 19);
  CHECK(nearest_approach("false") == doctest::Approx(7.7).epsilon(0.1).scale(0));
}

TEST_CASE("a hazard ends nobody's pre-movement without an alarm") {
  const std::string text = two_exits() + area_table("crowd", "all", rectangle(2, 2, 14, 9),
                                                    "count = 40\npremovement = { min = 20, max = 40 }");
  const std::string fire = "[[hazard]]\nname = 'bin'\nat = [8, 0.3]\nreach = 0.5\n";
  CHECK(end_of(text + fire).time() >= end_of(text).time() - 0.5);
  CHECK(end_of(text + fire + "[alarm]").time() < 25);
  const Simulation overridden(
      from_toml(two_exits() + area_table("crowd", "all", rectangle(2, 2, 14, 9), "count = 4\ngoal = 'east'") + fire +
                "[alarm]"),
      kCpu);
  REQUIRE(overridden.warnings().size() == 1);
  check_mentions(overridden.warnings().front(), {"crowd 'all'", "give up their goal"});
}

TEST_CASE("routes keep clear of where a hazard is about to be") {
  const Statistics end =
      end_of("[world]\nwalkable = '" + rectangle(0, 0, 60, 4) + "'\n" +
             area_table("exit", "west", rectangle(0, 0, 1, 4)) + area_table("exit", "east", rectangle(59, 0, 60, 4)) +
             area_table("crowd", "all", rectangle(12, 0, 20, 4), "count = 30") +
             "[[hazard]]\nname = 'fire'\nat = [6, 2]\nreach = 3\n");
  CHECK(end.exits == std::vector<uint64_t>{0, 30});
}

TEST_CASE("people who wait for a hazard to come into sight have not stalled") {
  Simulation simulation(from_toml(room_with_exit(60, 4) +
                                  area_table("crowd", "all", rectangle(50, 0, 55, 4), "count = 3\nstate = 'work'") +
                                  "[[state]]\nname = 'work'\nwait = true\n[[hazard]]\nname = 'smoke'\nat = [1, 2]\n"
                                  "[alarm]\nsight = 6"),
                        kCpu);
  CHECK(simulation.run() == Ending::kFinished);
  CHECK(simulation.statistics().time() > 43 / 0.3);
}

TEST_CASE("those who enter by an exit head for another, and loading names a crowd that starts in its goal") {
  const std::string source = area_table("source", "in", rectangle(0, 4.5, 0.9, 5.5), "rate = 1\ncount = 10");
  CHECK(end_of(two_exits() + source).exits == std::vector<uint64_t>{0, 10});
  const Simulation stated(from_toml(two_exits() + source + "goal = 'west'"), kCpu);
  REQUIRE(stated.warnings().size() == 1);
  check_mentions(stated.warnings().front(), {"source 'in' starts in exit 'west'", "arrive at once"});
}

TEST_CASE("a door that ends just short of its jambs still limits the flow") {
  Simulation simulation(from_toml("[world]\nwalkable = '" + rectangle(0, 0, 20, 1.5) + "'\n" +
                                  area_table("exit", "east", rectangle(19, 0, 20, 1.5)) +
                                  area_table("crowd", "all", rectangle(0, 0, 12, 1.5), "count = 40") +
                                  "[[door]]\nname = 'turnstile'\nfrom = [14, 0.25]\nto = [14, 1.25]\nmax_flow = 0.5\n"),
                        kCpu);
  // The door has saved up for two at the start.
  CHECK(run_for(simulation, 120).time() == doctest::Approx(38 / 0.5 + 5).epsilon(0.04).scale(0));
}

TEST_CASE("routes over coarse cells find a door wherever it lies between their centres") {
  for (const double y : {1.0, 1.2, 1.4, 1.6, 1.8}) {
    for (const double start : {y - 0.4, y + 0.5, y + 1.4}) {
      Scenario scenario = plan_with_exit(rectangle(0, 0, 30, 30), rectangle(13, 0, 15, 4));
      scenario.route_cell = 1;
      scenario.walls = {{{10, 0}, {10, y}}, {{10, y + 1}, {10, 20}}};
      add_people(scenario, {{7, start}});
      Simulation simulation(scenario, kCpu);
      CHECK_MESSAGE(run_for(simulation, 8).finished(), y, " from ", start);
    }
  }
}

TEST_CASE("someone with a goal of their own walks straight across an empty room") {
  Scenario scenario;
  scenario.walkable.value = rectangle(0, 0, 55, 25);
  add_people(scenario, {{2, 2}}).people.front().destination = {52, 23};
  Simulation simulation(scenario, kCpu);
  simulation.run();
  CHECK(simulation.statistics().time() * 1.34 == doctest::Approx(std::hypot(50, 21)).epsilon(0.01).scale(0));
}

}  // namespace crowdsim::test
