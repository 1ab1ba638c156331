// These tests cover sources, counters and gates.
#include <fmt/format.h>

#include "sim/api/internal.h"
#include "sim/world/world.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

constexpr const char* kServed = "[[journey]]\nname = 'served'\nstops = [{ queue = 'desk' }]\n";

std::string desk(const std::string& service, const std::string& at = "[20, 3]",
                 const std::string& queue = "[[19.2, 3], [4, 3]]") {
  return fmt::format("[routing]\navoid_jams = 0\n[[counter]]\nname = 'desk'\nat = {}\nqueue = {}\nservice = {}\n", at,
                     queue, service);
}

std::vector<double> entries(const std::string& timing, std::optional<uint64_t> agents = {}) {
  Scenario scenario = from_toml(room_with_exit(20, 10) + area_table("source", "in", rectangle(0, 0, 5, 10), timing));
  scenario.agents = agents;
  const Simulation simulation(scenario, kCpu);
  std::vector<double> times;
  for (const PendingSpawn& spawn : world_of(simulation).spawns) times.push_back(spawn.step / 60.0);
  return times;
}

auto count_between(const std::vector<double>& times, double from, double until) {
  return std::ranges::count_if(times, [&](double time) { return time >= from && time < until; });
}

}  // namespace

TEST_CASE("sources follow rates, schedules and batches") {
  CHECK(entries("rate = 2\nfrom = 10\ncount = 3\narrivals = 'even'") == std::vector{10.0, 10.5, 11.0});
  const std::vector<double> scheduled =
      entries("rate = [{ from = 0, rate = 1 }, { from = 20, rate = 0 }, { from = 30, rate = 4 }]\nuntil = 40");
  CHECK(count_between(scheduled, 0, 20.01) == 20);
  CHECK(count_between(scheduled, 30, 40.01) == 40);
  CHECK(scheduled.size() == 60);
  const std::string trains =
      "batches = [{ at = 5, count = 30, every = 60, times = 2 }, { at = 20, count = 10, over = 5 }]";
  CHECK(count_between(entries(trains), 65, 65.01) == 30);
  CHECK(count_between(entries(trains), 20, 25.01) == 10);
  CHECK(count_between(entries(trains, 140), 5, 5.01) == 60);

  // In a Poisson process, a fraction 1/e of the gaps is longer than the mean.
  const std::vector<double> random = entries("rate = 0.5\ncount = 5000");
  double long_gaps = 0;
  for (size_t i = 1; i < random.size(); ++i) long_gaps += random[i] - random[i - 1] > 2 ? 1 : 0;
  CHECK(std::abs(long_gaps / 5000 - std::exp(-1)) < 0.02);
  check_mentions(refusal([] { entries("rate = 2"); }), {"needs an end"});
  check_mentions(refusal([] { entries("rate = 0\ncount = 5"); }), {"never add up"});
  check_mentions(refusal([] { entries("rate = 1e6\nuntil = 1e7"); }), {"do not fit the memory"});
}

TEST_CASE("a batch larger than its area enters as room frees up") {
  Simulation simulation(from_toml(room_with_exit(20, 10) + area_table("source", "train", rectangle(0, 3, 1, 7),
                                                                      "batches = { at = 1, count = 100 }")),
                        kCpu);
  double deepest = 0;
  const Statistics end =
      run_for(simulation, 90, [&] { deepest = std::max(deepest, deepest_overlap(simulation.people())); });
  CHECK(end.arrived == 100);
  CHECK(end.deferred > 80);
  CHECK(deepest < 0.05);
}

