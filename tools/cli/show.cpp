#include <fmt/format.h>

#include "sim/core/text.h"
#include "sim/io/files.h"
#include "sim/step/backend.h"
#include "tools/cli/commands.h"
#include "tools/cli/report.h"

namespace crowdsim::cli {

Status show(const engine::Setup& setup, const engine::AppOptions& options, double speed) {
  if (!options.screenshot.empty()) {
    if (!options.frames) throw InputError("--screenshot needs --frames, to say when to take it");
    require_writable(options.screenshot);
  }
  engine::Playback playback(setup);
  playback.speed = speed;
  announce(playback.simulation(), setup.compute);
  const engine::AppReport report = run_app(playback, options);

  const Statistics& end = playback.statistics();
  fmt::print("{} of {} arrived after {:.2f} s on {}; state hash {}\n", with_commas(end.arrived),
             with_commas(end.spawned), end.time(), playback.simulation().backend().name(),
             hash_text(playback.simulation()));
  fmt::print("drawn by {}\n", report.drawn_by);
  print_spread("frame", report.frame_ms);
  print_stages(report.stages);
  return kDone;
}

}  // namespace crowdsim::cli
