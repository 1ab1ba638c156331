#include "sim/step/spawn.h"

#include <unordered_map>

namespace crowdsim {

SpawnView spawn_view_of(const std::vector<PendingSpawn>& spawns, uint32_t* spawn_steps, Arena& memory) {
  // Even the smallest bodies overlap if their centres lie in one square of 12.5 cm.
  constexpr int kSpotBits = kFractionBits - 3;
  std::vector<SpotLinks> links(spawns.size());
  std::unordered_map<int64_t, uint32_t> last_on_spot;
  for (uint32_t i = 0; i < spawns.size(); ++i) {
    const Body& body = spawns[i].body;
    const auto [last, is_first] = last_on_spot.try_emplace(int64_t{body.x >> kSpotBits} << 32 | body.y >> kSpotBits, i);
    if (is_first) continue;
    links[i].before = last->second;
    links[last->second].after = i;
    last->second = i;
  }
  return {memory(spawns),
          static_cast<uint32_t>(spawns.size()),
          spawn_steps,
          memory.copy(links),
          memory.allocate<SpawnCursor>(spawns.empty() ? 0 : 1),
          memory.allocate<uint32_t>(spawns.size()),
          memory.allocate<uint32_t>(spawns.size()),
          memory.allocate<uint32_t>(spawns.size(), 0xFF),
          memory.allocate<uint32_t>(spawns.size(), 0xFF)};
}

}  // namespace crowdsim
