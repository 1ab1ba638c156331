#include "render/palette.h"

#include <algorithm>
#include <array>

#include "crowdsim/simulation.h"

namespace crowdsim::render {
namespace {

glm::vec4 from_hex(unsigned rgb) { return glm::vec4(rgb >> 16, rgb >> 8 & 255, rgb & 255, 255) / 255.F; }

/// Interpolates a gradient whose stops are evenly spaced.
glm::vec4 along(const std::vector<unsigned>& stops, float fraction) {
  const float position = std::clamp(fraction, 0.F, 0.9999F) * static_cast<float>(stops.size() - 1);
  const auto stop = static_cast<size_t>(position);
  return glm::mix(from_hex(stops[stop]), from_hex(stops[stop + 1]), glm::fract(position));
}

glm::vec4 faded(glm::vec4 colour, float opacity) { return {glm::vec3(colour), opacity}; }

}  // namespace

const Theme& theme(bool in_3d) {
  static const Theme plan{from_hex(0x2A2E38), from_hex(0x0E1016), from_hex(0x21293B), from_hex(0x9EA8BD)};
  static const Theme raised{from_hex(0x252B3A), from_hex(0x4A505C), from_hex(0x59647C), from_hex(0xC4BFB8)};
  return in_3d ? raised : plan;
}

glm::vec4 layer_colour(Layer layer, float fraction) {
  // Travel time uses viridis and density uses inferno. The lightness of both changes in one direction throughout.
  if (layer == Layer::kTravelTime)
    return faded(along({0xFDE725, 0x5EC962, 0x21918C, 0x3B528B, 0x440154}, fraction), 0.8F);
  if (layer == Layer::kTrails) return faded(from_hex(0x8FD6FF), 0.8F * fraction);
  if (layer == Layer::kSight) return faded(from_hex(0xF0E442), 0.45F * fraction);
  if (layer == Layer::kPressure) {
    // The scale jumps from yellow to red where the pressure becomes dangerous.
    constexpr float kDanger = kDangerousPressure / kTopOfPressureScale;
    if (fraction < kDanger)
      return faded(along({0x8A93A3, 0xF0E442}, fraction / kDanger),
                   fraction * kTopOfPressureScale < kLeastShownPressure / 4 ? 0 : 0.8F);
    return along({0xE8401C, 0xD0208C, 0xFFD6F5}, (fraction - kDanger) / (1 - kDanger));
  }
  const float density = fraction * kTopOfDensityScale;
  const int level = level_of_service(density) - 'A';
  if (level == 5) return along({0xF98E09, 0xF9CB35, 0xFCFFA4}, (density - 2.2F) / (kTopOfDensityScale - 2.2F));
  return faded(from_hex(std::array{0x1B0C41U, 0x4A0C6BU, 0x781C6DU, 0xA52C60U, 0xD94D3DU}.at(level)),
               std::min(density * 10, 0.95F));
}

float round_up(float value) {
  const float decade = std::pow(10.F, std::floor(std::log10(value)));
  return decade * (value <= decade ? 1.F : value <= 2 * decade ? 2.F : value <= 5 * decade ? 5.F : 10.F);
}

glm::vec4 speed_colour(float speed) {
  return along({0xF0502A, 0xFBA33C, 0xF4EBB8, 0x7FD0F0, 0x3D8BF2}, speed / kTopOfSpeedScale);
}

glm::vec4 exit_colour(size_t exit) {
  // This is Okabe and Ito's palette, with white for its black.
  constexpr std::array kColours{0x56B4E9U, 0xE69F00U, 0x009E73U, 0xCC79A7U, 0xF0E442U, 0xD55E00U, 0x0072B2U, 0xF0F0F0U};
  return from_hex(kColours.at(exit % kColours.size()));
}

std::vector<glm::vec4> goal_colours(const World& world) {
  std::vector<GoalKey> others;  // Goals that differ only in body radius or state get the same colour.
  std::vector<glm::vec4> colours;
  for (GoalKey key : world.goals.keys()) {
    key.radius = 0;
    key.state = 0;
    if (key.targets.size() == 1) {
      colours.push_back(exit_colour(key.targets.front()));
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
  for (const Behaviour& state : world.machine.states().all()) {
    const bool flees = state.action == Action::kFlee || state.action == Action::kFleeFrom;
    colours.push_back(from_hex(flees ? 0xFF5A36U : kCalm.at(calm++ % kCalm.size())));
  }
  return colours;
}

glm::vec4 hazard_colour(size_t hazard) {
  return hazard % 2 == 0 ? glm::vec4{0.95F, 0.55F, 0.1F, 0.7F} : glm::vec4{0.62F, 0.6F, 0.66F, 0.45F};
}

ColourBy default_colours(const World& world) {
  return world.machine.states().all().size() > 1 ? ColourBy::kState : ColourBy::kSpeed;
}

}  // namespace crowdsim::render
