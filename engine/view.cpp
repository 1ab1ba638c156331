#include "engine/view.h"

#include <algorithm>

#include "render/palette.h"
#include "sim/nav/sight.h"

namespace crowdsim::engine {

void View::set_up(const ViewOptions& options, const Simulation& simulation, render::Renderer& renderer) {
  const Plan& plan = simulation.world().plan;
  style = {options.colour.value_or(render::default_colours(simulation.world())), options.layer};
  if (!options.floor.empty()) {
    const uint32_t level = plan.level_named({options.floor, "--floor"});
    style.floor = level < plan.floors() ? level : plan.levels()[level].floors[0];
  }
  camera.in_3d = options.shot != Shot::kPlan || options.angles;
  if (options.angles) camera.set_angles({(*options.angles)[0], (*options.angles)[1]});
  fit(renderer);
  if (options.view) {
    const auto [x, y, width] = *options.view;
    const std::optional<Point> centre = plan.to_lattice({x, y}, style.floor.value_or(0));
    if (!centre || !(width > 0)) throw InputError("the view needs a centre within the plan, and a width above 0");
    camera.look_at(renderer.layout(camera, style).place(*centre).value_or(glm::dvec3()), width);
  }
  if (options.shot == Shot::kStreet) go_to_street(simulation, renderer);
}

void View::go_to_street(const Simulation& simulation, render::Renderer& renderer) {
  constexpr double kWidth = 16;
  const bool from_plan = !std::exchange(camera.in_3d, true);
  const glm::dvec2 wanted = from_plan && !style.floor && simulation.world().plan.floors() > 1
                                ? renderer.layout(camera, style).box().low
                                : camera.target();
  const render::FloorLayout& layout = renderer.layout(camera, style);
  const WallView walls = simulation.world().plan.walls().view();
  Point spot = layout.point_at(wanted);
  double least = HUGE_VAL;
  for (const Body& body : simulation.backend().save_people().bodies) {
    const std::optional<glm::dvec3> place = layout.place(position_of(body));
    const double away = place ? glm::distance(glm::dvec2(*place), wanted) : HUGE_VAL;
    if (away >= least) continue;
    least = away;
    spot = position_of(body);
  }
  const Point last = shifted(simulation.world().plan.extent(), {-1, -1});
  std::pair<int, int> best{0, 0};  // free metres, degrees
  for (int degrees = 0; degrees < 360; degrees += 10) {
    const Vec way{std::sin(glm::radians(to_float(degrees))), std::cos(glm::radians(to_float(degrees)))};
    const auto room = [&](float sign, int most) {
      int metres = 0;
      for (Point p = spot; metres < most; ++metres) {
        const Point next = least_of(most_of(p + way * sign, {}), last);
        if (!clear_of_walls(walls, {std::exchange(p, next), next})) break;
      }
      return metres;
    };
    best = std::max(best, {room(1, 200) + 10 * room(-1, 12), degrees});
  }
  camera.set_angles({best.second, 11});
  camera.look_at(layout.place(spot).value_or(glm::dvec3(wanted, 0)), kWidth);
}

}  // namespace crowdsim::engine
