// This file makes exits, crowds and their routes of what is drawn on a floor.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/core/text.h"
#include "sim/import/floor.h"
#include "sim/model/person.h"

namespace crowdsim {
namespace {

constexpr double kMarkWidth = 1;
constexpr double kGuessedDensity = 0.5;

/// A node is an exit, a waypoint or a start area.
struct Node {
  enum class Kind { kExit, kWaypoint, kCrowd };
  Kind kind;
  const Figure* figure;
  Shape area;
  std::string name;
  std::vector<size_t> links{};
};

/// Returns the value of `key=` in a label such as "number=20 radius=0.2".
std::optional<double> setting_in(const std::string& label, const std::string& key) {
  std::string text = lower_case(label);
  std::erase(text, ' ');
  const size_t at = text.find(key + "=");
  if (at == std::string::npos) return {};
  const std::string rest = text.substr(at + key.size() + 1);
  std::string value = rest.substr(0, rest.find_first_not_of("0123456789.,'"));
  if (value.ends_with(',')) value.pop_back();
  return key == "number" ? people_from(value) : number_from(value);
}

/// Widens a line into a strip that does not stand out at its ends, since the line's length is the exit's width.
Shape strip_along(const Figure& line, double width) {
  std::vector<Shape> pieces;
  for (const Path& path : line.paths) {
    for (size_t i = 1; i < path.size(); ++i) {
      const auto [a, b] = std::pair{path[i - 1], path[i]};
      const double length = std::hypot(b.x - a.x, b.y - a.y);
      if (length < 1e-3) continue;
      const Position side{(a.y - b.y) / length * width / 2, (b.x - a.x) / length * width / 2};
      pieces.push_back(Shape::polygon({{a.x + side.x, a.y + side.y},
                                       {a.x - side.x, a.y - side.y},
                                       {b.x - side.x, b.y - side.y},
                                       {b.x + side.x, b.y + side.y}}));
    }
  }
  // This closes the hairline cracks between pieces that are in line.
  return pieces.size() == 1 ? pieces.front() : Shape::united(pieces).offset(1e-3);
}

/// Returns how wide a point or a line is taken to be. A crowd at a point gets a square metre each.
double mark_width(const Figure& figure, Node::Kind kind) {
  if (figure.has_extent()) return kMarkWidth;
  if (kind == Node::Kind::kCrowd) return std::sqrt(std::clamp(figure.people.value_or(1), 1.0, 1e6));
  return figure.width > 0 ? figure.width : kMarkWidth;
}

class ScenarioBuilder {
 public:
  ScenarioBuilder(Roles& roles, ImportedScenario& imported)
      : roles_(roles), imported_(imported), labels_(boxes_of(roles["parameters"])) {}

