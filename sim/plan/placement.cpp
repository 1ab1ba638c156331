// Dart throwing stalls at about 4 people per m^2, and cannot tell how many would fit. People therefore take a random
// choice of the sites of a hexagonal grid, and each moves off their site by as much as the spacing leaves free.
#include "sim/plan/placement.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "sim/core/random.h"
#include "sim/model/neighbour_grid.h"

namespace crowdsim {
namespace {

constexpr double kRowPitch = std::numbers::sqrt3 / 2;
/// Where there is room, the grid has this many sites per person. The empty ones hide its pattern.
constexpr double kSpareSites = 1.3;
/// This many metres cover the rounding of positions.
constexpr float kSlack = 1e-4F;

/// This is a neighbour grid of the people who are already in or near an area.
class Occupants {
 public:
  Occupants(const std::vector<Body>& all, const Region& area, Point extent) {
    constexpr auto kNear = static_cast<int32_t>(kRange * kUnitsPerMetre);
    std::vector<Body> near;
    std::ranges::copy_if(all, std::back_inserter(near), [&](const Body& b) {
      return b.x > area.low.x - kNear && b.x < area.high.x + kNear && b.y > area.low.y - kNear &&
             b.y < area.high.y + kNear;
    });
    if (near.empty()) return;
    grid_ = make_neighbour_grid(extent, kRange, 2, near.size(), kRange);
    starts_.resize(static_cast<size_t>(grid_.cells) + 1);
    for (const Body& body : near) ++starts_[grid_.cell(body)];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    bodies_.resize(near.size());
    for (const Body& body : near) bodies_[--starts_[grid_.cell(body)]] = body;
  }

  /// Returns the distance to the nearest body's edge, capped at kWallReach.
  [[nodiscard]] float clearance(Point p) const {
    float least = kWallReach;
    if (bodies_.empty()) return least;
    const SortedCrowd crowd{grid_, starts_.data(), bodies_.data(), static_cast<int32_t>(bodies_.size())};
    crowd.for_each_near(p, kRange, [&](int32_t slot) {
      least = std::min(least, length(position_of(bodies_[slot]) - p) - radius_of(bodies_[slot]));
    });
    return least;
  }

 private:
  static constexpr float kRange = kWallReach + kLargestRadius;
  NeighbourGrid grid_;
  std::vector<uint32_t> starts_;
  std::vector<Body> bodies_;
};

struct Site {
  Point point;
  float room;  ///< A body may move this far from here and still touch nothing. It is negative if no body fits.
};

std::vector<Site> free_sites(const WallView& walls, const PlacementRequest& request, const Occupants& occupants,
                             double spacing) {
  Random random(request.seed, Purpose::kPlacement, 0);
  const double pitch = spacing * kUnitsPerMetre;
  const Region& area = request.area;
  const double x0 = area.low.x + random.uniform() * pitch;
  const double y0 = area.low.y + random.uniform() * pitch * kRowPitch;
  std::vector<Site> sites;
  sites.reserve(static_cast<size_t>(1.05 * area.area / (spacing * spacing * kRowPitch)));
  area.scan(y0, pitch * kRowPitch, [&](int64_t row, double from, double to) {
    const auto y = static_cast<int32_t>(std::lround(y0 + static_cast<double>(row) * pitch * kRowPitch));
    const double start = x0 + static_cast<double>(row & 1) * pitch / 2;
    for (auto i = static_cast<int32_t>(std::ceil((from - start) / pitch)); start + i * pitch < to; ++i) {
      sites.push_back({{static_cast<int32_t>(std::lround(start + i * pitch)), y}, 0});
    }
  });

  tbb::parallel_for(size_t{0}, sites.size(), [&](size_t i) {
    const Point p = sites[i].point;
    const bool allowed = !request.allowed || request.allowed(p);
    sites[i].room = allowed ? std::min(clearance(walls, p), occupants.clearance(p)) - request.radius - kSlack : -1;
  });
  std::erase_if(sites, [](const Site& site) { return site.room < 0; });
  return sites;
}

}  // namespace

uint64_t packing_bound(const Region& area, float radius) {
  const double side = 2.0 * radius;
  double rim = 0;
  for (const Segment& edge : area.edges()) rim += length(edge.b - edge.a) + side;
  return static_cast<uint64_t>((area.area + rim * side) / (side * side * kRowPitch));
}

std::vector<Point> place_agents(const Plan& plan, const WallView& walls, const PlacementRequest& request,
                                const std::vector<Body>& present) {
  if (request.count == 0) return {};
  const Occupants occupants(present, request.area, plan.extent());
  const auto wanted = static_cast<double>(request.count);
  const double tightest = 2.0 * request.radius + kSlack;
  // A sparse crowd still gets a fine grid, or it would stand in rows.
  const double sparse = std::max(1.5, std::sqrt(request.area.area / 1e5));
  double spacing =
      std::max(tightest, std::min(sparse, std::sqrt(request.area.area / (wanted * kSpareSites * kRowPitch))));
  std::vector<Site> sites = free_sites(walls, request, occupants, spacing);
  while (sites.size() < request.count && spacing > tightest) {
    spacing =
        std::max(tightest, spacing * std::clamp(std::sqrt(static_cast<double>(sites.size()) / wanted), 0.5, 0.97));
    sites = free_sites(walls, request, occupants, spacing);
  }

  Random chooser(request.seed, Purpose::kPlacement, 1);
  size_t chosen = 0;
  for (size_t i = 0; i < sites.size(); ++i) {
    if (chooser.below(sites.size() - i) < request.count - chosen) sites[chosen++] = sites[i];
  }

  const RegionIndex inside(request.area);
  std::vector<Point> points(chosen);
  tbb::parallel_for(size_t{0}, chosen, [&](size_t i) {
    Random random(request.seed, Purpose::kSite, i);
    Vec shift{1, 1};
    while (dot(shift, shift) > 1)
      shift = {static_cast<float>(random.uniform(-1, 1)), static_cast<float>(random.uniform(-1, 1))};
    const Point moved = sites[i].point + shift * std::min(sites[i].room, static_cast<float>(spacing - tightest) / 2);
    points[i] = inside.contains(moved) && (!request.allowed || request.allowed(moved)) ? moved : sites[i].point;
  });
  return points;
}

}  // namespace crowdsim
