#include <fmt/format.h>

#include "sim/core/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/inputs.h"
#include "tools/cli/output.h"

namespace crowdsim::cli {

Status show(const Setup& setup, const engine::AppOptions& options, bool overwrite) {
  if (!options.screenshot.empty() && !options.frames)
    throw InputError("--screenshot needs --frames, to say when to take it");
  for (const std::string& file : {options.screenshot, options.trace}) require_output({file, overwrite}, setup.scenario);
  engine::Session session(setup, options.history_mb << 20);
  // Most mistakes show at once, and need no window to say so.
  options.frames ? session.settle() : session.poll(700);
  if (session.ready()) announce(session.playback().simulation(), setup.compute);
  const std::optional<engine::AppReport> report = run_app(session, options);
  if (!report) return kDone;

  engine::Playback& playback = session.playback();
  playback.interrupt();
  playback.advance(0, false);
  const Statistics& end = playback.status().now;
  if (playback.is_replay()) {
    fmt::print("{} in the plan after {:.2f} s\n", count_of_people(end.remaining), end.time());
  } else {
    fmt::print("{} of {} arrived after {:.2f} s on {}; state hash {}\n", with_commas(end.arrived),
               with_commas(end.spawned), end.time(), backend_name(playback.simulation()),
               hash_text(playback.simulation().state_hash()));
  }
  fmt::print("drawn by {}\n", report->drawn_by);
  print_times("frame", report->frame_ms);
  print_stages(report->stages);
  return kDone;
}

}  // namespace crowdsim::cli
