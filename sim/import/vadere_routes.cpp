#include "sim/import/vadere_routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/core/text.h"

namespace crowdsim {
namespace {

constexpr size_t kMostStates = 1024;
/// Each changer that people remember to have passed doubles the number of states.
constexpr size_t kMostRemembered = 4;
constexpr size_t kMostSubLists = 32;

}  // namespace

void VadereRoutes::add_target(int64_t id, const Shape& area, bool absorbs, const std::string& wait) {
  // In Vadere a target is reached from a little way off, so it may lie on an obstacle.
  const auto on_floor = [&](const Shape& shape) { return imported_.floor().intersection(shape).area() > 1e-3; };
  const Shape reach = on_floor(area) ? area : area.offset(0.3);
  if (!on_floor(reach))
    return imported_.notes.push_back(fmt::format("ignored 'target {}', which lies outside the floor", id));
  Target& target = targets_[id];
  if (target.areas.empty()) target = {{}, absorbs, wait};
  if (target.absorbs != absorbs || target.wait != wait)
    imported_.notes.push_back(fmt::format("ignored that the areas of 'target {}' differ in what people do there", id));
  target.areas.push_back(reach);
}

VadereRoutes::Ids VadereRoutes::ids_in(const JsonValue& list) {
  Ids ids;
  for (const JsonValue& item : list.raw().is_number() ? std::vector{list} : list.items()) {
    ids.push_back(std::llround(item.number()));
    if (!targets_.contains(ids.back())) item.refuse(fmt::format("there is no target {} on the floor", ids.back()));
  }
  if (ids.size() > kMostStates) list.refuse(fmt::format("it names more than the limit of {} targets", kMostStates));
  return ids;
}

void VadereRoutes::add_changer(const JsonValue& changer, const Shape& area) {
  const std::string name = fmt::format("changer {}", changer["id"].number_or(-1));
  const std::string type = changer["changeAlgorithmType"].text();
  if (type == "FOLLOW_PERSON" || changer["nextTargetIsPedestrian"].flag_or(false))
    return imported_.notes.push_back(fmt::format("ignored {}, which makes people follow others", in_quotes(name)));
  if (changer["nextTarget"].raw().empty()) return;
  Changer made{imported_.add_area("place", name, area), {}};
  if (made.place.empty()) return;
  const Ids ids = ids_in(changer["nextTarget"]);
  const JsonValue given = changer["probabilityToChangeTarget"] ? changer["probabilityToChangeTarget"]
                                                               : changer["probabilitiesToChangeTarget"];
  std::vector<double> chances;
  for (const JsonValue& chance : given.raw().is_number() ? std::vector{given} : given.items())
    chances.push_back(chance.number(0, 1e9));
  const bool has_own_chances = type == "SORTED_SUB_LIST" || (type.empty() && chances.size() > 1);
  chances.resize(std::max(ids.size(), chances.size()), 1);
  if (type == "SELECT_ELEMENT") {
    // One more chance than there are targets is that of no change.
    const double sum = std::accumulate(chances.begin(), chances.end(), 1e-12);
    for (size_t i = 0; i < ids.size(); ++i) made.outcomes.push_back({{ids[i]}, chances[i] / sum});
  } else if (has_own_chances) {
    made.outcomes = sub_lists(name, ids, chances);
  } else {
    made.outcomes.emplace_back(ids, std::min(chances[0], 1.0));
  }
  changers_.push_back(std::move(made));
  if (changers_.size() == kMostRemembered + 1) {
    imported_.notes.push_back(
        fmt::format("ignored that a changer acts only once on each person, since there are over {}; it acts again "
                    "after another has",
                    kMostRemembered));
  }
}

/// Each target is on the new list by its own chance. Whoever draws an empty list keeps their way.
VadereRoutes::Outcomes VadereRoutes::sub_lists(const std::string& name, const Ids& ids,
                                               const std::vector<double>& chances) {
  Outcomes lists{{{}, 1}};
  for (size_t i = 0; i < ids.size(); ++i) {
    Outcomes longer;
    for (const auto& [list, chance] : lists) {
      const bool has_left = !list.empty() && targets_.at(list.back()).absorbs;
      const double taken = has_left ? 0 : std::min(chances[i], 1.0);
      if (taken < 1) longer.emplace_back(list, chance * (1 - taken));
      if (taken > 0) longer.emplace_back(list, chance * taken).first.push_back(ids[i]);
    }
    lists = std::move(longer);
    if (lists.size() > kMostSubLists) {
      imported_.notes.push_back(fmt::format("guessed that everyone takes the whole list of {}", in_quotes(name)));
      return {{ids, 1}};
    }
  }
  std::erase_if(lists, [](const auto& outcome) { return outcome.first.empty(); });
  return lists;
}

void VadereRoutes::add_exits() {
  for (const auto& [id, target] : targets_) {
    if (target.absorbs) name_of(id);
  }
}

void VadereRoutes::add_absorbing_area(const std::string& name, const Shape& area) {
  if (const std::string exit = imported_.add_area("exit", name, area); !exit.empty())
    absorbing_areas_.push_back({exit, area});
}

std::string VadereRoutes::name_of(int64_t id) {
  Target& target = targets_.at(id);
  if (target.name.empty())
    target.name = imported_.add_area(target.absorbs ? "exit" : "place", fmt::format("target {}", id),
                                     Shape::united(target.areas));
  return target.name;
}

std::string VadereRoutes::place_of(int64_t id) {
  Target& target = targets_.at(id);
  if (!target.absorbs) return name_of(id);
  if (target.place.empty())
    target.place = imported_.add_area("place", fmt::format("waiting at target {}", id), Shape::united(target.areas));
  return target.place;
}

std::string VadereRoutes::keys_for(const JsonValue& target_ids, size_t done) {
  Ids ids = ids_in(target_ids);
  ids.erase(ids.begin(), ids.begin() + static_cast<ptrdiff_t>(std::min(done, ids.size())));
  if (ids.empty() && changers_.empty()) {
    ++aimless_;
    if (imported_.has("exit")) return "";
  }
  const bool is_undisturbed = changers_.empty() && absorbing_areas_.empty();
  if (!ids.empty() && is_undisturbed && targets_.at(ids[0]).absorbs && targets_.at(ids[0]).wait.empty())
    return "goal = " + toml_string(name_of(ids[0])) + "\n";
  return "state = " + toml_string(state_for(ids, {})) + "\n";
}

std::string VadereRoutes::state_for(Ids ahead, const Passed& passed, Phase phase) {
  const auto exit = std::ranges::find_if(ahead, [&](int64_t id) { return targets_.at(id).absorbs; });
  if (exit != ahead.end()) ahead.erase(exit + 1, ahead.end());
  const auto [state, is_new] = states_.try_emplace({ahead, passed, phase});
  if (!is_new) return state->second;
  if (states_.size() > kMostStates)
    throw InputError(fmt::format("its routes need more than the limit of {} states", kMostStates));
  unwritten_.push_back(state->first);
  const char* doing = phase == Phase::kOnTheWay ? "to" : phase == Phase::kAtTarget ? "at" : "leaving by";
  return state->second = fmt::format("{}: {}", states_.size(),
                                     ahead.empty() ? "staying" : fmt::format("{} target {}", doing, ahead[0]));
}

std::string VadereRoutes::absorptions() {
  std::string transitions;
  for (AbsorbingArea& absorbing : absorbing_areas_) {
    if (absorbing.transition.empty()) {
      const std::string place = imported_.add_area("place", "in " + absorbing.exit, absorbing.area);
      const std::string state =
          imported_.add("state", "leaving by " + absorbing.exit, "go = " + toml_string(absorbing.exit) + "\n");
      absorbing.transition = fmt::format("{{ in = {}, to = {} }}, ", toml_string(place), toml_string(state));
    }
    transitions += absorbing.transition;
  }
  return transitions;
}

std::string VadereRoutes::changes_for(const Ids& ahead, const Passed& passed) {
  std::string transitions = absorptions();
  for (size_t i = 0; i < changers_.size(); ++i) {
    if (passed.contains(i)) continue;
    Passed then = changers_.size() > kMostRemembered ? Passed{} : passed;
    then.insert(i);
    std::map<std::string, double> weights;
    double left = 1;
    for (const auto& [ids, chance] : changers_[i].outcomes) {
      if (chance > 0) weights[state_for(ids, then)] += chance;
      left -= chance;
    }
    if (left > 1e-6) weights[state_for(ahead, then)] += left;
    std::string to;
    for (const auto& [state, weight] : weights)
      to += fmt::format("{}{} = {:.6g}", to.empty() ? "" : ", ", toml_string(state), weight);
    transitions += fmt::format("{{ in = {}, to = {{ {} }} }}, ", toml_string(changers_[i].place), to);
  }
  return transitions;
}

std::string VadereRoutes::keys_of(const Progress& progress) {
  const auto& [ahead, passed, phase] = progress;
  if (ahead.empty()) return fmt::format("wait = true\nendless = true\nnext = [{}]\n", changes_for(ahead, passed));
  const Target& target = targets_.at(ahead[0]);
  const auto go = [](const std::string& name) { return "go = " + toml_string(name) + "\n"; };
  if (phase == Phase::kLeaving) return go(name_of(ahead[0]));
  const Ids rest(ahead.begin() + 1, ahead.end());
  if (phase == Phase::kAtTarget) {
    return fmt::format("wait = true\nnext = [{{ after = {}, to = {} }}]\n", target.wait,
                       toml_string(target.absorbs ? state_for(ahead, {}, Phase::kLeaving) : state_for(rest, passed)));
  }
  const std::string changes = changes_for(ahead, passed);
  if (target.absorbs && target.wait.empty())
    return go(name_of(ahead[0])) + (changes.empty() ? "" : fmt::format("next = [{}]\n", changes));
  const std::string place = place_of(ahead[0]);
  return fmt::format(
      "{}next = [{}{}]\n", go(place), changes,
      passing(place, target.wait.empty() ? state_for(rest, passed) : state_for(ahead, passed, Phase::kAtTarget)));
}

void VadereRoutes::add_states() {
  for (; !unwritten_.empty(); unwritten_.pop_front())
    imported_.add("state", states_.at(unwritten_.front()), keys_of(unwritten_.front()));
  if (aimless_ > 0 && imported_.has("exit"))
    imported_.notes.push_back(
        fmt::format("guessed the quickest exit for {} with no target", count_of(aimless_, "crowd")));
  if (const auto unused = std::ranges::count_if(targets_, [](const auto& entry) { return entry.second.name.empty(); }))
    imported_.notes.push_back(fmt::format("ignored {} that nobody heads for", count_of(unused, "target")));
}

}  // namespace crowdsim