TEST_CASE("waiting times agree with queueing theory") {
  // Arrivals are Poisson, and service takes 8 s. The waits come from the Pollaczek-Khinchine formula for one server,
  // and from Erlang's for two.
  struct Queue {
    const char* service;
    const char* at;
    double load;
    double wait;
  };
  for (const Queue& queue : {Queue{"8", "[20, 3]", 0.6, 0.6 * 8 / (2 * 0.4)},
                             {"{ distribution = 'exponential', mean = 8 }", "[20, 3]", 0.5, 0.5 * 8 / 0.5},
                             {"{ distribution = 'exponential', mean = 8 }", "[[20, 2.6], [20, 3.4]]", 1, 8 / 3.0}}) {
    constexpr int kCustomers = 12'000;
    const double rate = queue.load / 8;
    Scenario scenario =
        from_toml(room_with_exit(23, 6) + desk(queue.service, queue.at) + kServed +
                  area_table("source", "in", rectangle(18, 5, 19, 6),
                             fmt::format("rate = {}\ncount = {}\njourney = 'served'", rate, kCustomers)));
    scenario.route_cell = 0.25;
    scenario.avoid_jams = 0;  // There is one way to go, and solving it every few seconds would take most of the time.
    // With so few present, a step mostly scans the neighbour grid. The longest range gives it the fewest cells.
    scenario.model.parameters["range"] = 4;
    Simulation simulation(scenario, {Compute::Backend::kCpu, 1});
    while (!simulation.statistics().finished() && simulation.statistics().time() < 2 * kCustomers / rate)
      simulation.step(10'000);
    const Statistics end = simulation.statistics();
    INFO(queue.service, " at ", queue.at);
    CHECK(end.counters[0].served == kCustomers);
    CHECK(kCustomers / end.time() == doctest::Approx(rate).epsilon(0.01).scale(0));
    CHECK(end.counters[0].mean_service == doctest::Approx(8).epsilon(0.04).scale(0));
    CHECK(end.counters[0].mean_wait == doctest::Approx(queue.wait).epsilon(0.12).scale(0));
  }
}

TEST_CASE("a crowd forms a line round a corner, and is served in its order at the full rate") {
  Simulation simulation(
      from_toml(room_with_exit(23, 20) + desk("4", "[20, 3]", "[[19.2, 3], [12, 3], [12, 18]]") + kServed +
                area_table("crowd", "all", rectangle(1, 5, 9, 15), "count = 30\njourney = 'served'")),
      kCpu);
  simulation.step(45 * kStepsPerSecond);
  std::vector<std::pair<double, uint32_t>> line;  // It holds each person's distance along the queue, and their id.
  for (const Person& person : simulation.people()) {
    const auto [x, y] = person.position;
    if (person.state != 0 || x > 19.6) continue;
    CHECK(std::min(std::abs(y - 3), std::abs(x - 12)) < 0.3);
    line.emplace_back(y - x, person.id);
  }
  std::ranges::sort(line);
  REQUIRE(line.size() > 18);
  const uint64_t served = simulation.statistics().counters[0].served;
  std::vector<uint32_t> order;
  run_for(simulation, 60, [&] {
    for (const Person& person : simulation.people()) {
      const bool was_in_line = std::ranges::count(line, person.id, &std::pair<double, uint32_t>::second) > 0;
      if (was_in_line && person.state == 1 && std::ranges::count(order, person.id) == 0) order.push_back(person.id);
    }
  });
  CHECK(simulation.statistics().counters[0].served - served == 15);
  REQUIRE(order.size() == 14);  // The fifteenth was already at the counter.
  for (size_t i = 0; i < order.size(); ++i) CHECK(order[i] == line[i].second);
}

TEST_CASE("a queue that overflows, loses people or is given up keeps moving") {
  for_each_model([](const std::string& model) {
    Scenario scenario = from_toml(room_with_exit(23, 10) + desk("2", "[20, 3]", "[[19.2, 3], [17, 3]]") +
                                  area_table("crowd", "all", rectangle(1, 1, 9, 9), "count = 60\nstate = 'queuing'") +
                                  "[[state]]\nname = 'queuing'\nqueue = 'desk'\nnext = [{ arrival = true, to = 'out' "
                                  "}, { chance = 0.005, to = 'out' }]\n[[state]]\nname = 'out'\ngo = 'east'");
    scenario.model.name.value = model;
    Simulation simulation(scenario, kCpu);
    simulation.step(30 * kStepsPerSecond);
    simulation.set_population(30);
    const Statistics end = run_for(simulation, 110);
    CHECK(end.finished());
    CHECK(end.counters[0].longest_queue > 40);
    CHECK(end.counters[0].served > 25);
  });
}

TEST_CASE("a queue grows beyond its line, counts everyone and keeps its rate, with or without groups") {
  for (const char* more : {"", "groups = 2"}) {
    CAPTURE(more);
    Simulation simulation(from_toml(room_with_exit(20, 10) + desk("2", "[12, 9.5]", "[[11, 9.5], [6, 9.5]]") + kServed +
                                    area_table("crowd", "all", rectangle(0.5, 0.5, 18.5, 9.5),
                                               std::string("count = 100\njourney = 'served'\n") + more)),
                          kCpu);
    run_for(simulation, 40);
    for (const Person& person : simulation.people()) {
      const auto [x, y] = person.position;
      if (person.state == 0) CHECK_MESSAGE((x < 17.6 && (x < 12.5 || y < 8.8)), "in the way out at ", x, ", ", y);
    }
    const Statistics end = run_for(simulation, 175);
    CHECK(end.finished());
    CHECK(end.counters[0].longest_queue > 90);
    // The hundred wait for 0, 2, ... 198 s, less the few seconds that it takes to join.
    CHECK(end.counters[0].mean_wait == doctest::Approx(97).epsilon(0.05).scale(0));
    CHECK(end.counters[0].mean_service == doctest::Approx(2).epsilon(0.03).scale(0));
  }
}

TEST_CASE("those who wait on after a counter step out of the way") {
  Simulation simulation(
      from_toml(room_with_exit(26, 10) + desk("2") +
                "[[journey]]\nname = 'served'\nstops = [{ queue = 'desk', wait = 20 }]\n" +
                area_table("crowd", "all", rectangle(10, 0, 16, 6), "count = 20\njourney = 'served'")),
      kCpu);
  CHECK(run_for(simulation, 50).counters[0].served == 20);
}

TEST_CASE("nobody enters a gate's lane from its far end") {
  std::string text = "[world]\nwalkable = 'GEOMETRYCOLLECTION (" + rectangle(0, 0, 10, 10) + ", " +
                     rectangle(10, 4, 16, 4.6) + ", " + rectangle(10, 4.8, 16, 5.4) + ", " + rectangle(16, 0, 20, 10) +
                     ")'\n" + area_table("exit", "east", rectangle(19, 0, 20, 10)) +
                     area_table("crowd", "all", rectangle(0, 0, 6, 10), "count = 30\njourney = 'in'") +
                     "[[journey]]\nname = 'in'\nstops = [{ queue = ['4.3', '5.1'] }]\n";
  for (const double y : {4.3, 5.1})
    text += fmt::format("[[gate]]\nname = '{0}'\nfrom = [15, {0}]\nto = [16.5, {0}]\nservice = 3\n", y);
  Simulation simulation(from_toml(text), kCpu);
  double backwards = 0;
  const Statistics end = run_for(simulation, 70, [&] {
    for (const Person& person : simulation.people()) {
      if (person.position.x > 15.5) backwards = std::max(backwards, -person.velocity.x);
    }
  });
  CHECK(end.finished());
  CHECK(backwards < 0.3);
}

TEST_CASE("a gate counts as served only those who have passed it") {
  Simulation simulation(
      from_toml(room_with_exit(20, 10) + kServed +
                area_table("crowd", "all", rectangle(1, 1, 8, 9), "count = 12\njourney = 'served'") +
                "[[wall]]\nfrom = [12, 0]\nto = [12, 4.55]\n[[wall]]\nfrom = [12, 5.45]\nto = [12, 10]\n"
                "[[gate]]\nname = 'desk'\nfrom = [11.5, 5]\nto = [13, 5]\nservice = 1.5\n"
                "[[door]]\nname = 'shutter'\nfrom = [12, 4.5]\nto = [12, 5.5]\ncloses = 12\nopens = 100\n"),
      kCpu);
  const Statistics shut = run_for(simulation, 99);
  CHECK(shut.remaining > 4);
  CHECK(shut.counters[0].served == shut.arrived);
  CHECK(shut.counters[0].queuing >= shut.remaining - 2);
  const Statistics end = run_for(simulation, 40);
  CHECK(end.counters[0].served == 12);
  CHECK(end.counters[0].mean_wait > 88.0 * static_cast<double>(shut.remaining - 1) / 12);
}

TEST_CASE("a gate that stays shut is a stall") {
  Simulation simulation(from_toml(room_with_exit(20, 1) + kServed +
                                  area_table("crowd", "all", rectangle(1, 0, 8, 1), "count = 4\njourney = 'served'") +
                                  "[[gate]]\nname = 'desk'\nfrom = [11.5, 0.5]\nto = [13, 0.5]\nservice = 1\n"
                                  "[[door]]\nname = 'shutter'\nfrom = [12, 0]\nto = [12, 1]\ncloses = 1\n"),
                        kCpu);
  CHECK(simulation.run(600) == Ending::kStalled);
  CHECK(simulation.statistics().counters[0].served == 0);
}

TEST_CASE("gates split a crowd, and let it through at their rate") {
  std::string text =
      "[world]\nwalkable = 'POLYGON ((0 0, 30 0, 30 10, 0 10, 0 0), (20 0, 21 0, 21 3.6, 20 3.6, 20 0), "
      "(20 4.4, 21 4.4, 21 5.6, 20 5.6, 20 4.4), (20 6.4, 21 6.4, 21 10, 20 10, 20 6.4))'\n" +
      area_table("exit", "east", rectangle(29, 0, 30, 10)) +
      area_table("crowd", "all", rectangle(0, 0, 8, 10), "count = 80\njourney = 'in'") +
      "[[journey]]\nname = 'in'\nstops = [{ queue = ['4', '6'] }]\n";
  for (const int y : {4, 6})
    text += fmt::format("[[gate]]\nname = '{0}'\nfrom = [20.2, {0}]\nto = [21.6, {0}]\nservice = 3\n", y);
  Simulation simulation(from_toml(text), kCpu);
  const auto served_after = [&](double seconds) {
    const Statistics now = run_for(simulation, seconds);
    return now.counters[0].served + now.counters[1].served;
  };
  const uint64_t early = served_after(30);
  CHECK(served_after(60) - early == 40);
  CHECK(served_after(110) == 80);
  CHECK(simulation.statistics().finished());
}

TEST_CASE("a counter that nobody can use is refused by name") {
  const auto refused = [](const std::string& at, const std::string& queue) {
    return refusal([&] {
      const Simulation simulation(
          from_toml("[world]\nwalkable = 'POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (9 2, 10 2, 10 8, 9 8, 9 2))'\n" +
                    desk("1", at, queue)),
          kCpu);
    });
  };
  CHECK(refused("[15, 5]", "[[14, 5], [11, 5]]") == "accepted");
  check_mentions(refused("[25, 5]", "[[14, 5], [11, 5]]"), {"'desk'", "nobody can stand at (25, 5)"});
  check_mentions(refused("[15, 5]", "[[14, 5], [5, 5]]"), {"'desk'", "a wall stands between"});
  check_mentions(refused("[15, 5]", "[14, 5]"), {"two or more points"});
}

}  // namespace crowdsim::test
