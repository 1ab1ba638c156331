// These tests use only the public headers. Each measurement is compared with one that the test makes from people().
#include <map>
#include <numeric>

#include "crowdsim/output.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// People wait, walk down a stair, cross a line and an area, and leave. More enter later.
Scenario two_storeys() {
  return from_toml(R"toml(
    floor = [{ name = "ground", elevation = 2, walkable = "POLYGON ((0 0, 10 0, 10 8, 0 8, 0 0))" },
             { name = "first", elevation = 5, walkable = "POLYGON ((16 0, 24 0, 24 8, 16 8, 16 0))" }]
    stair = [{ name = "steps", floors = ["ground", "first"], from = [10, 4], to = [16, 4], width = 2 }]
    exit = [{ name = "street", area = "POLYGON ((0 0, 1 0, 1 8, 0 8, 0 0))" }]
    crowd = [{ name = "staff", floor = "first", area = "POLYGON ((18 0, 24 0, 24 8, 18 8, 18 0))", count = 20, premovement = 2 }]
    source = [{ area = "POLYGON ((8 0, 10 0, 10 2, 8 2, 8 0))", rate = 1, until = 5 }]
    line = [{ name = "hall", from = [5, 0], to = [5, 8] }]
    area = [{ name = "foyer", area = "POLYGON ((2 0, 8 0, 8 8, 2 8, 2 0))" }]
    door = [{ name = "screen", from = [3, 0], to = [3, 3] }]
    map = {}
    )toml");
}

/// This is what a caller sees who looks after every step.
struct Observed {
  std::map<uint32_t, uint32_t> entered;
  std::map<uint32_t, uint32_t> crossed;
  std::map<uint32_t, uint32_t> left;
  std::vector<double> in_foyer{0};  ///< It is indexed by step.
  double person_steps = 0;

  void look(const Simulation& simulation) {
    const auto step = static_cast<uint32_t>(simulation.statistics().step);
    std::set<uint32_t> present;
    in_foyer.resize(step + 1);
    for (const Person& person : simulation.people()) {
      present.insert(person.id);
      // A newcomer appears at the end of a step, and has not walked in it.
      person_steps += entered.try_emplace(person.id, step).second ? 0 : 1;
      if (person.position.x < 5) crossed.try_emplace(person.id, step);
      if (person.position.x > 2 && person.position.x < 8 && entered[person.id] < step) ++in_foyer[step];
    }
    for (const auto& [id, since] : entered) {
      if (!present.contains(id)) left.try_emplace(id, step);
    }
  }
};

void check_measurements(const Compute& compute) {
  Simulation simulation(two_storeys(), compute);
  Observed seen;
  seen.look(simulation);
  while (!simulation.statistics().finished()) {
    const size_t before = seen.left.size();
    simulation.step();
    seen.look(simulation);
    const std::vector<Arrival> arrivals = simulation.take_arrivals();
    REQUIRE(arrivals.size() == seen.left.size() - before);
    for (const Arrival& arrival : arrivals) CHECK((arrival.step == seen.left.at(arrival.id) && arrival.exit == 0));
  }
  REQUIRE(seen.left.size() == 25);
  CHECK(simulation.take_arrivals().empty());

  const std::vector<TravelTime> times = simulation.travel_times();
  REQUIRE(times.size() == 25);
  for (const TravelTime& time : times) {
    const bool staff = time.id <= 20;
    CHECK((time.crowd == (staff ? 0 : 1) && time.level == (staff ? 1 : 0) && time.exit == 0));
    CHECK(time.entered == seconds_at(seen.entered.at(time.id)));
    CHECK(time.duration() == doctest::Approx(seconds_at(seen.left.at(time.id)) - (staff ? 2 : time.entered)));
  }

  const std::vector<Crossing> crossings = simulation.crossings().at(0);
  REQUIRE(crossings.size() == 25);
  for (const Crossing& crossing : crossings)
    CHECK((crossing.step == seen.crossed.at(crossing.id) && !crossing.rightwards));

  const auto by = [](const std::map<uint32_t, uint32_t>& steps, double time) {
    return static_cast<uint64_t>(
        std::ranges::count_if(steps, [&](const auto& one) { return seconds_at(one.second) <= time; }));
  };
  const std::vector<CountSample> counts = simulation.count_series();
  const std::vector<LineSample> flows = simulation.flow_series().at(0);
  const std::vector<AreaSample> densities = simulation.area_series().at(0);
  REQUIRE(counts.size() == 1 + static_cast<size_t>(std::ceil(simulation.statistics().time())));
  REQUIRE((flows.size() == counts.size() - 1 && densities.size() == flows.size()));
  for (size_t i = 0; i < flows.size(); ++i) {
    const double from = counts[i].time;
    const double to = counts[i + 1].time;
    CHECK(counts[i + 1].remaining == by(seen.entered, to) - by(seen.left, to));
    CHECK(flows[i].flow ==
          doctest::Approx(static_cast<double>(by(seen.crossed, to) - by(seen.crossed, from)) / (to - from)));
    double people = 0;
    for (uint64_t step = first_step_from(from) + 1; step <= first_step_from(to); ++step) people += seen.in_foyer[step];
    CHECK(densities[i].density == doctest::Approx(people / ((to - from) * kStepsPerSecond) / 48));
    CHECK(std::isnan(densities[i].speed) == (people == 0));
  }

  double mapped = 0;
  for (const DensityCell& cell : simulation.density_map()) mapped += cell.mean_density * cell.area;
  CHECK(mapped * static_cast<double>(simulation.statistics().step) == doctest::Approx(seen.person_steps).epsilon(1e-3));
}

