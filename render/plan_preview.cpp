#include "render/plan_preview.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/software_canvas.h"
#include "sim/plan/reach.h"

namespace crowdsim::render {
namespace {

constexpr int kWidth = 1600;
constexpr double kMargin = 30;
constexpr double kFooter = 80;

// Okabe and Ito's colours, which the colour-blind can tell apart.
constexpr glm::u8vec3 kPaper{205, 208, 212};
constexpr glm::u8vec3 kInk{25, 25, 30};
constexpr glm::u8vec3 kFloor{255, 255, 255};
constexpr glm::u8vec3 kUnreachable{213, 94, 0};
constexpr glm::u8vec3 kExit{0, 158, 115};
constexpr glm::u8vec3 kCrowd{0, 114, 178};
constexpr glm::u8vec3 kPlace{204, 121, 167};
constexpr glm::u8vec3 kStair{240, 228, 66};

glm::u8vec4 solid(glm::u8vec3 colour) { return {colour, 255}; }

class FloorPainter {
 public:
  FloorPainter(SoftwareCanvas& canvas, const Plan& plan, uint32_t floor, glm::dvec2 corner, double scale)
      : canvas_(canvas), plan_(plan), floor_(floor), corner_(corner), scale_(scale) {}

  void paint(const Scenario& scenario, const Shape& unreachable) {
    const std::vector<SoftwareCanvas::Ring> walls = rings_of(outline_of(plan_, floor_));
    canvas_.fill(walls, solid(kFloor));
    mark_all(scenario.zones, kStair);
    mark_all(scenario.places, kPlace);
    mark_all(scenario.crowds, kCrowd);
    for (uint32_t level = plan_.floors(); level < plan_.levels().size(); ++level) {
      if (std::ranges::count(plan_.levels()[level].floors, floor_) > 0) mark(outline_of(plan_, level), kStair);
    }
    canvas_.fill(rings_of(unreachable), {kUnreachable, 190});
    mark_all(scenario.exits, kExit);
    canvas_.outline(walls, 1.2, solid(kInk));
    for (const Crowd& crowd : scenario.crowds) {
      if (plan_.level_named(crowd.floor) != floor_) continue;
      for (const ListedPerson& person : crowd.people)
        canvas_.box(placed(person.position) - 2.0, placed(person.position) + 2.0, solid(kCrowd));
    }
  }

 private:
  [[nodiscard]] glm::dvec2 placed(Position p) const {
    return corner_ + scale_ * glm::dvec2(p.x - plan_.low().x, p.y - plan_.low().y);
  }

  [[nodiscard]] std::vector<SoftwareCanvas::Ring> rings_of(const Shape& shape) const {
    std::vector<SoftwareCanvas::Ring> rings;
    for (const Path& ring : shape.rings())
      std::ranges::transform(ring, std::back_inserter(rings.emplace_back()), [&](Position p) { return placed(p); });
    return rings;
  }

  void mark(const Shape& area, glm::u8vec3 colour) {
    const std::vector<SoftwareCanvas::Ring> rings = rings_of(area);
    canvas_.fill(rings, {colour, 110});
    canvas_.outline(rings, 2.5, solid(colour));
  }

  template <class Item>
  void mark_all(const std::vector<Item>& items, glm::u8vec3 colour) {
    for (const Item& item : items) {
      if (!item.area.value.empty() && plan_.level_named(item.floor) == floor_) mark(Shape::parse(item.area), colour);
    }
  }

  SoftwareCanvas& canvas_;
  const Plan& plan_;
  uint32_t floor_;
  glm::dvec2 corner_;
  double scale_;
};

void paint_legend(SoftwareCanvas& canvas, const Plan& plan, double scale, bool has_exits) {
  const std::vector<std::pair<const char*, glm::u8vec3>> keys{
      {"floor", kFloor}, {has_exits ? "no way to an exit" : "cut off from the largest part", kUnreachable},
      {"exit", kExit},   {"people", kCrowd},
      {"place", kPlace}, {"stair or zone", kStair}};
  double x = kMargin;
  for (const auto& [label, colour] : keys) {
    canvas.box({x, 48}, {x + 18, 66}, solid(colour));
    x = canvas.write({x + 26, 50}, label, solid(kInk)) + 30;
  }
  const double metres = std::pow(10, std::floor(std::log10(400 / scale)));
  canvas.box({kMargin, 20}, {kMargin + metres * scale, 26}, solid(kInk));
  canvas.write({kMargin + metres * scale + 10, 16},
               fmt::format("{:g} m        from ({:.1f}, {:.1f}) to ({:.1f}, {:.1f})", metres, plan.low().x,
                           plan.low().y, plan.high().x, plan.high().y),
               solid(kInk));
}

}  // namespace

double save_plan_preview(const std::filesystem::path& file, const Scenario& scenario) {
  const Plan plan(scenario);
  const std::vector<Shape> unreachable = unreachable_parts(scenario, plan);
  const glm::dvec2 metres{plan.high().x - plan.low().x, plan.high().y - plan.low().y};
  const double floors = plan.floors();
  const double columns = std::clamp(std::round(std::sqrt(floors * metres.y / metres.x)), 1.0, std::min(floors, 16.0));
  const double rows = std::ceil(floors / columns);
  const double scale =
      std::min(((kWidth - kMargin) / columns - kMargin) / metres.x, std::max(kWidth / rows - kMargin, 40.0) / metres.y);
  const glm::dvec2 pitch = metres * scale + kMargin;
  SoftwareCanvas canvas({kWidth, static_cast<int>(kFooter + rows * pitch.y + kMargin / 2)}, kPaper);
  for (uint32_t floor = 0; floor < plan.floors(); ++floor) {
    const glm::dvec2 corner = glm::dvec2(kMargin, kFooter) +
                              pitch * glm::dvec2(std::fmod(floor, columns), rows - 1 - std::floor(floor / columns));
    FloorPainter(canvas, plan, floor, corner, scale).paint(scenario, unreachable[floor]);
    canvas.write(corner + glm::dvec2(0, pitch.y - kMargin + 6), plan.levels()[floor].name, solid(kInk));
  }
  paint_legend(canvas, plan, scale, !scenario.exits.empty());
  canvas.save(file);
  double area = 0;
  for (const Shape& part : unreachable) area += part.area();
  return area;
}

}  // namespace crowdsim::render
