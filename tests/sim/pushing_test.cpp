#include "sim/core/wkt_writer.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// People stand in a row in a dead end, and all head for its end.
Scenario row_at_a_dead_end(int people, double urgency) {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 12, 0.4), rectangle(0, 0, 0.1, 0.4));
  std::vector<Position> spots;
  spots.reserve(people);
  for (int i = 0; i < people; ++i) spots.push_back({11.7 - 0.45 * i, 0.2});
  Crowd& crowd = add_people(scenario, spots);
  crowd.direction = {1, 0};
  crowd.urgency = urgency;
  scenario.map = DensityMap{};
  return scenario;
}

double highest_pressure(const Simulation& simulation) {
  return std::ranges::max(simulation.people(), {}, &Person::pressure).pressure;
}

}  // namespace

TEST_CASE("pushes add up along a row, in newtons") {
  Simulation simulation(row_at_a_dead_end(6, 1), kCpu);
  simulation.step(30 * kStepsPerSecond);
  // Each pushes with 120 N on a body 0.36 m wide, so the third from the back bears 240 N behind and 360 N in front. The
  // gentle repulsion between bodies carries about 70 N of that.
  const std::vector<Person> people = simulation.people();
  CHECK(people[3].pressure == doctest::Approx((300 - 70) / 0.36).epsilon(0.08));
  CHECK(people[1].pressure - people[3].pressure == doctest::Approx(240 / 0.36).epsilon(0.08));
  const DensityCell front = simulation.density_map().back();
  CHECK(front.peak_pressure >= people[0].pressure - 1);
  CHECK(front.dangerous_from < 10);
  CHECK(front.dangerous_from + front.seconds_dangerous == doctest::Approx(30));
  CHECK(std::isnan(simulation.density_map().front().dangerous_from));

  Simulation orderly(row_at_a_dead_end(6, 0), kCpu);
  orderly.step(30 * kStepsPerSecond);
  CHECK(highest_pressure(orderly) < 200);
}

TEST_CASE("a state's urgency replaces the crowd's, and a state without one keeps it") {
  const auto pressure = [](const std::string& of_crowd, const std::string& of_state) {
    Simulation simulation(
        from_toml("[world]\nwalkable = '" + rectangle(0, 0, 10, 2) + "'\n" +
                  area_table("crowd", "all", rectangle(2, 0, 10, 2), "count = 50\nstate = 'on'\n" + of_crowd) +
                  "\n[[state]]\nname = 'on'\ndirection = [1, 0]\nendless = true\n" + of_state),
        kCpu);
    simulation.step(40 * kStepsPerSecond);
    return highest_pressure(simulation);
  };
  CHECK(pressure("", "") < kDangerousPressure / 2);
  CHECK(pressure("urgency = 1", "") > 2000);
  CHECK(pressure("", "urgency = 1") > 2000);
  CHECK(pressure("urgency = 1", "urgency = 0") < kDangerousPressure / 2);
  check_mentions(refusal([&] { pressure("urgency = 1.5", ""); }), {"urgency", ":9:"});
  check_mentions(refusal([&] { pressure("", "urgency = -1"); }), {"urgency"});
  check_mentions(refusal(row_at_a_dead_end(1, NAN)), {"urgency"});
}

TEST_CASE("a crush of minutes presses nobody through a thin wall, and stays finite") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 24, 4), rectangle(23, 0, 24, 4));
  scenario.walls = {{{22, 0}, {22, 4}, 0.02}};
  Crowd& crowd = add_crowd(scenario, rectangle(0, 0, 21, 4), 400);
  crowd.direction = {1, 0};
  crowd.urgency = 1;
  scenario.areas = {{{"front"}, {rectangle(19, 0, 21.99, 4)}}};
  Simulation simulation(scenario, kCpu);
  simulation.step(180 * kStepsPerSecond);
  CHECK(simulation.area_mean(0, 60, 180).density > 10);
  CHECK(simulation.statistics().mean_speed < 0.1);
  for (const Person& person : simulation.people()) {
    REQUIRE((person.position.x < 21.99 && person.position.y > 0 && person.position.y < 4));
    REQUIRE(std::isfinite(person.pressure));
  }
}

TEST_CASE("those who stand hold their ground against the orderly, and not against a crowd that pushes") {
  for (const double urgency : {0, 1}) {
    Scenario scenario = row_at_a_dead_end(8, urgency);
    for (ListedPerson& person : scenario.crowds[0].people) person.position.x -= 6;
    add_people(scenario, {{6.5, 0.2}}).premovement = Distribution::constant(300);
    Simulation simulation(scenario, kCpu);
    simulation.step(120 * kStepsPerSecond);
    const double moved = simulation.people().back().position.x - 6.5;
    CHECK((urgency == 0 ? std::abs(moved) < 0.02 : moved > 1));
  }
}

TEST_CASE("the classic model leaves the pressure unknown, and does not call it zero") {
  Scenario scenario = row_at_a_dead_end(6, 1);
  scenario.model.name = {"classic"};
  const Simulation simulation(scenario, kCpu);
  CHECK(std::isnan(simulation.people()[0].pressure));
  CHECK(std::isnan(simulation.density_map()[0].peak_pressure));
}

TEST_CASE("a large crush of runners passes a gate no faster than an orderly crowd") {
  const auto passed = [](double urgency, double speed) {
    Scenario scenario = plan_with_exit(rectangle(0, 0, 30, 30), rectangle(29.5, 14.25, 30, 15.75));
    Crowd& crowd = add_crowd(scenario, rectangle(10, 1, 29, 29), 1500);
    crowd.urgency = urgency;
    crowd.speed = Distribution::constant(speed);
    Simulation simulation(scenario, kCpu);
    const uint64_t early = run_for(simulation, 15).arrived;
    return run_for(simulation, 30).arrived - early;
  };
  CHECK(passed(1, 3) <= passed(0, 1.34));
}

}  // namespace crowdsim::test