void check_arrivals_of_a_crowd(const Compute& compute) {
  // More leave at once than the GPU's short list holds.
  Simulation simulation(plaza(10'000, 1), compute);
  simulation.step(3);
  simulation.remove_people({7, 9});
  CHECK(simulation.take_arrivals().size() == 2);
  std::vector<uint32_t> ids(9'000);
  std::iota(ids.begin(), ids.end(), 1);
  simulation.remove_people(ids);
  const std::vector<Arrival> arrivals = simulation.take_arrivals();
  REQUIRE(arrivals.size() == 8'998);
  CHECK((arrivals[6].id == 8 && arrivals[6].step == 3 && arrivals[6].exit == kNoIndex));
  simulation.step();
  CHECK(simulation.take_arrivals().empty());
}

/// It makes every kind of change that a snapshot must hold.
void play(Simulation& simulation, const std::string& cart) {
  const uint32_t id = simulation.add_people({{.position = {7, 7}, .crowd = "staff"}});
  simulation.steer({{id, Position{0.2, -0.3}}});
  simulation.add_obstacle(cart, rectangle(6, 3, 7, 4));
  simulation.move_obstacle("screen", rectangle(3, 5, 3.2, 8));
  simulation.set_door("screen", false);
  simulation.set_parameter("time_gap", cart.size() > 4 ? 0.6 : 1.2);
  simulation.step(200);
}

void check_snapshots(const Compute& first, const Compute& second) {
  const auto ending = [](Simulation& simulation) {
    simulation.run(30);
    std::vector<double> numbers{static_cast<double>(simulation.take_arrivals().size()),
                                static_cast<double>(simulation.layout().doors.size())};
    for (const char* name : kTableNames) {
      const Table table = make_table(simulation, name);
      for (const Column& column : table.columns) {
        for (size_t row = 0; row < table.rows; ++row)
          numbers.push_back(std::isnan(column.value(row)) ? -1 : column.value(row));
      }
    }
    return std::pair{simulation.state_hash(), numbers};
  };
  Simulation simulation(two_storeys(), first);
  simulation.step(100);
  const Snapshot early = simulation.save();
  play(simulation, "cart");
  const Snapshot late = simulation.save();
  CHECK((early.step() == 100 && late.step() == 300 && late.bytes() > early.bytes()));
  const auto expected = ending(simulation);

  Simulation other(two_storeys(), second);
  for (Simulation* target : {&simulation, &other}) {
    target->restore(early);
    play(*target, "trolley");
    CHECK((ending(*target) != expected));
    target->restore(late);
    CHECK((ending(*target) == expected));
  }
  Simulation untouched(two_storeys(), first);
  simulation.restore(early);
  CHECK((ending(simulation) == ending(untouched)));
}

}  // namespace

TEST_CASE("measurements equal what a caller sees in every step") { check_measurements(kCpu); }

TEST_CASE("each arrival is taken once, also when people are removed within one step") {
  check_arrivals_of_a_crowd(kCpu);
}

TEST_CASE("a snapshot holds people, steering, obstacles, parameters and measurements") {
  check_snapshots(kCpu, kScalar);
}

TEST_CASE("a snapshot or checkpoint is refused where it would give another run") {
  Simulation simulation(two_storeys(), kCpu);
  const std::vector<void (*)(Scenario&)> changes{
      [](Scenario& other) { other.lines.clear(); },
      [](Scenario& other) { other.lines[0].to.x += 1; },
      [](Scenario& other) { other.model.name.value = "conservative"; },
      [](Scenario& other) { other.map = DensityMap{.threshold = 2}; },
      [](Scenario& other) { other.doors[0].closes = {30}; },
      [](Scenario& other) { other.stairs[0].speed_down = 0.4; },
      [](Scenario& other) { other.zones.push_back({.name = {}, .area = other.areas[0].area, .speed_factor = 0.5}); }};
  for (const auto change : changes) {
    Scenario other = two_storeys();
    change(other);
    check_mentions(refusal([&] { Simulation(other, kCpu).restore(simulation.save()); }), {"another scenario"});
  }
  Scenario elsewhere = two_storeys();
  elsewhere.name = elsewhere.lines[0].name.place = "copy.toml";
  CHECK_NOTHROW(Simulation(elsewhere, kCpu).restore(simulation.save()));
  simulation.add_people({{.position = {7, 7}}});
  check_mentions(refusal([&] { Checkpoint::save("never-written", simulation); }), {"cannot hold added"});
}

TEST_CASE("steering ends the pre-movement in a travel time") {
  Simulation simulation(two_storeys(), kCpu);
  simulation.step(30);
  simulation.steer({{1, Position{-1, 0}}});
  std::fill_n(simulation.arrays().desired_velocities.get() + 2, 2, -0.5F);  // This is the row of person 2.
  simulation.step(30);
  simulation.steer({{1, std::nullopt}});
  simulation.step(120);
  simulation.steer({{3, Position{-1, 0}}});
  const std::vector<TravelTime> times = simulation.travel_times();
  CHECK(times[0].started == 0.5);
  CHECK(times[1].started == 0);
  CHECK(times[2].started == 2);
}

TEST_CASE("those whom a smaller population leaves out are among the arrivals and the travel times") {
  Simulation simulation(two_storeys(), kCpu);
  simulation.step(30);
  const size_t before = simulation.people().size();
  simulation.set_population(5);
  const std::vector<Arrival> gone = simulation.take_arrivals();
  CHECK(gone.size() == before - 5);
  for (const Arrival& arrival : gone) CHECK((arrival.step == 30 && arrival.exit == kNoIndex));
  CHECK(simulation.travel_times().size() == before);
  CHECK(simulation.statistics().arrived == 0);
}

TEST_CASE("height rises evenly along a stair, and the arrays show what people() does") {
  Simulation simulation(two_storeys(), kCpu);
  const Arrays arrays = simulation.arrays();
  size_t on_stair = 0;
  for (int second = 0; second < 20; ++second, simulation.step(kStepsPerSecond)) {
    for (const Person& person : simulation.people()) {
      const double x = person.position.x;
      on_stair += x > 10 && x < 16 ? 1 : 0;
      CHECK(person.height == doctest::Approx(std::clamp(2 + (x - 10) / 2, 2.0, 5.0)).epsilon(0.02));
      CHECK(person.floor == (x > 13 ? 1 : 0));
      const size_t row = person.id - 1;
      CHECK((arrays.heights.get()[row] == static_cast<float>(person.height) &&
             std::cmp_equal(arrays.floors.get()[row], person.floor)));
      CHECK((arrays.headings.get()[2 * row] == person.heading.x &&
             arrays.headings.get()[2 * row + 1] == person.heading.y));
    }
  }
  CHECK(on_stair > 20);
}

TEST_CASE("added people have travel times from when they came") {
  Simulation simulation(two_storeys(), kCpu);
  simulation.step(90);
  const uint32_t id = simulation.add_people({{.position = {4, 7}, .crowd = "staff", .speed = 1}});
  simulation.run();
  const TravelTime time = simulation.travel_times().back();
  CHECK((time.id == id && time.crowd == 0 && time.level == 0 && time.entered == 1.5));
  CHECK(time.duration() == doctest::Approx(3.3).epsilon(0.1));
}

TEST_CASE("a stall is found across calls of run(), and a later call goes on") {
  Scenario scenario = two_storeys();
  scenario.doors = {{.name = {"shutter"}, .area = {}, .from = {3, 0}, .to = {3, 8}, .open = false}};
  Simulation simulation(scenario, kCpu);
  Ending ending = Ending::kUntil;
  for (int until = 10; ending == Ending::kUntil && until < 400; until += 10) ending = simulation.run(until);
  CHECK(ending == Ending::kStalled);
  simulation.set_door("shutter", true);
  CHECK(simulation.run() == Ending::kFinished);
}

TEST_CASE("measurements, arrivals and snapshots on CUDA" * doctest::test_suite("gpu")) {
  if (!have_gpu()) return;
  check_measurements(kGpu);
  check_arrivals_of_a_crowd(kGpu);
  check_snapshots(kGpu, kCpu);
  check_snapshots(kCpu, kGpu);
}

}  // namespace crowdsim::test
