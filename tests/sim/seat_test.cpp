// These tests cover the spots and seats of places.
#include <fmt/format.h>

#include "tests/support.h"

namespace crowdsim::test {
namespace {

std::string visit_of(const std::string& area, const std::string& more, int people, const std::string& stop) {
  return room_with_exit(24, 10) + area_table("place", "here", area, more) +
         area_table("crowd", "all", rectangle(1, 1, 8, 9), fmt::format("count = {}\njourney = 'visit'", people)) +
         "[[journey]]\nname = 'visit'\nstops = [" + stop + "]\n";
}

}  // namespace

TEST_CASE("each spot is taken by one person") {
  Simulation simulation(from_toml(visit_of(rectangle(12, 1, 20, 9), "spacing = 2", 14, "{ go = 'here', wait = 100 }")),
                        kCpu);
  run_for(simulation, 40);
  CHECK(count_in(simulation, "visit: at here") == 14);
  // Spots lie up to a quarter of their spacing off the grid.
  CHECK(deepest_overlap(simulation.people()) < 0.36 - 0.6);
}

TEST_CASE("those who find a place full wait near it for their turn") {
  Simulation simulation(from_toml(visit_of(rectangle(14, 4, 16, 6), "", 40, "{ go = 'here', wait = 20 }")), kCpu);
  run_for(simulation, 22);
  CHECK(count_in(simulation, "visit: at here") == 9);
  const std::vector<Person> people = simulation.people();
  CHECK(std::ranges::count_if(people, [](const Person& one) {
          return std::abs(one.position.x - 15) < 1.2 && std::abs(one.position.y - 5) < 1.2;
        }) == 9);
  CHECK(std::ranges::all_of(people, [](const Person& one) { return distance(one.position, {15, 5}) < 9; }));
  uint64_t most = 0;
  const Statistics end =
      run_for(simulation, 160, [&] { most = std::max(most, count_in(simulation, "visit: at here")); });
  CHECK(end.finished());
  CHECK(most <= 9);
}

TEST_CASE("those who find the nearest of several places full take another") {
  Simulation simulation(from_toml(visit_of(rectangle(10, 4, 12, 6), "", 20, "{ go = ['here', 'there'], wait = 100 }") +
                                  area_table("place", "there", rectangle(16, 1, 21, 9))),
                        kCpu);
  run_for(simulation, 50);
  CHECK(count_in(simulation, "visit: at here") == 20);
}

TEST_CASE("people find their way to seats in rows, and fill the front row first") {
  for (const double pitch : {1.2, 0.8}) {
    CAPTURE(pitch);
    std::string text =
        visit_of(rectangle(11, 2, 11 + 4 * pitch, 8), "front = [40, 5]", 16, "{ go = 'here', wait = 100 }");
    for (int row = 0; row <= 4; ++row)
      text += fmt::format("[[wall]]\nfrom = [{0}, 2]\nto = [{0}, 8]\nthickness = 0.3\n", 11 + row * pitch);
    Simulation simulation(from_toml(text), kCpu);
    run_for(simulation, 70);
    CHECK(count_in(simulation, "visit: at here") == 16);
    std::array<int, 4> by_row{};
    for (const Person& person : simulation.people()) {
      CHECK(std::abs(person.position.y - 5) < 3.3);
      ++by_row.at(static_cast<size_t>((person.position.x - 11) / pitch));
    }
    CHECK(by_row[3] >= 8);
    CHECK(by_row[3] + by_row[2] == 16);
    CHECK(run_for(simulation, 150).finished());
  }
}

}  // namespace crowdsim::test
