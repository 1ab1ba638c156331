#include "sim/world/traits.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/core/random.h"
#include "sim/core/text.h"
#include "sim/error.h"

namespace crowdsim {
namespace {

constexpr size_t kMostGoals = 4096;

double sample(const Distribution& d, Random random) {
  using Kind = Distribution::Kind;
  if (d.kind == Kind::kUniform) return random.uniform(d.min, d.max);
  for (int attempt = 0; d.kind != Kind::kConstant && attempt < 1000; ++attempt) {
    double value = random.normal();
    if (d.kind == Kind::kNormal) {
      value = d.mean + d.sd * value;
    } else {
      const double variance = std::log1p(d.sd * d.sd / (d.mean * d.mean));
      value = d.mean * std::exp(std::sqrt(variance) * value - variance / 2);
    }
    if (value >= d.min && value <= d.max) return value;
  }
  return std::clamp(d.mean, d.min, d.max);
}

int32_t in_radius_units(double radius) { return static_cast<int32_t>(std::lround(radius / kRadiusUnit)); }

std::vector<std::pair<double, Profile>> mix_of(const Crowd& crowd, const ModelInfo& model) {
  std::vector<std::pair<double, Profile>> mix;
  double sum = 0;
  for (const auto& [name, share] : crowd.profiles) {
    const Profile& profile = find_named(profiles(), {name, crowd.name.place}, "profile");
    if (share > 0) mix.emplace_back(sum += share, profile);
  }
  if (crowd.profiles.empty()) mix.emplace_back(1, model.person);
  if (mix.empty()) throw InputError(crowd.name.place, "at least one profile needs a share above 0");
  for (auto& [share, profile] : mix) {
    profile.speed = crowd.speed.value_or(profile.speed);
    profile.radius = crowd.radius.value_or(profile.radius);
  }
  return mix;
}

}  // namespace

GoalTable::GoalTable(const std::vector<Exit>& exits) {
  for (const Exit& exit : exits) exit_names_.push_back(exit.name.value);
}

std::vector<uint32_t> GoalTable::exits_named(const std::vector<Text>& names) const {
  std::vector<uint32_t> exits(names.empty() ? exit_names_.size() : 0);
  std::iota(exits.begin(), exits.end(), 0);
  for (const Text& name : names) {
    const auto found = std::ranges::find(exit_names_, name.value);
    if (found == exit_names_.end()) throw InputError(name.place, unknown("exit", name.value, exit_names_));
    exits.push_back(static_cast<uint32_t>(found - exit_names_.begin()));
  }
  std::ranges::sort(exits);
  exits.erase(std::ranges::unique(exits).begin(), exits.end());
  return exits;
}

uint16_t GoalTable::index_of(const GoalKey& key) {
  const auto index = static_cast<size_t>(std::ranges::find(keys_, key) - keys_.begin());
  if (index == kMostGoals) throw InputError(fmt::format("a scenario may have at most {} different goals", kMostGoals));
  if (index == keys_.size()) keys_.push_back(key);
  return static_cast<uint16_t>(index);
}

Traits::Traits(const Crowd& crowd, const ModelInfo& model, uint64_t seed, GoalTable& goals)
    : seed_(seed), mix_(mix_of(crowd, model)), premovement_(crowd.premovement.value_or(Distribution{})) {
  int32_t smallest = INT32_MAX;
  int32_t largest = 0;
  for (const auto& [share, profile] : mix_) {
    smallest = std::min(smallest, in_radius_units(profile.radius.min));
    largest = std::max(largest, in_radius_units(profile.radius.max));
  }
  for (int32_t radius = kRadiusClass; radius < largest; radius += kRadiusClass) {
    if (radius >= smallest) route_radii_.push_back(radius);
  }
  route_radii_.push_back(largest);

  const auto goals_for = [&](const std::vector<uint32_t>& exits) {
    std::vector<uint16_t> by_radius;
    by_radius.reserve(route_radii_.size());
    for (const int32_t radius : route_radii_) by_radius.push_back(goals.index_of({exits, radius}));
    return by_radius;
  };
  for (const Text& name : crowd.listed_goals) listed_choices_.push_back(goals_for(goals.exits_named({name})));

  const bool all_have_own = !crowd.people.empty() && std::ranges::all_of(crowd.people, [](const ListedPerson& person) {
    return person.destination.has_value();
  });
  if (crowd.direction || all_have_own) {
    const auto [x, y] = crowd.direction.value_or(Position{});
    const double norm = crowd.direction ? std::hypot(x, y) : 1;
    const uint16_t goal = goals.index_of({{}, 0, {static_cast<float>(x / norm), static_cast<float>(y / norm)}});
    choices_.emplace_back(route_radii_.size(), goal);
    return;
  }
  const std::vector<uint32_t> exits = goals.exits_named(crowd.goals);
  if (exits.empty())
    throw InputError(crowd.name.place, "this crowd has nowhere to go: add an [[exit]], or a 'direction'");
  if (!crowd.choose_at_random) {
    choices_.push_back(goals_for(exits));
    return;
  }
  for (const uint32_t exit : exits) choices_.push_back(goals_for({exit}));
}

std::pair<Body, Mind> Traits::draw(uint32_t id, Point where, const ListedPerson& listed) const {
  const double lot = Random(seed_, Purpose::kProfile, id).uniform(0, mix_.back().first);
  const Profile& profile = std::ranges::find_if(mix_, [&](const auto& one) { return lot <= one.first; })->second;
  const int32_t radius = in_radius_units(sample(profile.radius, {seed_, Purpose::kRadius, id}));
  const double speed = listed.speed >= 0 ? listed.speed : sample(profile.speed, {seed_, Purpose::kSpeed, id});
  const std::vector<uint16_t>& choice = listed.goal >= 0
                                            ? listed_choices_.at(static_cast<size_t>(listed.goal))
                                            : choices_[Random(seed_, Purpose::kGoal, id).below(choices_.size())];
  const auto radius_class = static_cast<size_t>(std::ranges::lower_bound(route_radii_, radius) - route_radii_.begin());
  return {{where.x, where.y, 0, radius},
          {id, static_cast<uint16_t>(std::lround(speed / kVelocityUnit)), choice[radius_class]}};
}

double Traits::premovement(uint32_t id, const ListedPerson& listed) const {
  return listed.premovement >= 0 ? listed.premovement : sample(premovement_, {seed_, Purpose::kPremovement, id});
}

bool Traits::can_leave(const Navigation& navigation, Point p) const {
  return std::ranges::all_of(choices_, [&](const auto& choice) { return navigation.reaches(choice.back(), p); });
}

}  // namespace crowdsim
