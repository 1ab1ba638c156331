#include "render/palette.h"

#include <algorithm>
#include <array>

namespace crowdsim::render {
namespace {

glm::vec4 from_hex(unsigned rgb) { return glm::vec4(rgb >> 16, rgb >> 8 & 255, rgb & 255, 255) / 255.F; }

}  // namespace

glm::vec4 speed_colour(float speed) {
  constexpr std::array kStops{0xF0502AU, 0xFBA33CU, 0xF4EBB8U, 0x7FD0F0U, 0x3D8BF2U};
  const float along = std::clamp(speed / kTopOfSpeedScale, 0.F, 0.9999F) * (kStops.size() - 1);
  const auto stop = static_cast<size_t>(along);
  return glm::mix(from_hex(kStops.at(stop)), from_hex(kStops.at(stop + 1)), glm::fract(along));
}

glm::vec4 exit_colour(size_t exit) {
  // Okabe and Ito's palette, with white for its black.
  constexpr std::array kColours{0x56B4E9U, 0xE69F00U, 0x009E73U, 0xCC79A7U, 0xF0E442U, 0xD55E00U, 0x0072B2U, 0xF0F0F0U};
  return from_hex(kColours.at(exit % kColours.size()));
}

std::vector<glm::vec4> goal_colours(const World& world) {
  std::vector<GoalKey> others;  // goals that differ only in the body's radius look alike
  std::vector<glm::vec4> colours;
  for (GoalKey key : world.goals.keys()) {
    key.radius = 0;
    key.state = 0;
    if (key.exits.size() == 1) {
      colours.push_back(exit_colour(key.exits.front()));
      continue;
    }
    const auto index = static_cast<size_t>(std::ranges::find(others, key) - others.begin());
    if (index == others.size()) others.push_back(key);
    colours.push_back(exit_colour(world.exits() + index));
  }
  return colours;
}

std::vector<glm::vec4> state_colours(const World& world) {
  constexpr std::array kCalm{0x56B4E9U, 0x009E73U, 0xF0E442U, 0xCC79A7U, 0xF0F0F0U, 0xE69F00U,
                             0x3D7BD9U, 0x99DDBBU, 0xAA88EEU, 0xBBAA77U, 0x8899AAU};
  std::vector<glm::vec4> colours;
  size_t calm = 0;
  for (const Behaviour& state : world.script.states().all()) {
    const bool flees = state.action == Action::kFlee || state.action == Action::kFleeFrom;
    colours.push_back(from_hex(flees ? 0xFF5A36U : kCalm.at(calm++ % kCalm.size())));
  }
  return colours;
}

glm::vec4 hazard_colour(size_t hazard) {
  return hazard % 2 == 0 ? glm::vec4{0.95F, 0.55F, 0.1F, 0.7F} : glm::vec4{0.62F, 0.6F, 0.66F, 0.45F};
}

ColourBy default_colours(const World& world) {
  return world.script.states().all().size() > 1 ? ColourBy::kState : ColourBy::kSpeed;
}

}  // namespace crowdsim::render
