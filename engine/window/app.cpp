#include "engine/window/app.h"

#include <algorithm>

#include "engine/window/input.h"
#include "engine/window/panels/panels.h"
#include "render/palette.h"
#include "render/screenshot.h"
#include "sim/io/files.h"

namespace crowdsim::engine {
namespace {

/// Runs the window's frames: input, simulation, drawing and the swap.
class App {
 public:
  App(Window& window, Session& session, const AppOptions& options)
      : window_(window),
        options_(options),
        state_(session, {options.view.samples.value_or(render::draws_in_software() ? 1 : 4), options.view.allow_interop,
                         !live()}) {
    playback().speed = options.speed;
    if (options.start > 0) playback().seek(options.start);
    if (!live()) session.settle();
  }

  AppReport run() {
    Stopwatch clock;
    Stopwatch since_watched;
    for (int left = options_.frames.value_or(-1); left != 0 && !state_.quits;) {
      const double passed = live() ? clock.lap() / 1000 : 1.0 / kStepsPerSecond;
      const std::vector<Input> inputs = window_.begin_frame();
      Stopwatch watch;
      state_.view.camera.resize(window_.pixels(), state_.panels_shown ? sidebar_width() : 0);
      if (world_number_ < 0) adopt_world();
      controls_.handle(inputs);
      if (since_watched.ms() > 300) {
        since_watched.lap();
        state_.session.watch_files();
      }
      simulate(passed);
      draw(passed);
      const double work = watch.lap();
      if (left > 0) --left;
      if (left == 0 && !options_.screenshot.empty()) render::save_screenshot(options_.screenshot, window_.pixels());
      watch.lap();
      window_.present();
      state_.profiler.add_stages({{"swap", watch.ms()}});
      state_.profiler.add_frame(work);
      if (state_.search && !state_.search->follow(work)) state_.search.reset();
    }
    state_.capture.stop_video();
    if (!options_.trace.empty()) write_whole(options_.trace, state_.profiler.trace());
    return {state_.profiler.spread(), state_.profiler.stages(),
            render::gl_renderer_name() + ", " + state_.renderer.people().route()};
  }

 private:
  [[nodiscard]] bool live() const { return !options_.frames; }
  [[nodiscard]] Playback& playback() const { return state_.playback(); }

  /// Runs `work`. If that fails in an interactive window, the run pauses with a notice, so that unsaved work is not
  /// lost.
  void survive(const std::function<void()>& work) {
    if (!live()) return work();
    const std::string error = attempt(work);
    if (error.empty() || error == state_.session.notice.text) return;
    playback().paused = true;
    state_.session.tell(error, true);
  }

  void simulate(double seconds) {
    Session& session = state_.session;
    session.poll();
    survive([&] { state_.profiler.add_stages(playback().advance(seconds, live())); });
    if (std::exchange(reloaded_, session.reloaded()) != session.reloaded()) state_.editor.choose(state_.editor.tool());
    if (playback().world_number() != world_number_) adopt_world();
    window_.set_title("crowdsim: " + session.name() + (session.unsaved() ? " *" : ""));
  }

  /// Loads a new world into the renderer. An edit keeps the view, while another scenario gets a new one.
  void adopt_world() {
    const bool first = std::exchange(world_number_, playback().world_number()) < 0;
    const World& world = state_.world();
    View& view = state_.view;
    first ? state_.renderer.load(world) : state_.session.guard([&] { state_.renderer.load(world); });
    const glm::dvec2 before = std::exchange(origin_, state_.origin());
    view.style.viewpoint.reset();
    state_.analysis.leave_plan();
    if (std::exchange(opened_, state_.session.opened()) == state_.session.opened()) {
      if (view.style.floor >= world.plan.floors()) view.style.floor.reset();
      return view.camera.move_to(view.camera.target() + glm::dvec3(before - origin_, 0));
    }
    ViewOptions options = first ? options_.view : ViewOptions{};
    if (!first) options.layer = view.style.layer;
    if (view.camera.in_3d) options.shot = Shot::kOrbit;
    // The street view has to wait until the people can be read.
    if (options.shot == Shot::kStreet) options.shot = Shot::kPlan;
    view.set_up(options, playback().simulation(), state_.renderer);
    if (first && options_.view.shot == Shot::kStreet) state_.go_to_street();
    state_.choose(Tool::kLook);
    shown_ = {view.style.floor, view.camera.in_3d};
  }

  /// Keeps the camera on the floors that are shown, and on the person who is followed.
  void aim() {
    View& view = state_.view;
    const auto [floor, in_3d] = std::exchange(shown_, {view.style.floor, view.camera.in_3d});
    const bool rearranged = floor.has_value() != view.style.floor.has_value() || (!floor && in_3d != view.camera.in_3d);
    const bool at_street = view.camera.in_3d && view.camera.focal() < 12 * view.camera.pixels_per_metre();
    if (rearranged && !at_street && state_.world().plan.floors() > 1) view.fit(state_.renderer);
    if (state_.editor.tool() != Tool::kLook) {
      if (!view.style.floor && state_.world().plan.floors() > 1) state_.choose(Tool::kLook);
      view.camera.move_to(view.camera.target() * glm::dvec3(1, 1, 0));
    }
    const std::optional<Sprite>& person = state_.analysis.person();
    if (!person || !state_.analysis.follows) return;
    if (view.style.floor) view.style.floor = state_.world().plan.floor_at(person->at);
    const Vec back = person->velocity() * static_cast<float>(-playback().moment().seconds_ago);
    view.camera.move_to(state_.layout().place(person->at + back).value_or(view.camera.target()));
  }

  void draw(double seconds) {
    const View& view = state_.view;
    render::Renderer& renderer = state_.renderer;
    Stopwatch watch;
    survive([&] {
      if (playback().busy()) return;
      renderer.update(playback().simulation(), view.camera, view.style, playback().moment());
      watch.lap();
      state_.analysis.update(playback(), renderer.people(), state_.plots_shown && state_.panels_shown, live());
    });
    aim();
    const double analysis_ms = watch.ms();
    survive([&] { renderer.draw(view.camera, view.style); });
    state_.capture.capture(window_.pixels(), seconds);
    watch.lap();
    overlay(state_);
    const double layout_ms = watch.ms();
    overlay_timer_.measure(draw_interface);
    glFinish();
    state_.profiler.add_stages(renderer.stage_times());
    state_.profiler.add_stages({{"panels", analysis_ms + layout_ms + overlay_timer_.ms()}});
  }

  Window& window_;
  const AppOptions& options_;
  AppState state_;
  Controls controls_{state_};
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
