#include "engine/app.h"

#include "engine/input.h"
#include "engine/panels/panels.h"
#include "engine/window.h"
#include "render/renderer.h"
#include "render/screenshot.h"
#include "sim/core/stopwatch.h"

namespace crowdsim::engine {
namespace {

constexpr size_t kFramesKept = 240;

class App {
 public:
  App(Playback& playback, const AppOptions& options)
      : playback_(playback),
        options_(options),
        window_("crowdsim: " + world().name, options.size, !options.frames),
        renderer_(std::make_unique<render::Renderer>(world(), options.allow_interop)) {
    view_.colour = options.colour.value_or(render::default_colours(world()));
    view_.floor = options.floor_in(world().plan);
    renderer_->show_floor(world().plan, view_.floor);
    if (options.start > 0) playback.skip(options.start);
    view_.camera.resize(window_.pixels());
    if (!options.view) return;
    const auto [x, y, width] = *options.view;
    const std::optional<Point> centre = world().plan.to_lattice({x, y});
    if (!centre || !(width > 0)) throw InputError("the view needs a centre within the plan, and a width above 0");
    view_.camera.look_at(*centre, width);
    view_.wants_fit = false;
  }

  AppReport run() {
    Stopwatch clock;
    for (int left = options_.frames.value_or(-1); left != 0 && !window_.should_close();) {
      const double passed = options_.frames ? 1.0 / kStepsPerSecond : clock.lap() / 1000;
      window_.begin_frame();
      Stopwatch watch;
      simulate(passed);
      draw();
      profiler_.add_frame(watch.ms());
      if (left > 0) --left;
      if (left == 0 && !options_.screenshot.empty()) render::save_screenshot(options_.screenshot, window_.pixels());
      watch.lap();
      window_.present();
      profiler_.add_stages({{"swap", watch.ms()}});
    }
    return {spread_of(profiler_.frames()), profiler_.stages(),
            render::gl_renderer_name() + ", " + renderer_->people().route()};
  }

 private:
  [[nodiscard]] const World& world() const { return playback_.simulation().world(); }

  void simulate(double seconds) {
    handle_input(playback_, view_);
    const int world_number = playback_.world_number();
    profiler_.add_stages(playback_.advance(seconds, !options_.frames));
    if (playback_.world_number() == world_number) return;
    renderer_ = std::make_unique<render::Renderer>(world(), options_.allow_interop);
    view_.wants_fit = true;
  }

  void draw() {
    view_.camera.resize(window_.pixels());
    view_.wants_fit = view_.wants_fit || view_.floor.has_value() != renderer_->layout().floor().has_value();
    renderer_->show_floor(world().plan, view_.floor);
    if (std::exchange(view_.wants_fit, false))
      view_.camera.fit(renderer_->layout().box(), view_.overlay_shown ? overlay_width() : 0);
    renderer_->draw(playback_.simulation(), view_.camera, view_.colour, static_cast<float>(playback_.seconds_behind()));
    floor_labels(world().plan, renderer_->layout(), view_.camera);
    if (view_.overlay_shown) overlay(playback_, view_, profiler_, renderer_->people());
    overlay_timer_.measure(draw_interface);
    glFinish();
    profiler_.add_stages(renderer_->stage_times());
    profiler_.add_stages({{"overlay", overlay_timer_.ms()}});
  }

  Playback& playback_;
  const AppOptions& options_;
  Window window_;
  std::unique_ptr<render::Renderer> renderer_;
  render::GpuTimer overlay_timer_;
  View view_;
  Profiler profiler_{kFramesKept};
};

}  // namespace

std::optional<uint32_t> AppOptions::floor_in(const Plan& plan) const {
  if (floor.empty()) return {};
  const Level& level = plan.levels()[plan.level_named({floor, "--floor"})];
  return level.is_stair() ? level.floors[0] : plan.level_named({floor});
}

AppReport run_app(Playback& playback, const AppOptions& options) { return App(playback, options).run(); }

}  // namespace crowdsim::engine
