#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <regex>

#include "sim/core/text.h"
#include "sim/io/files.h"
#include "sim/io/tables.h"
#include "sim/io/trajectory.h"
#include "sim/measure/stall.h"
#include "tools/cli/commands.h"
#include "tools/cli/progress.h"
#include "tools/cli/report.h"

namespace crowdsim::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSummary = "summary.json";
constexpr const char* kTrajectory = "trajectory.sqlite";

/// Steps between two looks at the crowd. It divides StallWatch::kInterval.
constexpr uint64_t kStride = 30;

/// Those that exist.
std::vector<fs::path> result_files(const fs::path& folder) {
  static const std::regex trajectory(R"(trajectory(-floor-\d+)?\.sqlite(-journal)?)");
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (name == kSummary || std::ranges::count(kTableFiles, name) > 0 || std::regex_match(name, trajectory))
      files.push_back(entry.path());
  }
  std::ranges::sort(files, {}, [](const fs::path& file) { return std::pair{file.filename() != kSummary, file}; });
  return files;
}

void require_free_folder(const fs::path& folder, bool overwrite) {
  std::error_code ignored;
  if (folder.empty() || (fs::exists(folder, ignored) && !fs::is_directory(folder, ignored))) {
    throw InputError("--out", in_quotes(folder.string()) + " is not a folder");
  }
  const std::vector<fs::path> earlier = result_files(folder);
  if (overwrite || earlier.empty()) return;
  throw InputError(earlier.front().string(),
                   "this result of an earlier run would be lost; choose another --out, or add --overwrite");
}

void clear(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device)
    throw MachineError("cannot make " + folder.string() + ": " + error.message());
  if (error) throw InputError(folder.string(), "cannot make this folder: " + error.message());
  require_writable(folder / kSummary);
  for (const fs::path& file : result_files(folder)) fs::remove(file);
}

/// Writes frame k at k / fps seconds, which need not be the time of a step.
class Recorder {
 public:
  Recorder(const fs::path& file, const World& world, double fps) : fps_(fps) {
    if (fps > 0) writer_.emplace(file, world, fps);
  }

  [[nodiscard]] uint64_t next_step() const { return writer_ ? first_step_from(next_time()) : UINT64_MAX; }
  void record_if_due(const Simulation& simulation, const Statistics& now) {
    if (!writer_ || now.step != next_step() || now.finished()) return;
    writer_->add_frame(simulation.people(), std::max(now.time() - next_time(), 0.0));
    ++frames_;
  }
  void finish() {
    if (writer_) writer_->finish();
  }

 private:
  [[nodiscard]] double next_time() const { return static_cast<double>(frames_) / fps_; }

  double fps_;
  uint64_t frames_ = 0;
  std::optional<TrajectoryWriter> writer_;
};

/// Returns whether the crowd stalled.
bool simulate(Simulation& simulation, const RunOptions& options) {
  const uint64_t last_step = options.until ? first_step_from(*options.until) : UINT32_MAX;
  Recorder recorder(fs::path(options.out) / kTrajectory, simulation.world(), options.frames_per_second);
  Progress progress;
  StallWatch watch;
  Timeline timeline(simulation);
  bool stalled = false;
  for (;;) {
    const Statistics now = simulation.statistics();
    recorder.record_if_due(simulation, now);
    if (now.step == timeline.next_step()) timeline.sample();
    const double gone =
        now.finished() ? 1 : static_cast<double>(now.arrived) / static_cast<double>(now.spawned + now.to_enter);
    progress.update(
        now.step >= last_step ? 1 : std::max(gone, static_cast<double>(now.step) / static_cast<double>(last_step)),
        fmt::format("{:.1f} s, {} arrived, {} remaining", now.time(), with_commas(now.arrived),
                    with_commas(now.remaining)));
    if (now.finished() || now.step >= last_step || was_interrupted()) break;
    stalled = now.step % StallWatch::kInterval == 0 && watch.stalled(simulation, now);
    if (stalled) break;
    const uint64_t next =
        std::min({(now.step / kStride + 1) * kStride, recorder.next_step(), timeline.next_step(), last_step});
    simulation.step(static_cast<int>(next - now.step));
  }
  recorder.finish();
  timeline.sample();
  write_tables(options.out, simulation, timeline);
  return stalled;
}

