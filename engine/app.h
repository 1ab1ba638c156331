#pragma once
#include <array>

#include "engine/playback.h"
#include "engine/profiler.h"
#include "render/palette.h"

namespace crowdsim::engine {

struct AppOptions {
  /// Draw this many frames and return. They are not held to the display's pace, and each is worth exactly 1/60 s.
  std::optional<int> frames;
  std::string screenshot;  ///< Of the last of `frames`.
  glm::ivec2 size{1600, 900};
  std::optional<std::array<double, 3>> view;  ///< The centre's x and y and the width, in the plan's metres.
  std::optional<render::ColourBy> colour;
  std::string floor;  ///< Empty shows all.
  double start = 0;   ///< Seconds that are simulated before the first frame.
  bool allow_interop = true;

  /// Throws InputError for an unknown name.
  [[nodiscard]] std::optional<uint32_t> floor_in(const Plan& plan) const;
};

/// How the latest frames went.
struct AppReport {
  Spread frame_ms;  ///< The work, without the swap.
  std::vector<StageTime> stages;
  std::string drawn_by;
};

/// Opens the window, and returns when it closes.
AppReport run_app(Playback& playback, const AppOptions& options);

}  // namespace crowdsim::engine
