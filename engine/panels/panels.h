// The overlay and its parts. Each adds its widgets to ImGui's current frame.
#pragma once
#include <imgui.h>

#include "engine/playback.h"
#include "engine/profiler.h"
#include "engine/view.h"
#include "render/floor_layout.h"
#include "render/people_buffer.h"

namespace crowdsim::engine {

inline ImVec4 to_imgui(glm::vec4 colour) { return {colour[0], colour[1], colour[2], colour[3]}; }

/// In pixels.
float overlay_width();
void overlay(Playback& playback, View& view, const Profiler& profiler, const render::PeopleBuffer& people);

void frame_panel(Playback& playback, const Profiler& profiler, const render::PeopleBuffer& people);
void crowd_panel(Playback& playback, View& view);
void floor_panel(const Plan& plan, View& view);
/// Names the floors where they are drawn side by side.
void floor_labels(const Plan& plan, const render::FloorLayout& layout, const render::Camera& camera);
void behaviour_panel(Playback& playback);
void door_panel(Playback& playback);
void model_panel(Playback& playback);

}  // namespace crowdsim::engine
