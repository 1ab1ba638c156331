#include "engine/edit/brush.h"

#include <algorithm>
#include <set>

#include "sim/api/internal.h"
#include "sim/core/text.h"
#include "sim/world/world.h"

namespace crowdsim::engine {
namespace {

/// The brush puts people on a jittered square grid with this spacing, in metres.
constexpr double kPitch = 0.8;
constexpr size_t kMostPainted = 20'000;

using GridNode = std::pair<int64_t, int64_t>;

GridNode node_of(Position p) { return {std::llround(p.x / kPitch), std::llround(p.y / kPitch)}; }

std::set<GridNode> nodes_under(const Stroke& stroke) {
  std::set<GridNode> nodes;
  for (const glm::dvec2 centre : stroke.centres) {
    const GridNode low = node_of({centre.x - stroke.radius, centre.y - stroke.radius});
    const GridNode high = node_of({centre.x + stroke.radius, centre.y + stroke.radius});
    for (int64_t y = low.second; y <= high.second; ++y) {
      for (int64_t x = low.first; x <= high.first; ++x) {
        if (glm::distance(glm::dvec2(x, y) * kPitch, centre) <= stroke.radius) nodes.emplace(x, y);
      }
      if (nodes.size() > kMostPainted)
        throw InputError("One stroke paints at most " + count_of_people(kMostPainted) + ". Zoom in, or draw a crowd.");
    }
  }
  return nodes;
}

}  // namespace

void paint_people(Document& document, const Simulation& simulation, const Stroke& stroke) {
  const World& world = world_of(simulation);
  std::set<GridNode> nodes = nodes_under(stroke);
  for (const Person& person : simulation.people()) {
    if (person.floor == stroke.floor) nodes.erase(node_of(person.position));
  }
  const std::vector<GoalKey>& goals = world.goals.keys();
  const auto any_exit =
      static_cast<uint32_t>(std::ranges::find(goals, world.goals.exits_named({}), &GoalKey::targets) - goals.begin());
  const RegionIndex floor(world.plan.levels()[stroke.floor].region);
  std::vector<Position> spots;
  for (const auto& [x, y] : nodes) {
    Random random(world.seed, Purpose::kScene, combine(x, y));
    const Position spot{kPitch * static_cast<double>(x) + random.uniform(-0.2, 0.2),
                        kPitch * static_cast<double>(y) + random.uniform(-0.2, 0.2)};
    const std::optional<Point> p = world.plan.to_fixed(spot, stroke.floor);
    if (p && floor.contains(*p) && clearance(world.plan.walls().view(), *p) > 0.25F &&
        (any_exit == goals.size() || world.navigation.reaches(any_exit, *p)))
      spots.push_back(spot);
  }
  if (!spots.empty())
    document.add("crowd", world.plan.levels()[stroke.floor].name,
                 {{"profile", "\"adults\""}, {"at", toml_positions(spots)}});
}

void erase_people(Document& document, const Simulation& simulation, const Stroke& stroke) {
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const glm::dvec2 centre : stroke.centres) {
    low = glm::min(low, centre - stroke.radius);
    high = glm::max(high, centre + stroke.radius);
  }
  std::vector<uint32_t> ids;
  for (const Person& person : simulation.people()) {
    const glm::dvec2 p(person.position.x, person.position.y);
    if (person.floor == stroke.floor && p == glm::clamp(p, low, high) &&
        std::ranges::any_of(stroke.centres,
                            [&](glm::dvec2 centre) { return glm::distance(centre, p) <= stroke.radius; }))
      ids.push_back(person.id - 1);
  }
  document.omit(world_of(simulation), ids);
}

}  // namespace crowdsim::engine
