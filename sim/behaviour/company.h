// Groups keep together on their way: the first who is present leads, those ahead slow down, and those behind hurry.
#pragma once
#include "sim/behaviour/steer.h"

namespace crowdsim {

/// For each person, before anyone thinks.
CROWDSIM_SHARED void post(const ScriptView& script, const Body& body, const Mind& mind) {
  if (script.party_of(mind.id).size == 1) return;
  const Conduct& conduct = script.conducts[mind.id];
  script.posts[mind.id] = {position_of(body), heading_of(body), script.tick,
                           conduct.state,     conduct.target,   conduct.visits};
}

/// What a member can see of the others.
struct Company {
  const Post* leader = nullptr;  ///< Null for the leader.
  float lead = -INFINITY;        ///< Over the last, along the leader's heading.
  float lag = 0;                 ///< Behind the first.
  bool waits = false;            ///< For someone who is still at the last stop.
};

CROWDSIM_SHARED Company company_of(const Actor& actor, Vec route) {
  constexpr float kLost = 20;
  constexpr float kOutOfTheWay = 2.5F;
  constexpr uint32_t kLongestWait = 60 * kTicksPerSecond;
  const Conduct& conduct = actor.conduct;
  Company company;
  for (uint32_t member = actor.party.first; member < actor.party.first + actor.party.size; ++member) {
    const Post& other = actor.script.posts[member];
    const Vec to = other.at - actor.at();
    if (member == actor.id || other.tick != actor.script.tick || length(to) > kLost || !actor.has_way_to(other.at))
      continue;
    if (other.state != conduct.state) {
      company.waits =
          company.waits || (static_cast<int8_t>(conduct.visits - other.visits) > 0 && length(to) > kOutOfTheWay &&
                            actor.script.tick - conduct.since < kLongestWait && actor.role().action != Action::kFlee);
      continue;
    }
    if (member < actor.id && company.leader == nullptr && dot(other.heading, other.heading) > 0) {
      company.leader = &other;
      route = other.heading;
    }
    company.lead = greater(company.lead, -dot(to, route));
    company.lag = greater(company.lag, dot(to, route));
  }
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

  // Towards a point beside the leader's line, if their own route would take them away from it.
  const Vec ahead = company.leader->heading;
  const Vec to = company.leader->at - p;
  const float across = dot(to, left_of(ahead));
  const float width = kAbreast * square_root(to_float(static_cast<int32_t>(actor.party.size) - 1));
  const Vec aim = capped(
      ahead * (greater(dot(to, ahead), 0.F) + 2) + left_of(ahead) * (across - clamped(across, -width, width)), 4);
  if (dot(unit(aim), way.direction) > 0.985F || !actor.has_way_to(p + aim)) return {{}, pace, true};
  return {unit(aim), pace};
}

}  // namespace crowdsim
