#include "engine/runtime/playback.h"

#include "engine/runtime/capacity.h"
#include "engine/runtime/profiler.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

void check_timeline(const Compute& compute, size_t cap) {
  Scenario scenario = load_scenario("festival", {.seed = {}, .agents = 200, .model = {}});
  scenario.route_cell = 0.5;
  scenario.hazards[0].starts = 2;
  scenario.doors = {{{"fence"}, {}, {30, 5}, {30, 30}}};
  engine::Playback playback({Simulation(scenario, compute)}, compute, cap);
  playback.speed = 7;
  std::map<uint64_t, uint64_t> hashes;
  const auto note = [&](double seconds) {
    playback.advance(seconds, false);
    hashes[playback.status().now.step] = playback.simulation().state_hash();
    CHECK(playback.status().history_bytes <= cap);
  };
  for (int frame = 0; frame < 120; ++frame) {
    if (frame % 25 == 0) playback.set_door("fence", frame % 50 != 0);
    if (frame == 50) playback.set_parameter("relaxation", 0.9);
    if (frame == 90) playback.set_event("announcement", true);
    note(0);
    note(1.0 / 60);
  }
  CHECK((playback.status().history_bytes > 0) == (cap > 0));
  const auto hash_at = [&](uint64_t step) {
    playback.seek(static_cast<double>(step) / kStepsPerSecond);
    playback.advance(0, false);
    return playback.simulation().state_hash();
  };
  for (const uint64_t frame : {119, 3, 0, 91, 50, 49, 75, 120, 26}) CHECK(hash_at(7 * frame) == hashes.at(7 * frame));
  // A command in the past starts another future.
  playback.set_door("fence", false);
  const uint64_t other = hash_at(840);
  CHECK(other != hashes.at(840));
  CHECK(hash_at(140) == hashes.at(140));
  CHECK(hash_at(840) == other);
}

}  // namespace

TEST_CASE("the timeline returns to any step exactly on CUDA" * doctest::test_suite("gpu")) {
  if (have_gpu()) check_timeline(kGpu, 400'000);
}

TEST_SUITE_BEGIN("engine");

TEST_CASE("a second is sixty steps at any frame rate, and the shown time follows the real one") {
  for (const int rate : {24, 60, 75, 144}) {
    engine::Timestep timestep;
    int steps = 0;
    for (int frame = 1; frame <= rate; ++frame) {
      steps += timestep.advance(1.0 / rate, 1, 0.1);
      const double shown = steps / 60.0 - timestep.seconds_behind();
      CHECK(shown == doctest::Approx(static_cast<double>(frame) / rate - 1.0 / 60));
    }
    CHECK(steps == 60);
  }
}

TEST_CASE("catching up is capped, and the rest is dropped") {
  engine::Timestep timestep;
  CHECK(timestep.advance(10, 1, 0.1) == 4);
  CHECK(timestep.advance(0, 1, 0.1) == 0);
  CHECK(timestep.advance(10, 1, 50) == 1);
}

TEST_CASE("commands apply between steps, and one that fails leaves a message") {
  engine::Playback playback({Simulation(load_scenario("hall"), kCpu)}, kCpu, 0);
  playback.paused = true;
  playback.advance(1, false);
  CHECK(playback.status().now.step == 0);
  playback.step_once();
  playback.set_parameter("relaxation", -1);
  playback.advance(1, false);
  CHECK(playback.status().now.step == 1);
  check_mentions(playback.take_error(), {"relaxation"});
  playback.reset();
  playback.advance(1, false);
  CHECK(playback.status().now.step == 0);
}

TEST_CASE("the timeline returns to any step exactly, within any cap") {
  for (const size_t cap : {0, 400'000, 50'000'000}) check_timeline(kCpu, cap);
}

TEST_CASE("the search closes in on the largest number that passes") {
  for (const uint64_t limit : {0, 150, 12'000, 777'777, 5'000'000}) {
    engine::Bisection search(12'000, 2'000'000);
    for (int trials = 0; search.trial() > 0; search.report(search.trial() <= limit)) REQUIRE(++trials < 12);
    CHECK(search.best() <= limit);
    CHECK(11 * search.best() >= 10 * std::min<uint64_t>(limit, 2'000'000));
  }
}

TEST_CASE("percentiles are by nearest rank") {
  std::vector<double> samples;
  for (int i = 200; i >= 1; --i) samples.push_back(i);
  const engine::TimingSummary spread = engine::summarise_times(samples);
  CHECK(spread.mean == 100.5);
  CHECK(spread.p50 == 100);
  CHECK(spread.p99 == 198);
  CHECK(spread.max == 200);
}

TEST_SUITE_END();
}  // namespace crowdsim::test
