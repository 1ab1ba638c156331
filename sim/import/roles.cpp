#include "sim/import/roles.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/import/clip.h"
#include "sim/import/map_roles.h"
#include "sim/import/names.h"
#include "sim/import/outline.h"
#include "sim/import/units.h"

namespace crowdsim {
namespace {

/// A door that a map gives as a point is so many metres wide, unless it has a width.
constexpr double kPointDoor = 0.9;

size_t drawn_on(const Layer& layer) { return std::ranges::count_if(layer.figures, &Figure::has_extent); }

bool has_areas(const Layer& layer) { return std::ranges::count(layer.figures, Figure::Kind::kArea, &Figure::kind) > 0; }

/// Crops what makes the floor. Exits, crowds and the rest stay whole if they reach into the crop.
void crop_roles(Roles& roles, const Box& crop) {
  const Box plan = bounds_of(roles);
  const Clip clip(crop.corners());
  for (auto& [role, figures] : roles) {
    if (role == "walkable" || role == "obstacles" || role == "walls") figures = clip.applied_to(std::move(figures));
    std::erase_if(figures, [&](const Figure& figure) { return !crop.grown(kSlip).meets(box_of(figure)); });
  }
  if (roles["walkable"].empty() && roles["walls"].empty()) throw empty_crop(plan);
}

/// Keeps of each clipped outline either its lines or its area.
void settle_uses(Roles& roles) {
  for (auto& [role, figures] : roles) {
    const bool are_lines = role == "walls" || role == "others" || role == "journeys";
    std::erase_if(figures, [&](const Figure& figure) {
      return figure.use == (are_lines ? Figure::Use::kAsArea : Figure::Use::kAsLines);
    });
  }
}

void require_plan_limits(Roles& roles) {
  size_t vertices = 0;
  for (const auto& [role, figures] : roles) {
    if (role == "others") continue;
    for (const Figure& figure : figures) {
      for (const Path& path : figure.paths) vertices += path.size();
    }
  }
  require_few_vertices(vertices);
  if (const double extent = bounds_of(roles).size(); extent > kLargestExtent)
    throw InputError(fmt::format("it is {:.0f} m across, more than the limit of {} m", extent, kLargestExtent));
}

void note_heights(Roles& roles, std::vector<std::string>& notes) {
  constexpr double kStoreyHeight = 2;
  Box heights;
  for (const char* role : {"walkable", "walls", "obstacles"}) {
    for (const Figure& figure : roles[role]) heights.add(Position{figure.elevation, 0});
  }
  if (heights.width() > kStoreyHeight) {
    notes.push_back(fmt::format("ignored heights: what lies from {:.1f} to {:.1f} m up is laid on one floor",
                                heights.low.x, heights.high.x));
  }
}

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
    if (drawing_.is_map && !request_.options.layers.contains("doors")) {
      guess_rest([](const Layer& layer) { return role_by_guess(layer.name) == "doors" ? "doors" : ""; });
    }
    if (drawing_.is_map) require_one_storey();
    if (!has("walkable") && !has("walls")) suggest_layers();
    note_ignored();
    Roles roles = collected();
    scale_to_metres(roles, drawing_, request_, notes_);
    if (drawing_.is_map) settle_map_areas(roles, notes_);
    if (const auto& crop = request_.options.crop) crop_roles(roles, {(*crop)[0], (*crop)[1]});
    require_plan_limits(roles);
    settle_uses(roles);
    note_heights(roles, notes_);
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
      const Layer& layer = layers_[i];
      const std::string name = folded(layer.name);
      const bool is_named = name == wanted || (drawing_.is_map && (stem_of(name) == wanted || layer.alias == wanted));
      // A pattern such as A-WALL* takes in no layer such as A-WALL-DIMS.
      const bool is_spared =
          layer.hidden || (role != std::string_view("ignore") && mentions(name, Topic::kAnnotation) &&
                           !mentions(wanted, Topic::kAnnotation));
      if (!is_named && (is_spared || fnmatch(wanted.c_str(), name.c_str(), FNM_NOESCAPE) != 0)) continue;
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
    for (const auto& [role, names] : assign_rest([&](const Layer& layer) {
           const std::string role = role_of(layer);
           return drawn_on(layer) > 0 || (drawing_.is_map && role == "doors") ? role : "";
         }))
      notes_.push_back(
          fmt::format("guessed the role '{}' for {} {}", role, names.size() == 1 ? "layer" : "layers", listed(names)));
  }

  void guess() {
    guess_rest([&](const Layer& layer) {
      const std::string role(role_by_guess(layer.name));
      // Windows close the walls, whichever layers hold those.
      const bool are_windows = role == "walls" && mentions(layer.name, Topic::kWindows);
      return request_.options.layers.contains(role) && !are_windows ? "" : role;
    });
    if (drawing_.is_map) guess_areas();
    if (!has("walkable") && !has("walls") && open_layers().size() == 1)
      guess_rest([](const Layer& layer) { return mentions(layer.name, Topic::kAnnotation) ? "" : "walls"; });
  }