nlohmann::ordered_json summarise(const Simulation& simulation, const Statistics& end, const std::vector<Jam>& jams) {
  using Json = nlohmann::ordered_json;
  Json summary = describe_run(simulation);
  summary.update({{"spawned", end.spawned},
                  {"arrived", end.arrived},
                  {"remaining", end.remaining},
                  {"to_enter", end.to_enter},
                  {"deferred", end.deferred},
                  {"no_route", end.no_route},
                  {"time_s", end.time()},
                  {"clear_time_s", end.finished() ? Json(end.time()) : Json()},
                  {"stalled", !jams.empty()},
                  {"interrupted", was_interrupted()},
                  {"exits", Json::object()},
                  {"lines", Json::object()},
                  {"jams", Json::array()}});
  for (size_t i = 0; i < end.exits.size(); ++i)
    summary["exits"][simulation.world().goals.exit_names()[i]] = end.exits[i];
  size_t line = 0;
  for (const std::vector<Passage>& passages : passages_of(simulation)) {
    const std::optional<Flow> flow = flow_of(passages);
    summary["lines"][simulation.world().instruments.line_names[line++]] = {
        {"crossed", passages.size()}, {"flow_per_s", flow ? Json(flow->per_second) : Json()}};
  }
  const World& world = simulation.world();
  for (const Jam& jam : jams) {
    summary["jams"].push_back({{"x", jam.position.x}, {"y", jam.position.y}, {"people", jam.people}});
    if (world.plan.floors() > 1) summary["jams"].back()["floor"] = world.plan.levels()[jam.floor].name;
  }
  for (uint32_t i = 0; world.plan.floors() > 1 && i < world.plan.floors(); ++i)
    summary["floors"].push_back(world.plan.levels()[i].name);
  for (size_t i = 0; i < end.states.size(); ++i) summary["states"][simulation.state_names()[i]] = end.states[i];
  auto name = world.goals.target_names().end() - std::ssize(end.counters);
  for (const Service& service : end.counters) {
    summary["counters"][*name++] = {{"served", service.served},
                                    {"queuing", service.queuing},
                                    {"longest_queue", service.longest_queue},
                                    {"mean_wait_s", service.mean_wait},
                                    {"mean_service_s", service.mean_service}};
  }
  return summary;
}

}  // namespace

Status run(const engine::Setup& setup, const RunOptions& options) {
  require_free_folder(options.out, options.overwrite);
  Simulation simulation = setup.load();
  if (!options.until && std::ranges::any_of(simulation.world().goals.keys(),
                                            [](const GoalKey& key) { return key.direction != GoalKey{}.direction; })) {
    throw InputError(simulation.world().name,
                     "people who walk in a fixed direction never arrive, so this run needs --until");
  }
  if (const Behaviour* state = simulation.world().script.states().endless(); state != nullptr && !options.until)
    throw InputError(state->name.place, "no exit can be reached from state " + in_quotes(state->name.value) +
                                            ", so this run needs --until");
  announce(simulation, setup.compute);
  clear(options.out);
  stop_gently_on_signals();

  const std::vector<Jam> jams = simulate(simulation, options) ? find_jams(simulation) : std::vector<Jam>{};
  const Statistics end = simulation.statistics();
  save_json(fs::path(options.out) / kSummary, summarise(simulation, end, jams));

  fmt::print("{} of {} arrived after {:.2f} s{}; results are in {}\n", with_commas(end.arrived),
             with_commas(end.spawned), end.time(), was_interrupted() ? " (interrupted)" : "", options.out);
  if (end.no_route > 0) fmt::print("waiting with no route: {}\n", count_of_people(end.no_route));
  const Plan& plan = simulation.world().plan;
  for (const Jam& jam : jams) {
    fmt::print("stalled: {} near ({:.1f}, {:.1f}){}\n", count_of_people(jam.people), jam.position.x, jam.position.y,
               plan.floors() > 1 ? " on " + in_quotes(plan.levels()[jam.floor].name) : "");
  }
  return jams.empty() ? kDone : kFailedCheck;
}

}  // namespace crowdsim::cli
