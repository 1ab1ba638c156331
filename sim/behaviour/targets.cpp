#include "sim/behaviour/targets.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/behaviour/grouping.h"
#include "sim/core/text.h"
#include "sim/core/wkt_writer.h"
#include "sim/nav/sight.h"

namespace crowdsim {
namespace {

constexpr double kMostSpots = 2e6;
constexpr size_t kLongestQueue = 2000;
/// A spot keeps this many metres from a wall.
constexpr float kStandingRoom = 0.2F;
/// A gate that is given no queue gets one of up to this many metres.
constexpr float kGateQueue = 12;

/// Lays spots over an area on a jittered square grid, row by row.
std::vector<Point> spots_in(const Region& area, const WallView& walls, double spacing, float jitter) {
  std::vector<Point> spots;
  for (spacing = std::max(spacing, std::sqrt(area.area / kMostSpots)); spots.empty(); spacing /= 2) {
    const double pitch = spacing * kUnitsPerMetre;
    const double left = area.low.x + pitch / 2;
    const double bottom = area.low.y + pitch / 2;
    area.scan(bottom, pitch, [&](int64_t row, double from, double to) {
      for (auto i = static_cast<int32_t>(std::ceil((from - left) / pitch)); left + i * pitch < to; ++i) {
        const Point site{static_cast<int32_t>(left + i * pitch),
                         static_cast<int32_t>(bottom + static_cast<double>(row) * pitch)};
        const float room = clearance(walls, site) - kStandingRoom;
        if (room < 0 && spacing > 0.05) continue;
        const Vec noise = unpack_pair(static_cast<int32_t>(scramble32(static_cast<uint32_t>(spots.size())))) * 0x1p-15F;
        spots.push_back(site + capped(noise * (jitter * static_cast<float>(spacing)), std::max(room, 0.F)));
      }
    });
  }
  return spots;
}

/// This checks a counter's points against the plan, and converts them to fixed-point units.
class SpotFinder {
 public:
  SpotFinder(const Plan& plan, const Counter& counter)
      : plan_(plan), counter_(counter), level_(plan.level_named(counter.floor)), floor_(plan.levels()[level_].region) {}

  [[nodiscard]] bool has_room(Point p) const {
    return floor_.contains(p) && clearance(plan_.walls().view(), p) >= kStandingRoom;
  }
  [[nodiscard]] bool joined(Point a, Point b) const { return clear_of_walls(plan_.walls().view(), {a, b}); }

  [[nodiscard]] Point point(Position p) const {
    const std::optional<Point> at = plan_.to_fixed(p, level_);
    if (at && has_room(*at)) return *at;
    refuse(fmt::format("nobody can stand at ({}, {}): it is outside the walkable area or within {} m of a wall", p.x,
                       p.y, kStandingRoom));
  }
  void require_way(Point from, Point to) const {
    if (!joined(from, to))
      refuse(fmt::format("a wall stands between {} and {}", plan_.describe(from), plan_.describe(to)));
  }
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(counter_.name.place,
                     fmt::format("at counter or gate {}, {}", in_quotes(counter_.name.value), cause));
  }

 private:
  const Plan& plan_;
  const Counter& counter_;
  uint32_t level_;
  RegionIndex floor_;
};

std::vector<Point> queue_of(const Counter& counter, const SpotFinder& finder) {
  const auto spacing = static_cast<float>(counter.spacing);
  std::vector<Point> line;
  if (counter.queue.empty() && counter.to) {
    const Point at = finder.point(counter.at.front());
    const Vec back = unit(at - finder.point(*counter.to)) * spacing;
    for (Point p = at + back;
         length(p - at) > 0 && length(p - at) < kGateQueue && finder.has_room(p) && finder.joined(at, p); p = p + back)
      line.push_back(p);
  }
  if (!counter.queue.empty()) line.push_back(finder.point(counter.queue.front()));
  float next = spacing;  // The next spot lies this far along the present leg.
  for (size_t i = 1; i < counter.queue.size(); ++i) {
    const Point from = finder.point(counter.queue[i - 1]);
    const Point to = finder.point(counter.queue[i]);
    finder.require_way(from, to);
    const float leg = length(to - from);
    while (next <= leg && line.size() < kLongestQueue) {
      line.push_back(point_on({from, to}, next / leg));
      next += spacing;
    }
    next -= leg;
  }
  if (line.empty()) finder.refuse("there is no room for a queue; give its line as 'queue'");
  return line;
}

Slice append(std::vector<Point>& all, const std::vector<Point>& more) {
  all.insert(all.end(), more.begin(), more.end());
  return {static_cast<uint32_t>(all.size() - more.size()), static_cast<uint32_t>(more.size())};
}

}  // namespace

Targets::Targets(const Scenario& scenario, const Plan& plan, const Doors& doors, double radius, double cell,
                 bool with_spots) {
  for (const Exit& exit : scenario.exits) {
    regions.push_back(exits.emplace_back(plan_exit(exit, plan, doors, radius, cell)).drawn);
    if (with_spots) add_area(plan, {}, Target::kExit);
  }
  for (const Place& place : scenario.places) {
    regions.push_back(plan.clip_goal(place.area, place.floor, "place " + in_quotes(place.name.value), radius));
    add_area(plan, place, place.front ? Target::kSeats : Target::kPlace);
  }
  for (const Counter& counter : scenario.counters) add_counter(plan, counter, radius, cell);
}

void Targets::add_area(const Plan& plan, const Place& place, Target::Kind kind) {
  std::vector<Point> own = spots_in(regions.back(), plan.walls().view(), place.spacing, place.front ? 0.08F : 0.25F);
  if (const std::optional<Position> front = place.front) {
    std::ranges::stable_sort(own, {}, [&](Point spot) {
      const Position p = plan.to_user(spot);
      return (p.x - front->x) * (p.x - front->x) + (p.y - front->y) * (p.y - front->y);
    });
  } else if (kind == Target::kPlace) {
    sort_along_curve(own);
  }
  all.push_back({.kind = kind, .counted = kind == Target::kSeats, .spots = append(spots, own), .servers = {}});
}

void Targets::add_counter(const Plan& plan, const Counter& counter, double radius, double cell) {
  const SpotFinder finder(plan, counter);
  if (counter.at.empty()) finder.refuse("'at' needs a point");
  const std::vector<Point> line = queue_of(counter, finder);
  std::vector<Point> servers;
  for (const Position at : counter.at) {
    finder.require_way(line.front(), servers.emplace_back(finder.point(at)));
    if (counter.to) finder.require_way(servers.back(), finder.point(*counter.to));
  }
  Target& target = all.emplace_back(
      Target{.kind = Target::kCounter, .spots = append(spots, line), .servers = append(spots, servers)});
  if (counter.to) target.out = append(spots, {finder.point(*counter.to)}).first;
  target.customers = std::exchange(customers, customers + target.spots.count + target.servers.count);

  const auto [x, y] = plan.to_user(line.front());
  const double half = std::max<double>(0.7 * kStandingRoom, 0.55 * cell);
  regions.push_back(plan.clip_goal({rectangle(x - half, y - half, x + half, y + half), counter.name.place},
                                   counter.floor, "the head of the queue", radius));
}

}  // namespace crowdsim
