#include "sim/import/roles.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "sim/core/text.h"
#include "sim/import/units.h"

namespace crowdsim {
namespace {

struct Names {
  const char* role;
  std::vector<std::string_view> words;
};

/// Returns a name without the storey that a GeoJSON layer's name ends in.
std::string_view stem_of(std::string_view name) { return name.substr(0, name.rfind('@')); }

std::string role_by_name(const std::string& name) {
  static const std::vector<Names> known{{"walkable", {"walkablearea", "walkable"}},
                                        {"obstacles", {"obstacle", "hole"}},
                                        {"exits", {"exit"}},
                                        {"crowds", {"distribution", "crowd"}},
                                        {"waypoints", {"waypoint"}},
                                        {"journeys", {"journey"}},
                                        {"parameters", {"parameter"}}};
  std::string word = lower_case(stem_of(name));
  std::erase_if(word, [](char c) { return c == '-' || c == '_' || c == ' '; });
  if (word.starts_with("jps")) word.erase(0, 3);
  if (word.ends_with('s')) word.pop_back();
  const auto found = std::ranges::find_if(known, [&](const Names& n) { return std::ranges::count(n.words, word) > 0; });
  return found == known.end() ? "" : found->role;
}

/// Returns the name in lower case, also for the accented letters of Latin-1.
std::string folded(std::string_view name) {
  std::string text = lower_case(name);
  for (size_t i = 1; i < text.size(); ++i) {
    const auto letter = static_cast<unsigned char>(text[i]);
    if (text[i - 1] == '\xC3' && letter >= 0x80 && letter <= 0x9E) text[i] = static_cast<char>(letter + 0x20);
  }
  return text;
}

std::string role_by_guess(const std::string& name) {
  static const std::vector<Names> hints{
      {"", {" anno", " text", " iden ", " dim", " tag ", " tags ", " label", " demo ", "beschrift", "bemass"}},
      {"doors", {"door", "tuer", "tür", "puerta", " porte", "deur"}},
      {"walls",
       {"wall", "wand", "waende", "wände", "muro", " mur ", " murs ", "muur", "window", "fenster", "glaz", "fence",
        " hedge"}},
      {"obstacles", {"column", " cols ", "pillar", "stuetze", "stütze", " natural water ", " waterway "}}};
  std::string words = fmt::format(" {} ", folded(stem_of(name)));
  std::ranges::replace_if(words, [](unsigned char c) { return c < 0x80 && std::isalpha(c) == 0; }, ' ');
  for (const std::string_view no_door : {"indoor", "outdoor"}) {
    if (const size_t at = words.find(no_door); at != std::string::npos) words.erase(at, no_door.size());
  }
  for (const Names& hint : hints) {
    if (std::ranges::any_of(hint.words, [&](std::string_view part) { return words.find(part) != std::string::npos; }))
      return hint.role;
  }
  return "";
}

size_t drawn_on(const Layer& layer) { return std::ranges::count_if(layer.figures, &Figure::has_extent); }

bool has_areas(const Layer& layer) { return std::ranges::count(layer.figures, Figure::Kind::kArea, &Figure::kind) > 0; }

class Sorter {
 public:
  Sorter(Drawing drawing, const PlanRequest& request, std::vector<std::string>& notes)
      : drawing_(std::move(drawing)),
        layers_(drawing_.layers),
        roles_(layers_.size()),
        request_(request),
        notes_(notes) {}

  Roles run() {
    if (std::ranges::all_of(layers_, [](const Layer& layer) { return drawn_on(layer) == 0; }))
      throw InputError("it holds no lines and no areas");
    follow_options();
    const bool told_floor = has("walkable");
    assign_rest([&](const Layer& layer) {
      const std::string role = role_by_name(layer.name);
      return told_floor && role == "walkable" ? "" : role;
    });
    if (!has("walkable")) guess();
    if (drawing_.is_map) require_one_storey();
    if (!has("walkable") && !has("walls")) suggest_layers();
    note_ignored();
    Roles roles = collected();
    scale_to_metres(roles, drawing_, request_, notes_);
    return roles;
  }

 private:
  [[nodiscard]] bool has(const char* role) const { return std::ranges::count(roles_, role) > 0; }

  void follow_options() {
    // The options apply in the order of kLayerRoles, so that 'ignore' has the last word.
    for (const char* role : kLayerRoles) {
      const auto given = request_.options.layers.find(role);
      if (given == request_.options.layers.end()) continue;
      for (const std::string& pattern : given->second) assign_matching(pattern, role);
    }
  }

  void assign_matching(const std::string& pattern, const char* role) {
    const std::string wanted = folded(pattern);
    bool found = false;
    for (size_t i = 0; i < layers_.size(); ++i) {
      const std::string name = folded(layers_[i].name);
      if (name != wanted && (layers_[i].hidden || fnmatch(wanted.c_str(), name.c_str(), FNM_NOESCAPE) != 0)) continue;
      roles_[i] = role;
      found = true;
    }
    if (!found)
      throw InputError(
          fmt::format("no layer matches {}; it has {}", in_quotes(pattern), listed(names_of(layers_), 30)));
  }

  /// Offers a role to each visible layer that has none, and returns the names of those that got one.
  std::map<std::string, std::vector<std::string>> assign_rest(const std::function<std::string(const Layer&)>& role_of) {
    std::map<std::string, std::vector<std::string>> assigned;
    for (size_t i = 0; i < layers_.size(); ++i) {
      if (!roles_[i].empty() || layers_[i].hidden) continue;
      roles_[i] = role_of(layers_[i]);
      if (!roles_[i].empty()) assigned[roles_[i]].push_back(layers_[i].name);
    }
    return assigned;
  }

