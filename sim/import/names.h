// These functions tell from the name of a layer or a block what it holds.
#pragma once
#include <string>
#include <string_view>

namespace crowdsim {

/// Returns the name in lower case, also for accented Latin, Greek and Cyrillic letters.
std::string folded(std::string_view name);

/// Returns a name without the storey that a GeoJSON layer's name ends in.
inline std::string_view stem_of(std::string_view name) { return name.substr(0, name.rfind('@')); }

/// Returns the role of a layer that is named after one, or else an empty string.
std::string role_by_name(std::string_view name);

enum class Topic { kAnnotation, kDoors, kWindows, kWalls, kObstacles, kRooms };

/// Returns whether the name has a word for that topic, in one of a few languages.
bool mentions(std::string_view name, Topic topic);

/// Returns the role that the words of a name suggest, or else an empty string.
std::string_view role_by_guess(std::string_view name);

}  // namespace crowdsim
