#include <fmt/format.h>
#include <imgui.h>

#include "engine/panels/panels.h"
#include "sim/cuda/cuda_backend.h"

namespace crowdsim::engine {
namespace {

constexpr ImU32 kWithinBudget = IM_COL32(86, 180, 233, 255);
constexpr ImU32 kOverBudget = IM_COL32(240, 110, 40, 255);

void frame_graph(const Profiler& profiler, const Spread& spread) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, 6 * ImGui::GetFontSize()};
  const double top = std::max(1.35 * kFrameBudget, 1.5 * spread.p50);
  const auto height_of = [&](double ms) { return corner.y + size.y * static_cast<float>(1 - std::min(ms / top, 1.0)); };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, IM_COL32(255, 255, 255, 16));
  const float bar = size.x / static_cast<float>(profiler.frames_kept());
  float left = corner.x + size.x - bar * static_cast<float>(profiler.frames().size());
  for (const double ms : profiler.frames()) {
    list.AddRectFilled({left, height_of(ms)}, {left + bar, height_of(0)},
                       ms > kFrameBudget ? kOverBudget : kWithinBudget);
    left += bar;
  }
  const float budget = height_of(kFrameBudget);
  list.AddLine({corner.x, budget}, {corner.x + size.x, budget}, IM_COL32_WHITE);
  list.AddText({corner.x + 4, budget - ImGui::GetFontSize() - 1}, IM_COL32_WHITE, "16.6 ms");
  ImGui::Dummy(size);
}

void stage_bars(const Profiler& profiler) {
  for (const StageTime& stage : profiler.stages()) {
    ImGui::Text("%-12s%8.3f ms", stage.name.c_str(), stage.ms);
    ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, stage.ms > kFrameBudget ? kOverBudget : kWithinBudget);
    ImGui::ProgressBar(static_cast<float>(stage.ms / kFrameBudget), {-1, ImGui::GetTextLineHeight()}, "");
    ImGui::PopStyleColor();
  }
}

void device_switch(Playback& playback) {
  const bool on_gpu = playback.simulation().backend().is_cuda();
  if (ImGui::RadioButton("CPU", !on_gpu) && on_gpu) playback.set_device(Compute::Device::kCpu);
  ImGui::SameLine();
  ImGui::BeginDisabled(!why_no_gpu().empty());
  if (ImGui::RadioButton("GPU", on_gpu) && !on_gpu) playback.set_device(Compute::Device::kCuda);
  ImGui::EndDisabled();
  if (why_no_gpu().empty()) return;
  ImGui::SameLine();
  ImGui::TextDisabled("%s", why_no_gpu().c_str());
}

}  // namespace

void frame_panel(Playback& playback, const Profiler& profiler, const render::PeopleBuffer& people) {
  device_switch(playback);
  const Backend& backend = playback.simulation().backend();
  ImGui::TextUnformatted(backend.device().c_str());
  ImGui::Text("Drawn through %s", people.route().c_str());
  ImGui::Text("Memory: %.1f MB, and %.1f MB to draw", static_cast<double>(backend.bytes()) / 1e6,
              static_cast<double>(people.bytes()) / 1e6);

  const Spread spread = spread_of(profiler.frames());
  frame_graph(profiler, spread);
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("The work of each frame, without the swap's wait for the display");
  ImGui::Text("p50 %.2f ms   p99 %.2f ms   %.0f fps", spread.p50, spread.p99, ImGui::GetIO().Framerate);
  ImGui::TextDisabled("Steps in this frame: %d. One step:", playback.steps_last_frame());
  stage_bars(profiler);
}

}  // namespace crowdsim::engine
