// The overlay and its parts. Each adds its widgets to ImGui's current frame.
#pragma once
#include "engine/playback.h"
#include "engine/profiler.h"
#include "engine/view.h"
#include "render/people_buffer.h"

namespace crowdsim::engine {

/// In pixels.
float overlay_width();
void overlay(Playback& playback, View& view, const Profiler& profiler, const render::PeopleBuffer& people);

void frame_panel(Playback& playback, const Profiler& profiler, const render::PeopleBuffer& people);
void crowd_panel(Playback& playback, View& view);
void door_panel(Playback& playback);
void model_panel(Playback& playback);

}  // namespace crowdsim::engine
