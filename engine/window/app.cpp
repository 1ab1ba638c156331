#include "engine/window/app.h"

#include <algorithm>

#include "engine/window/input.h"
#include "engine/window/panels/panels.h"
#include "render/palette.h"
#include "render/screenshot.h"
#include "sim/io/files.h"

namespace crowdsim::engine {
namespace {

class App {
 public:
  App(Window& window, Session& session, const AppOptions& options)
      : window_(window),
        options_(options),
        studio_(session, {options.view.samples.value_or(render::draws_in_software() ? 1 : 4),
                          options.view.allow_interop, !live()}) {
    playback().speed = options.speed;
    if (options.start > 0) playback().seek(options.start);
    if (!live()) session.settle();
  }

  AppReport run() {
    Stopwatch clock;
    Stopwatch since_watched;
    for (int left = options_.frames.value_or(-1); left != 0 && !studio_.quits;) {
      const double passed = live() ? clock.lap() / 1000 : 1.0 / kStepsPerSecond;
      const std::vector<Input> inputs = window_.begin_frame();
      Stopwatch watch;
      studio_.view.camera.resize(window_.pixels(), studio_.panels_shown ? sidebar_width() : 0);
      if (world_number_ < 0) adopt_world();
      controls_.handle(inputs);
      if (since_watched.ms() > 300) {
        since_watched.lap();
        studio_.session.watch_files();
      }
      simulate(passed);
      draw(passed);
      const double work = watch.lap();
      if (left > 0) --left;
      if (left == 0 && !options_.screenshot.empty()) render::save_screenshot(options_.screenshot, window_.pixels());
      watch.lap();
      window_.present();
      studio_.profiler.add_stages({{"swap", watch.ms()}});
      studio_.profiler.add_frame(work);
      if (studio_.search && !studio_.search->follow(work)) studio_.search.reset();
    }
    studio_.sharing.stop_video();
    if (!options_.trace.empty()) write_whole(options_.trace, studio_.profiler.trace());
    return {studio_.profiler.spread(), studio_.profiler.stages(),
            render::gl_renderer_name() + ", " + studio_.renderer.people().route()};
  }

 private:
  [[nodiscard]] bool live() const { return !options_.frames; }
  [[nodiscard]] Playback& playback() const { return studio_.playback(); }

  /// A failure must not close the window on unsaved work.
  void survive(const std::function<void()>& work) {
    if (!live()) return work();
    const std::string error = attempt(work);
    if (error.empty() || error == studio_.session.notice.text) return;
    playback().paused = true;
    studio_.session.tell(error, true);
  }

  void simulate(double seconds) {
    Session& session = studio_.session;
    session.poll();
    survive([&] { studio_.profiler.add_stages(playback().advance(seconds, live())); });
    if (std::exchange(reloaded_, session.reloaded()) != session.reloaded())
      studio_.editor.choose(studio_.editor.tool());
    if (playback().world_number() != world_number_) adopt_world();
    window_.set_title("crowdsim: " + session.name() + (session.unsaved() ? " *" : ""));
  }

  /// An edit keeps the view; another scenario gets a new one.
  void adopt_world() {
    const bool first = std::exchange(world_number_, playback().world_number()) < 0;
    const World& world = studio_.world();
    View& view = studio_.view;
    first ? studio_.renderer.load(world) : studio_.session.guard([&] { studio_.renderer.load(world); });
    const glm::dvec2 before = std::exchange(origin_, studio_.origin());
    view.style.viewpoint.reset();
    studio_.insight.leave_plan();
    if (std::exchange(opened_, studio_.session.opened()) == studio_.session.opened()) {
      if (view.style.floor >= world.plan.floors()) view.style.floor.reset();
      return view.camera.move_to(view.camera.target() + glm::dvec3(before - origin_, 0));
    }
    ViewOptions options = first ? options_.view : ViewOptions{};
    if (!first) options.layer = view.style.layer;
    if (view.camera.in_3d) options.shot = Shot::kOrbit;
    if (options.shot == Shot::kStreet) options.shot = Shot::kPlan;  // until the people can be read
    view.set_up(options, playback().simulation(), studio_.renderer);
    if (first && options_.view.shot == Shot::kStreet) studio_.go_to_street();
    studio_.choose(Tool::kLook);
    shown_ = {view.style.floor, view.camera.in_3d};
  }

  /// Keeps the camera on the floors that are shown, and on the person who is followed.
  void aim() {
    View& view = studio_.view;
    const auto [floor, in_3d] = std::exchange(shown_, {view.style.floor, view.camera.in_3d});
    const bool rearranged = floor.has_value() != view.style.floor.has_value() || (!floor && in_3d != view.camera.in_3d);
    const bool at_street = view.camera.in_3d && view.camera.focal() < 12 * view.camera.pixels_per_metre();
    if (rearranged && !at_street && studio_.world().plan.floors() > 1) view.fit(studio_.renderer);
    if (studio_.editor.tool() != Tool::kLook) {
      if (!view.style.floor && studio_.world().plan.floors() > 1) studio_.choose(Tool::kLook);
      view.camera.move_to(view.camera.target() * glm::dvec3(1, 1, 0));
    }
    const std::optional<Sprite>& person = studio_.insight.person();
    if (!person || !studio_.insight.follows) return;
    if (view.style.floor) view.style.floor = studio_.world().plan.floor_at(person->at);
    const Vec back = person->velocity() * static_cast<float>(-playback().moment().seconds_ago);
    view.camera.move_to(studio_.layout().place(person->at + back).value_or(view.camera.target()));
  }

  void draw(double seconds) {
    const View& view = studio_.view;
    render::Renderer& renderer = studio_.renderer;
    Stopwatch watch;
    survive([&] {
      if (playback().busy()) return;
      renderer.update(playback().simulation(), view.camera, view.style, playback().moment());
      watch.lap();
      studio_.insight.update(playback(), renderer.people(), studio_.plots_shown && studio_.panels_shown, live());
    });
    aim();
    const double insight_ms = watch.ms();
    survive([&] { renderer.draw(view.camera, view.style); });
    studio_.sharing.capture(window_.pixels(), seconds);
    watch.lap();
    overlay(studio_);
    const double layout_ms = watch.ms();
    overlay_timer_.measure(draw_interface);
    glFinish();
    studio_.profiler.add_stages(renderer.stage_times());
    studio_.profiler.add_stages({{"panels", insight_ms + layout_ms + overlay_timer_.ms()}});
  }

  Window& window_;
  const AppOptions& options_;
  Studio studio_;
  Controls controls_{studio_};
  render::GpuTimer overlay_timer_;
  int world_number_ = -1;
  int opened_ = -1;
  int reloaded_ = 0;
  glm::dvec2 origin_{0};
  std::pair<std::optional<uint32_t>, bool> shown_;
};

}  // namespace

std::optional<AppReport> run_app(Session& session, const AppOptions& options) {
  Window window(options.view.size, !options.frames, options.scale);
  for (; !session.ready(); session.poll(15)) {
    const std::vector<Input> inputs = window.begin_frame();
    const glm::vec4 colour = render::theme(false).background;
    glClearColor(colour[0], colour[1], colour[2], 1);
    glClear(GL_COLOR_BUFFER_BIT);
    progress_panel(*session.loading());
    draw_interface();
    window.present();
    if (std::ranges::count(inputs, Input::kClose, &Input::kind) > 0) return {};
  }
  return App(window, session, options).run();
}

}  // namespace crowdsim::engine
