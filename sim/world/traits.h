#pragma once
#include "sim/model/models.h"
#include "sim/model/profiles.h"
#include "sim/nav/navigation.h"

namespace crowdsim {

/// Bodies within 5 cm of radius share their routes.
inline constexpr int32_t kRadiusClass = 25;

/// The distinct goals of a scenario, and the names of the exits that they are made of.
class GoalTable {
 public:
  explicit GoalTable(const std::vector<Exit>& exits);

  /// Throws InputError for an unknown name. No names mean every exit.
  [[nodiscard]] std::vector<uint32_t> exits_named(const std::vector<Text>& names) const;
  uint16_t index_of(const GoalKey& key);

  [[nodiscard]] const std::vector<std::string>& exit_names() const { return exit_names_; }
  [[nodiscard]] const std::vector<GoalKey>& keys() const { return keys_; }

 private:
  std::vector<std::string> exit_names_;
  std::vector<GoalKey> keys_;
};

/// Gives each member of a crowd a speed, a radius, a goal and a pre-movement time.
class Traits {
 public:
  /// Adds every goal that a member may get to `goals`.
  Traits(const Crowd& crowd, const ModelInfo& model, uint64_t seed, GoalTable& goals);

  /// `listed` overrides what it states.
  [[nodiscard]] std::pair<Body, Mind> draw(uint32_t id, Point where, const ListedPerson& listed = {}) const;
  /// In seconds.
  [[nodiscard]] double premovement(uint32_t id, const ListedPerson& listed) const;

  [[nodiscard]] float largest_radius() const { return to_float(route_radii_.back()) * kRadiusUnit; }
  /// Whether every member could reach their goal from `p`.
  [[nodiscard]] bool can_leave(const Navigation& navigation, Point p) const;

 private:
  uint64_t seed_;
  std::vector<std::pair<double, Profile>> mix_;  ///< With the running sum of the shares.
  Distribution premovement_;
  std::vector<int32_t> route_radii_;  ///< Ascending. A person follows the routes of the first that holds their body.
  // Goals by choice, then by route radius.
  std::vector<std::vector<uint16_t>> choices_;
  std::vector<std::vector<uint16_t>> listed_choices_;
};

}  // namespace crowdsim
