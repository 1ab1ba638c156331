// Every colour of the scene. The scales stay distinct under the common kinds of colour blindness.
#pragma once
#include <glm/glm.hpp>
#include <vector>

#include "sim/world/world.h"

namespace crowdsim::render {

enum class ColourBy { kSpeed, kGoal, kState };

inline constexpr glm::vec4 kGroundColour{0.165F, 0.18F, 0.22F, 1};
inline constexpr glm::vec4 kFloorColour{0.055F, 0.063F, 0.086F, 1};
inline constexpr glm::vec4 kWallColour{0.62F, 0.66F, 0.74F, 1};

inline constexpr glm::vec4 kStairColour{0.13F, 0.16F, 0.23F, 1};
inline constexpr glm::vec4 kMarkingColour{0.62F, 0.66F, 0.74F, 0.35F};
inline constexpr glm::vec4 kPlaceColour{0.35F, 0.7F, 0.55F, 0.1F};
inline constexpr glm::vec4 kZoneColour{0.35F, 0.5F, 0.75F, 0.2F};
inline constexpr glm::vec4 kOpenDoorColour{0.62F, 0.66F, 0.74F, 0.18F};
inline constexpr glm::vec4 kShutDoorColour{0.84F, 0.22F, 0.25F, 1};

/// The speed, in m/s, at the end of the scale.
inline constexpr float kTopOfSpeedScale = 1.6F;

/// From orange for those who stand to blue for those who walk freely.
glm::vec4 speed_colour(float speed);
glm::vec4 exit_colour(size_t exit);
/// Per goal of the world. A goal of one exit has that exit's colour.
std::vector<glm::vec4> goal_colours(const World& world);
/// Per state. Those who flee are red.
std::vector<glm::vec4> state_colours(const World& world);
glm::vec4 hazard_colour(size_t hazard);
/// By state if the world has several, or else by speed.
ColourBy default_colours(const World& world);

}  // namespace crowdsim::render
