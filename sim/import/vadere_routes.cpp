#include "sim/import/vadere_routes.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/text.h"

namespace crowdsim {
namespace {

constexpr size_t kNoChanger = SIZE_MAX;
constexpr size_t kMostStates = 1024;

}  // namespace

void VadereRoutes::add_target(int64_t id, const Shape& area, bool absorbs, const std::string& wait) {
  // In Vadere a target is reached from a little way off, so it may lie on an obstacle.
  const auto on_floor = [&](const Shape& shape) { return imported_.floor().intersection(shape).area() > 1e-3; };
  const Shape reach = on_floor(area) ? area : area.offset(0.3);
  if (!on_floor(reach))
    return imported_.notes.push_back(fmt::format("ignored 'target {}', which lies outside the floor", id));
  Target& target = targets_[id];
  if (target.areas.empty()) target = {{}, absorbs, wait, ""};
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
  const Ids ids = ids_in(changer["nextTarget"]);
  const JsonValue given = changer["probabilityToChangeTarget"] ? changer["probabilityToChangeTarget"]
                                                               : changer["probabilitiesToChangeTarget"];
  std::vector<double> chances;
  for (const JsonValue& chance : given.raw().is_number() ? std::vector{given} : given.items())
    chances.push_back(chance.number(0, 1e9));
  chances.resize(std::max(ids.size(), chances.size()), 1);
  if (ids.empty()) return;
  Changer made{imported_.add_area("place", name, area), {}};
  if (type == "SELECT_ELEMENT") {
    double sum = 1e-12;
    for (size_t i = 0; i < ids.size(); ++i) sum += chances[i];
    for (size_t i = 0; i < ids.size(); ++i) made.outcomes.push_back({{ids[i]}, chances[i] / sum});
  } else if (type == "SORTED_SUB_LIST") {
    imported_.notes.push_back(fmt::format("guessed that everyone takes the whole list of {}", in_quotes(name)));
    made.outcomes.emplace_back(ids, 1);
  } else {
    made.outcomes.emplace_back(ids, std::min(chances[0], 1.0));
  }
  if (!made.place.empty()) changers_.push_back(std::move(made));
}

void VadereRoutes::add_exits() {
  size_t waits = 0;
  for (const auto& [id, target] : targets_) {
    if (!target.absorbs) continue;
    name_of(id);
    waits += target.wait.empty() ? 0 : 1;
  }
  if (waits > 0)
    imported_.notes.push_back(fmt::format("ignored the waiting time at {}", count_of(waits, "absorbing target")));
}

std::string VadereRoutes::name_of(int64_t id) {
  Target& target = targets_.at(id);
  if (target.name.empty())
    target.name = imported_.add_area(target.absorbs ? "exit" : "place", fmt::format("target {}", id),
                                     Shape::united(target.areas));
  return target.name;
}

std::string VadereRoutes::keys_for(const JsonValue& target_ids) {
  const Ids ids = ids_in(target_ids);
  if (ids.empty() && changers_.empty()) {
    ++aimless_;
    if (imported_.has("exit")) return "";
  }
  if (!ids.empty() && changers_.empty() && targets_.at(ids[0]).absorbs)
    return "goal = " + toml_string(name_of(ids[0])) + "\n";
  return "state = " + toml_string(state_for(ids, kNoChanger)) + "\n";
}

std::string VadereRoutes::state_for(Ids ahead, size_t passed, bool waiting) {
  const auto exit = std::ranges::find_if(ahead, [&](int64_t id) { return targets_.at(id).absorbs; });
  if (exit != ahead.end()) ahead.erase(exit + 1, ahead.end());
  const auto [state, is_new] = states_.try_emplace({ahead, passed, waiting});
  if (!is_new) return state->second;
  if (states_.size() > kMostStates)
    throw InputError(fmt::format("its routes need more than the limit of {} states", kMostStates));
  unwritten_.push_back(state->first);
  return state->second =
             fmt::format("{}: {}", states_.size(),
                         ahead.empty() ? "staying" : fmt::format("{} target {}", waiting ? "at" : "to", ahead[0]));
}

std::string VadereRoutes::changes_for(const Ids& ahead, size_t passed) {
  std::string transitions;
  for (size_t i = 0; i < changers_.size(); ++i) {
    if (i == passed) continue;
    std::map<std::string, double> weights;
    double left = 1;
    for (const auto& [ids, chance] : changers_[i].outcomes) {
      if (chance > 0) weights[state_for(ids, i)] += chance;
      left -= chance;
    }
    if (left > 1e-6) weights[state_for(ahead, i)] += left;
    std::string to;
    for (const auto& [state, weight] : weights)
      to += fmt::format("{}{} = {:.6g}", to.empty() ? "" : ", ", toml_string(state), weight);
    transitions += fmt::format("{{ in = {}, to = {{ {} }} }}, ", toml_string(changers_[i].place), to);
  }
  return transitions;
}

std::string VadereRoutes::keys_of(const Progress& progress) {
  const auto& [ahead, passed, waiting] = progress;
  const std::string changes = changes_for(ahead, passed);
  if (ahead.empty()) return fmt::format("wait = true\nendless = true\nnext = [{}]\n", changes);
  const Target& target = targets_.at(ahead[0]);
  const std::string go = "go = " + toml_string(name_of(ahead[0])) + "\n";
  if (target.absorbs) return changes.empty() ? go : fmt::format("{}next = [{}]\n", go, changes);
  const Ids rest(ahead.begin() + 1, ahead.end());
  if (waiting)
    return fmt::format("wait = true\nnext = [{{ after = {}, to = {} }}]\n", target.wait,
                       toml_string(state_for(rest, passed)));
  return fmt::format(
      "{}next = [{}{}]\n", go, changes,
      passing(target.name, target.wait.empty() ? state_for(rest, passed) : state_for(ahead, passed, true)));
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