  void run(const std::vector<Shape>& openings) {
    add_nodes("exits", "exit", Node::Kind::kExit);
    add_nodes("waypoints", "waypoint", Node::Kind::kWaypoint);
    add_nodes("crowds", "crowd", Node::Kind::kCrowd);
    for (Node& node : nodes_) {
      if (node.kind == Node::Kind::kExit) node.name = imported_.add_area("exit", node.name, reaching_floor(node.area));
    }
    std::erase_if(nodes_, [](const Node& node) { return node.name.empty(); });
    if (!imported_.has("exit") && !openings.empty()) {
      for (size_t i = 0; i < openings.size(); ++i)
        imported_.add_area("exit", fmt::format("exit {}", i + 1), openings[i]);
      imported_.notes.push_back(
          fmt::format("guessed {} from the openings in the outer walls", count_of(openings.size(), "exit")));
    }
    link();
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].kind == Node::Kind::kCrowd) add_crowd(i);
    }
    if (uncounted_ > 0) {
      imported_.notes.push_back(fmt::format("guessed {} people per m2 for {} with no number", kGuessedDensity,
                                            count_of(uncounted_, "start area")));
    }
  }

 private:
  void add_nodes(const char* role, const char* noun, Node::Kind kind) {
    size_t repairs = 0;
    size_t number = 0;
    for (const Figure& figure : roles_[role]) {
      const std::string numbered = fmt::format("{} {}", noun, ++number);
      if (kind == Node::Kind::kCrowd && std::isnan(figure.people.value_or(0))) {
        throw InputError(fmt::format("the count of {} is no number of people",
                                     in_quotes(figure.text.empty() ? numbered : figure.text)));
      }
      const double width = mark_width(figure, kind);
      const bool is_threshold = kind == Node::Kind::kExit && figure.kind == Figure::Kind::kLine && figure.has_extent();
      nodes_.push_back({kind, &figure, is_threshold ? strip_along(figure, width) : area_of(figure, width, repairs),
                        figure.text.empty() ? numbered : figure.text});
    }
  }

  /// An exit may be drawn just outside the wall. It is then drawn out towards the floor, and keeps its width.
  [[nodiscard]] Shape reaching_floor(const Shape& area) const {
    constexpr double kReach = 0.3;
    if (imported_.floor().intersection(area).area() > 1e-3) return area;
    const Shape near = imported_.floor().intersection(area.offset(kReach));
    if (near.empty()) return area;
    const auto [low, high] = area.bounds();
    const auto [from, to] = near.bounds();
    const Position way{from.x + to.x - low.x - high.x, from.y + to.y - low.y - high.y};
    const double scale = kReach / std::max(std::hypot(way.x, way.y), 1e-9);
    const Shape moved =
        area.moved([&](Position p) { return Position{p.x + way.x * scale, p.y + way.y * scale}; }, 1e-6);
    const Shape swept = Shape::united({area, moved}).hull();
    return imported_.floor().intersection(swept).area() > 1e-3 ? swept : area.offset(kReach);
  }

  void link() {
    std::vector<Box> boxes;
    boxes.reserve(nodes_.size());
    for (const Node& node : nodes_) boxes.push_back(box_of(node.area));
    const BoxIndex index(boxes);
    const auto node_at = [&](Position p) {
      for (const size_t i : index.meeting({p, p})) {
        if (nodes_[i].area.contains(p)) return i;
      }
      return nodes_.size();
    };
    size_t loose = 0;
    for (const Figure& line : roles_["journeys"]) {
      if (line.kind != Figure::Kind::kLine) continue;
      std::vector<size_t> stops(line.paths[0].size());
      std::ranges::transform(line.paths[0], stops.begin(), node_at);
      std::erase(stops, nodes_.size());
      stops.erase(std::ranges::unique(stops).begin(), stops.end());
      loose += stops.size() < 2 ? 1 : 0;
      for (size_t i = 1; i < stops.size(); ++i) {
        nodes_[stops[i - 1]].links.push_back(stops[i]);
        nodes_[stops[i]].links.push_back(stops[i - 1]);
      }
    }
    if (loose > 0)
      imported_.notes.push_back(fmt::format("ignored {} with an end in no area", count_of(loose, "journey line")));
  }

  /// Returns the keys that send a crowd along its lines, through waypoints, until a line leads to an exit.
  std::string route_from(size_t start) {
    std::vector<size_t> way{start};
    std::vector<std::string> exits;
    for (size_t i = 0; i < way.size() && exits.empty(); ++i) {
      const std::vector<size_t>& links = nodes_[way[i]].links;
      for (const size_t link : links) {
        if (nodes_[link].kind == Node::Kind::kExit) exits.push_back(toml_string(nodes_[link].name));
      }
      const auto next = std::ranges::find_if(links, [&](size_t link) {
        return nodes_[link].kind == Node::Kind::kWaypoint && std::ranges::count(way, link) == 0 &&
               imported_.floor().touches(nodes_[link].area);
      });
      if (exits.empty() && next != links.end()) way.push_back(*next);
    }
    const std::string goal = fmt::format("[{}]", fmt::join(exits, ", "));
    if (way.size() == 1) return exits.empty() ? "" : "goal = " + goal + "\n";
    std::string state = state_for("leaving", fmt::format("go = {}\n", exits.empty() ? "true" : goal));
    for (; way.size() > 1; way.pop_back()) {
      const auto [place, is_new] = places_.try_emplace(way.back());
      if (is_new) place->second = imported_.add_area("place", nodes_[way.back()].name, nodes_[way.back()].area);
      state = state_for("to " + place->second, fmt::format("go = {}\nnext = [{}]\n", toml_string(place->second),
                                                           passing(place->second, state)));
    }
    return "state = " + toml_string(state) + "\n";
  }

  std::string state_for(const std::string& name, const std::string& keys) {
    const auto [state, is_new] = states_.try_emplace(keys);
    if (is_new) state->second = imported_.add("state", name, keys);
    return state->second;
  }

  void add_crowd(size_t index) {
    const Node& node = nodes_[index];
    std::optional<double> count = node.figure->has_extent() ? node.figure->people : node.figure->people.value_or(1);
    std::optional<double> radius;
    for (const size_t i : labels_.meeting(box_of(node.area))) {
      const Figure& label = roles_["parameters"][i];
      if (label.text.empty() || !node.area.contains(label.paths[0][0])) continue;
      if (const auto number = setting_in(label.text, "number")) count = number;
      if (const auto size = setting_in(label.text, "radius")) radius = size;
    }
    uncounted_ += count ? 0 : 1;
    std::string keys = count ? fmt::format("count = {:.0f}\n", std::clamp(*count, 0.0, 1e12))
                             : fmt::format("density = {}\n", kGuessedDensity);
    if (radius) keys += fmt::format("radius = {}\n", std::clamp(*radius, kSmallestRadius, kLargestRadius));
    imported_.add_area("crowd", node.name, node.area,
                       keys + (imported_.floor().touches(node.area) ? route_from(index) : ""));
  }

  Roles& roles_;
  ImportedScenario& imported_;
  BoxIndex labels_;
  std::vector<Node> nodes_;
  std::map<size_t, std::string> places_;
  std::map<std::string, std::string> states_;  ///< It maps a state's keys to its name.
  size_t uncounted_ = 0;
};

}  // namespace

ImportedScenario interpret(Drawing drawing, const PlanRequest& request) {
  std::vector<std::string> notes;
  Roles roles = sort_into_roles(std::move(drawing), request, notes);
  FoundFloor found = find_floor(roles, request, notes);
  ImportedScenario imported(std::move(found.floor), request.options, std::move(notes));
  ScenarioBuilder(roles, imported).run(found.openings);
  return imported;
}

}  // namespace crowdsim
