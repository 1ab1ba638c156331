#include <numbers>

#include "sim/core/random.h"
#include "sim/scenes/scenes.h"

namespace crowdsim {

Scenario plaza(uint64_t people, uint64_t seed) {
  constexpr double kSpacing = std::numbers::sqrt2 / 2;
  constexpr double kJitter = 0.25;
  constexpr double kBorder = 16;
  const auto across = static_cast<uint64_t>(std::ceil(std::sqrt(static_cast<double>(people))));
  const double side = std::ceil(static_cast<double>(across) * kSpacing + 2 * kBorder);

  Scenario scenario;
  scenario.name = "plaza";
  scenario.seed = seed;
  scenario.walkable = {rectangle(0, 0, side, side), "plaza"};
  for (const double way : {1.0, -1.0}) {
    Crowd& crowd = scenario.crowds.emplace_back();
    crowd.name = {way > 0 ? "eastbound" : "westbound", "plaza"};
    crowd.direction = {way, 0};
    crowd.people.reserve(people / 2 + 4 * across);
  }
  for (uint64_t i = 0; i < people; ++i) {
    Random random(seed, Purpose::kScene, i);
    const auto along = [&](uint64_t site) {
      return kBorder + static_cast<double>(site) * kSpacing + random.uniform(0, kJitter);
    };
    const Position position{along(i % across), along(i / across)};
    scenario.crowds[random.below(2)].people.push_back({position});
  }
  return scenario;
}

}  // namespace crowdsim
