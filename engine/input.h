#pragma once
#include "engine/playback.h"
#include "engine/view.h"

namespace crowdsim::engine {

inline constexpr const char* kInputHelp =
    "Drag: pan. Wheel: zoom. F: fit. C: colour. [ ]: floor. Space: pause. N: one step. R: reset. H: hide this. Q: "
    "quit.";

/// Acts on the mouse and the keys that the overlay does not take.
void handle_input(Playback& playback, View& view);

}  // namespace crowdsim::engine
