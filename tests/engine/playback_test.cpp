#include "engine/playback.h"

#include "engine/profiler.h"
#include "tests/support.h"

namespace crowdsim::test {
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

TEST_CASE("commands apply between steps, and one that fails leaves a notice") {
  engine::Playback playback({"hall", {}, kCpu});
  playback.paused = true;
  playback.advance(1);
  CHECK(playback.statistics().step == 0);
  playback.step_once();
  playback.set_population(50);
  playback.advance(1);
  CHECK(playback.statistics().step == 1);
  CHECK(playback.statistics().remaining == 50);
  playback.set_parameter("relaxation", -1);
  playback.advance(1);
  check_mentions(playback.notice(), {"relaxation"});
  playback.reset();
  playback.advance(1);
  CHECK(playback.statistics().step == 0);
}

TEST_CASE("percentiles are by nearest rank") {
  std::vector<double> samples;
  for (int i = 200; i >= 1; --i) samples.push_back(i);
  const engine::Spread spread = engine::spread_of(samples);
  CHECK(spread.mean == 100.5);
  CHECK(spread.p50 == 100);
  CHECK(spread.p99 == 198);
  CHECK(spread.max == 200);
}

TEST_SUITE_END();
}  // namespace crowdsim::test