  void guess_rest(const std::function<std::string(const Layer&)>& role_of) {
    for (const auto& [role, names] :
         assign_rest([&](const Layer& layer) { return drawn_on(layer) > 0 ? role_of(layer) : ""; }))
      notes_.push_back(
          fmt::format("guessed the role '{}' for {} {}", role, names.size() == 1 ? "layer" : "layers", listed(names)));
  }

  void guess() {
    guess_rest([&](const Layer& layer) {
      const std::string role = role_by_guess(layer.name);
      return request_.options.layers.contains(role) ? "" : role;
    });
    if (drawing_.is_map) guess_areas();
    if (!has("walkable") && !has("walls") && open_layers().size() == 1)
      guess_rest([](const Layer& /*layer*/) { return "walls"; });
  }

  void guess_areas() {
    // Buildings stand on a square, but a building is the floor of its rooms.
    const auto is_building = [](const Layer& layer) { return layer.name.starts_with("building="); };
    Box buildings;
    Box others;
    for (const Layer* layer : open_layers()) {
      if (!has_areas(*layer)) continue;
      Box& box = is_building(*layer) ? buildings : others;
      for (const Figure& figure : layer->figures) box.add(figure);
    }
    const bool outdoors = others.size() > 1.001 * buildings.size();
    guess_rest([&](const Layer& layer) {
      return !has_areas(layer) ? "" : outdoors && is_building(layer) ? "obstacles" : "walkable";
    });
  }

  /// Returns the layers that show something and have no role yet.
  [[nodiscard]] std::vector<const Layer*> open_layers() const {
    std::vector<const Layer*> open;
    for (size_t i = 0; i < layers_.size(); ++i) {
      if (roles_[i].empty() && !layers_[i].hidden && drawn_on(layers_[i]) > 0) open.push_back(&layers_[i]);
    }
    return open;
  }

  void require_one_storey() const {
    std::set<std::string> storeys;
    for (size_t i = 0; i < layers_.size(); ++i) {
      const std::string storey = layers_[i].name.substr(stem_of(layers_[i].name).size());
      if (!storey.empty() && !roles_[i].empty() && roles_[i] != "ignore") storeys.insert("*" + storey);
    }
    if (storeys.size() < 2) return;
    PlanOptions advice;
    advice.layers["ignore"] = {std::next(storeys.begin()), storeys.end()};
    throw InputError(fmt::format("it has {} storeys; take one at a time, for example with {}", storeys.size(),
                                 request_.spelled(advice)));
  }

  /// Layers whose names begin alike, such as Room_1 and Room_2, count as one.
  [[noreturn]] void suggest_layers() const {
    std::map<std::string, std::vector<const Layer*>> families;
    for (const Layer* layer : open_layers()) {
      const size_t end = layer->name.find_first_of("_- .", 2);
      families[end == std::string::npos ? layer->name : layer->name.substr(0, end + 1) + "*"].push_back(layer);
    }
    PlanOptions advice = request_.options;
    size_t most = 0;
    std::vector<std::string> seen;
    for (const auto& [pattern, members] : families) {
      size_t figures = 0;
      for (const Layer* layer : members) figures += drawn_on(*layer);
      seen.push_back(members.size() == 1 ? members[0]->name : pattern);
      if (std::exchange(most, std::max(most, figures)) < figures) advice.layers["walls"] = {seen.back()};
    }
    if (seen.empty())
      throw InputError("no visible layer holds a floor or walls; it has " + listed(names_of(layers_), 30));
    std::vector<Figure> doors;
    for (size_t i = 0; i < layers_.size(); ++i) {
      if (roles_[i] != "doors") continue;
      if (!request_.options.layers.contains("doors")) advice.layers["doors"].push_back(layers_[i].name);
      doors.insert(doors.end(), layers_[i].figures.begin(), layers_[i].figures.end());
    }
    if (!advice.scale && !drawing_.is_map) advice.scale = unit_by_doors(doors, drawing_.unit.value_or(1));
    throw InputError(fmt::format("no layer is named for the floor or for walls; among the others are {}. Try {}",
                                 listed(seen, 20), request_.spelled(advice)));
  }

  void note_ignored() {
    for (const bool hidden : {false, true}) {
      std::vector<std::string> names;
      for (size_t i = 0; i < layers_.size(); ++i) {
        if (roles_[i].empty() && layers_[i].hidden == hidden) names.push_back(layers_[i].name);
      }
      if (!names.empty())
        notes_.push_back(fmt::format("ignored {}{}: {}", count_of(names.size(), "layer"),
                                     hidden ? ", off or frozen" : "", listed(names)));
    }
  }

  Roles collected() {
    Roles roles;
    size_t vertices = 0;
    for (size_t i = 0; i < layers_.size(); ++i) {
      if (roles_[i].empty() || roles_[i] == "ignore") continue;
      const bool symbols = std::ranges::any_of(layers_[i].figures, &Figure::is_symbol);
      for (Figure& figure : layers_[i].figures) {
        figure.is_symbol = symbols;
        for (const Path& path : figure.paths) vertices += path.size();
        roles[roles_[i]].push_back(std::move(figure));
      }
    }
    require_few_vertices(vertices);
    return roles;
  }

  Drawing drawing_;
  std::vector<Layer>& layers_;
  std::vector<std::string> roles_;  ///< It holds each layer's role, which is empty for none.
  const PlanRequest& request_;
  std::vector<std::string>& notes_;
};

}  // namespace

Roles sort_into_roles(Drawing drawing, const PlanRequest& request, std::vector<std::string>& notes) {
  notes = std::move(drawing.notes);
  return Sorter(std::move(drawing), request, notes).run();
}

}  // namespace crowdsim