  void guess_areas() {
    // Buildings stand on a square, but a building is the floor of its rooms.
    const auto is_building = [](const Layer& layer) {
      return layer.name.starts_with("building=") && stem_of(layer.name) != "building=roof";
    };
    Box buildings;
    Box others;
    for (const Layer* layer : open_layers()) {
      if (!has_areas(*layer)) continue;
      Box& box = is_building(*layer) ? buildings : others;
      for (const Figure& figure : layer->figures) box.add(box_of(figure));
    }
    const bool outdoors = others.size() > 1.001 * buildings.size();
    guess_rest([&](const Layer& layer) {
      if (mentions(layer.name, Topic::kAnnotation)) return "";
      return !has_areas(layer) ? "" : outdoors && is_building(layer) ? "obstacles" : "walkable";
    });
  }

  /// Returns the layers that show something and have no role yet.
  [[nodiscard]] std::vector<const Layer*> open_layers() const {
    std::vector<const Layer*> open;
    for (size_t i = 0; i < layers_.size(); ++i) {
      if (roles_[i].empty() && !layers_[i].hidden && drawn_on(layers_[i]) > 0 &&
          !mentions(layers_[i].name, Topic::kAnnotation))
        open.push_back(&layers_[i]);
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
    const size_t count = storeys.size();
    storeys.erase(storeys.contains("*@0") ? storeys.find("*@0") : storeys.begin());
    PlanOptions advice = request_.options;
    std::ranges::copy(storeys, std::back_inserter(advice.layers["ignore"]));
    throw InputError(
        fmt::format("it has {} storeys; take one at a time, for example with {}", count, request_.spelled(advice)));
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

  /// Returns the role of one figure of a drawing, whose block may say more than its layer does.
  [[nodiscard]] static std::string role_in_drawing(const Figure& figure, const std::string& role, bool closes_walls) {
    if (figure.subject == Figure::Subject::kWindow && figure.has_extent() &&
        (role.empty() || role == "doors" || role == "walls"))
      return (closes_walls || role == "walls") && !figure.is_arc ? "walls" : "others";
    return role.empty() ? "others" : role;
  }

  void collect_drawn(Layer& layer, const std::string& role, bool has_walls, Roles& roles) {
    using Subject = Figure::Subject;
    const bool doors = mentions(layer.name, Topic::kDoors);
    const bool windows = mentions(layer.name, Topic::kWindows);
    if (role.empty() && mentions(layer.name, Topic::kAnnotation)) return;
    const bool closes_walls = !layer.hidden && has_walls;
    const bool symbols = std::ranges::any_of(
        layer.figures, [](const Figure& figure) { return figure.is_arc && figure.subject != Subject::kWindow; });
    if (role == "doors" && doors && windows && !symbols)
      notes_.push_back(
          fmt::format("guessed a door for each line of layer {}, which may hold windows too", in_quotes(layer.name)));
    for (Figure& figure : layer.figures) {
      figure.is_symbol = symbols;
      const bool is_unknown = figure.subject == Subject::kUnknown;
      if (is_unknown && role.empty() && doors != windows) figure.subject = doors ? Subject::kDoor : Subject::kWindow;
      // Where doors and windows share a layer, only its swing tells a door.
      const bool is_unsure = is_unknown && role == "doors" && windows && symbols && !figure.is_arc;
      const std::string own = is_unsure ? "others" : role_in_drawing(figure, role, closes_walls);
      if (own != "others" || figure.has_extent()) roles[own].push_back(std::move(figure));
    }
  }

  void collect_mapped(Layer& layer, const std::string& role, Roles& roles) const {
    std::string own = role;  // This is the role of its areas until settle_map_areas() has seen them.
    if (role == "walls" && role_by_guess(layer.name).empty()) own = "walled";
    if (role == "walkable" && mentions(layer.name, Topic::kRooms)) own = "rooms";
    if (role == "obstacles" && layer.name.starts_with("building=") && !request_.options.layers.contains(role))
      own = "buildings";
    for (Figure& figure : layer.figures) {
      if (role == "doors" && !figure.has_extent() && figure.width == 0) figure.width = kPointDoor;
      roles[figure.kind == Figure::Kind::kArea ? own : role].push_back(std::move(figure));
    }
  }

  Roles collected() {
    Roles roles;
    const bool has_walls = has("walls");
    for (size_t i = 0; i < layers_.size(); ++i) {
      if (roles_[i] == "ignore") continue;
      if (!drawing_.is_map) collect_drawn(layers_[i], roles_[i], has_walls, roles);
      if (drawing_.is_map && !roles_[i].empty()) collect_mapped(layers_[i], roles_[i], roles);
    }
    return roles;
  }

  Drawing drawing_;
  std::vector<Layer>& layers_;
  std::vector<std::string> roles_;  ///< It holds each layer's role, which is empty for none.
  const PlanRequest& request_;
  std::vector<std::string>& notes_;
};

}  // namespace

Box bounds_of(Roles& roles) {
  Box box;
  for (const char* role : {"walkable", "walls"}) {
    for (const Figure& figure : roles[role]) {
      if (figure.has_extent()) box.add(box_of(figure));
    }
  }
  return box;
}

Roles sort_into_roles(Drawing drawing, const PlanRequest& request, std::vector<std::string>& notes) {
  notes = std::move(drawing.notes);
  return Sorter(std::move(drawing), request, notes).run();
}

}  // namespace crowdsim
