#pragma once
#include "sim/behaviour/record.h"
#include "sim/model/models.h"
#include "sim/model/profiles.h"
#include "sim/nav/navigation.h"

namespace crowdsim {

/// Bodies within 5 cm of radius share their routes.
inline constexpr int32_t kRadiusClass = 25;

/// The distinct goals of a scenario, and the names of the exits, places and counters that they are made of.
class GoalTable {
 public:
  explicit GoalTable(const Scenario& scenario);

  /// Throws InputError for an unknown name. No names mean every exit.
  [[nodiscard]] std::vector<uint32_t> exits_named(const std::vector<Text>& names) const;
  [[nodiscard]] uint32_t target_named(const Text& name) const;
  uint16_t index_of(const GoalKey& key);

  [[nodiscard]] const std::vector<std::string>& exit_names() const { return exit_names_; }
  /// The exits, the places and the counters.
  [[nodiscard]] const std::vector<std::string>& target_names() const { return target_names_; }
  [[nodiscard]] const std::vector<GoalKey>& keys() const { return keys_; }

 private:
  std::vector<std::string> exit_names_;
  std::vector<std::string> target_names_;
  std::vector<GoalKey> keys_;
};

/// Gives each member of a crowd a speed, a radius, a goal and a pre-movement time.
class AttributeSampler {
 public:
  /// Adds every goal that a member may start with to `goals`.
  AttributeSampler(const Crowd& crowd, const ModelInfo& model, uint64_t seed, uint32_t state, GoalTable& goals);

  /// `listed` overrides what it states. A group has one goal, and the speed of its slowest.
  [[nodiscard]] std::pair<Body, Mind> draw(uint32_t id, Group group, Point where,
                                           const ListedPerson& listed = {}) const;
  /// In seconds.
  [[nodiscard]] double premovement(uint32_t id, const ListedPerson& listed) const;

  [[nodiscard]] float largest_radius() const { return to_float(route_radii_.back()) * kRadiusUnit; }
  [[nodiscard]] const std::vector<int32_t>& route_radii() const { return route_radii_; }
  [[nodiscard]] uint32_t state() const { return state_; }

  /// Notes a goal that members may get later.
  void require(uint16_t goal) { later_goals_.push_back(goal); }
  /// One of those that has no route from `p`.
  [[nodiscard]] std::optional<uint16_t> out_of_reach(const Navigation& navigation, Point p) const;
  /// Whether every member could reach their goals from `p`.
  [[nodiscard]] bool can_leave(const Navigation& navigation, Point p) const;

 private:
  [[nodiscard]] const Profile& profile_of(uint32_t id) const;

  uint32_t state_;
  std::vector<uint16_t> later_goals_;
  uint64_t seed_;
  std::vector<std::pair<double, Profile>> mix_;  ///< With the running sum of the shares.
  Distribution premovement_;
  std::vector<int32_t> route_radii_;  ///< Ascending. A person follows the routes of the first that holds their body.
  // Goals by choice, then by route radius.
  std::vector<std::vector<uint16_t>> choices_;
  std::vector<std::vector<uint16_t>> listed_choices_;
};

}  // namespace crowdsim
