// Groups keep together on their way: the first who is present leads, those ahead slow down, and those behind hurry.
#pragma once
#include "sim/step/steer.h"

namespace crowdsim {

/// For each person, before anyone thinks.
CROWDSIM_SHARED void post(const ScriptView& script, const Body& body, const Mind& mind) {
  if (script.party_of(mind.id).size == 1) return;
  const Conduct& conduct = script.conducts[mind.id];
  script.posts[mind.id] = {position_of(body), heading_of(body), script.tick,   conduct.since,
                           conduct.state,     conduct.target,   conduct.visits};
}

/// Calls visit(post) for each other member who is near and in sight.
template <class Visit>
CROWDSIM_SHARED void for_each_mate(const Actor& actor, const Visit& visit) {
  constexpr float kLost = 20;
  for (uint32_t member = actor.party.first; member < actor.party.first + actor.party.size; ++member) {
    if (member == actor.id) continue;
    const Post& other = actor.script.posts[member];
    if (other.tick == actor.script.tick && length(other.at - actor.at()) <= kLost && actor.has_way_to(other.at))
      visit(other);
  }
}

/// Whether that member is still at an earlier stop, and worth waiting for.
CROWDSIM_SHARED bool is_awaited(const Actor& actor, const Post& other) {
  constexpr uint32_t kLongestWait = 60 * kTicksPerSecond;
  return static_cast<int8_t>(actor.conduct.visits - other.visits) > 0 &&
         actor.script.tick - actor.conduct.since < kLongestWait && actor.role().action != Action::kFlee;
}

/// The ticks since the last of the group came into this state; negative while one is still awaited. Nobody waits at a
/// counter, where they would be in the way.
CROWDSIM_SHARED int32_t ticks_together(const Actor& actor) {
  uint32_t since = actor.conduct.since;
  if (actor.role().action != Action::kQueue) {
    for_each_mate(actor, [&](const Post& other) {
      if (other.visits == actor.conduct.visits) since = greater(since, other.since);
      if (is_awaited(actor, other)) since = actor.script.tick + 1;
    });
  }
  return static_cast<int32_t>(actor.script.tick - since);
}

/// What a member can see of the others.
struct Company {
  const Post* leader = nullptr;  ///< Null for the leader.
  uint32_t rank = 0;             ///< How many of them have a lower id.
  float lead = -INFINITY;        ///< Over the last, along the leader's heading.
  float lag = 0;                 ///< Behind the first.
  bool waits = false;            ///< For someone who is still at the last stop.
};

CROWDSIM_SHARED Company company_of(const Actor& actor, Vec route) {
  constexpr float kOutOfTheWay = 2.5F;
  Company company;
  for_each_mate(actor, [&](const Post& other) {
    const Vec to = other.at - actor.at();
    if (other.state != actor.conduct.state) {
      company.waits = company.waits || (is_awaited(actor, other) && length(to) > kOutOfTheWay);
      return;
    }
    const bool senior = &other < actor.script.posts + actor.id;
    if (senior) ++company.rank;
    if (senior && company.leader == nullptr && dot(other.heading, other.heading) > 0) {
      company.leader = &other;
      route = other.heading;
    }
    company.lead = greater(company.lead, -dot(to, route));
    company.lag = greater(company.lag, dot(to, route));
  });
  return company;
}

/// For a member who would otherwise follow their field.
CROWDSIM_SHARED Intent keep_together(const Actor& actor) {
  constexpr float kSlack = 0.6F;  // m ahead or behind that nobody minds
  constexpr float kAbreast = 0.6F;
  const Point p = actor.at();
  const Goal& goal = actor.view.routes.goals[actor.conduct.goal];
  const Bearing way = goal.plain == nullptr ? Bearing{goal.direction} : bearing(actor.view.routes, goal.plain, p);
  const Company company = company_of(actor, way.direction);
  if (company.waits) return {};
  const float pace =
      clamped(1 + 0.3F * (greater(company.lag - kSlack, 0.F) - greater(company.lead - kSlack, 0.F)), 0.3F, 1.25F);
  if (company.leader == nullptr || way.near_exit || way.cut_off || clearance(actor.view.walls, p) < kAbreast)
    return {{}, pace, true};

  // Three abreast with the leader in the middle, if their own route would take them elsewhere.
  const Vec ahead = company.leader->heading;
  const Vec to = company.leader->at - p;
  const float file = kAbreast * to_float(static_cast<int32_t>((company.rank + 1) % 3) - 1);
  const Vec aim =
      capped(ahead * (greater(dot(to, ahead), 0.F) + 2) + left_of(ahead) * (dot(to, left_of(ahead)) + file), 4);
  if (dot(unit(aim), way.direction) > 0.997F || !actor.has_way_to(p + aim)) return {{}, pace, true};
  return {unit(aim), pace};
}

}  // namespace crowdsim
