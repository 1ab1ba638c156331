#include "render/renderer.h"

#include "sim/core/stopwatch.h"
#include "sim/step/scenery.h"

namespace crowdsim::render {

Renderer::Renderer(const World& world, bool allow_interop)
    : buffer_(allow_interop),
      plan_(std::make_unique<PlanPass>(world)),
      layout_(std::make_unique<FloorLayout>(world.plan, std::nullopt)),
      hazards_(world),
      people_(world) {
  check_gl("preparing the plan");
}

void Renderer::show_floor(const Plan& plan, std::optional<uint32_t> floor) {
  if (floor != layout_->floor()) layout_ = std::make_unique<FloorLayout>(plan, floor);
}

void Renderer::draw(const Simulation& simulation, const Camera& camera, ColourBy colour, float seconds_ago) {
  const Stopwatch watch;
  buffer_.update(simulation.backend());
  share_ms_ = watch.ms();

  glViewport(0, 0, camera.pixels()[0], camera.pixels()[1]);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  const DoorStates& shut = simulation.backend().scenery().shut();
  if (shut.size() != plan_->doors()) plan_ = std::make_unique<PlanPass>(simulation.world());
  plan_timer_.measure([&] {
    plan_->draw(camera, *layout_, shut);
    hazards_.draw(camera, *layout_, simulation.world(), simulation.backend().scenery().director().hazards());
  });
  people_timer_.measure([&] { people_.draw(camera, *layout_, buffer_, colour, seconds_ago); });
  check_gl("drawing");
}

std::vector<StageTime> Renderer::stage_times() const {
  return {{"share", share_ms_}, {"draw plan", plan_timer_.ms()}, {"draw people", people_timer_.ms()}};
}

}  // namespace crowdsim::render
