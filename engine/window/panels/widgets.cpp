#include "engine/window/panels/widgets.h"

#include <numbers>

namespace crowdsim::engine {

void coloured_text(ImU32 colour, const std::string& text) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopStyleColor();
}

void tooltip(const std::string& text) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(22));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void swatch(glm::vec4 colour, const std::string& label, const std::string& figure) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float right = at.x + ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(figure.c_str()).x;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({at.x, at.y + em(0.2F)}, {at.x + em(0.7F), at.y + em(0.9F)}, packed(colour), 2);
  const ImVec4 room{at.x, at.y, right - em(0.4F), at.y + em(1.2F)};
  list.AddText(nullptr, 0, {at.x + em(1), at.y}, IM_COL32_WHITE, label.c_str(), nullptr, 0, &room);
  list.AddText({right, at.y}, IM_COL32_WHITE, figure.c_str());
  ImGui::Dummy({em(1), em(0.85F)});
}

bool combo_box(const char* label, int& chosen, int count, const std::function<std::string(int)>& label_of) {
  if (!ImGui::BeginCombo(label, label_of(chosen).c_str(), ImGuiComboFlags_HeightLarge)) return false;
  const int before = chosen;
  for (int i = 0; i < count; ++i) {
    const std::string text = label_of(i);
    if (text.empty()) continue;
    ImGui::PushID(i);
    if (ImGui::Selectable("##row", i == before)) chosen = i;
    ImGui::SameLine();
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return chosen != before;
}

bool text_field(const char* label, std::string& text, const char* hint, ImGuiInputTextFlags flags) {
  const auto grow = [](ImGuiInputTextCallbackData* data) {
    auto& own = *static_cast<std::string*>(data->UserData);
    own.resize(data->BufTextLen);
    data->Buf = own.data();
    return 0;
  };
  return ImGui::InputTextWithHint(label, hint, text.data(), text.capacity() + 1,
                                  flags | ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackResize,
                                  grow, &text);
}

std::optional<ImVec2> ScenePainter::on_screen(glm::dvec3 position) const {
  const ImGuiIO& io = ImGui::GetIO();
  const std::optional<glm::dvec2> pixel = camera_.pixel_of(position);
  if (!pixel) return {};
  return ImVec2(static_cast<float>(pixel->x) / io.DisplayFramebufferScale.x,
                io.DisplaySize.y - static_cast<float>(pixel->y) / io.DisplayFramebufferScale.y);
}

void ScenePainter::line(glm::dvec3 from, glm::dvec3 to, ImU32 colour, float width) const {
  const std::optional<ImVec2> a = on_screen(from);
  const std::optional<ImVec2> b = on_screen(to);
  if (a && b) list_.AddLine(*a, *b, colour, width * em(1.F / 18));
}

void ScenePainter::ring(glm::dvec3 centre, double radius, ImU32 colour) const {
  constexpr int kSides = 40;
  const auto corner = [&](int i) {
    const double angle = 2 * std::numbers::pi * i / kSides;
    return centre + radius * glm::dvec3(std::cos(angle), std::sin(angle), 0);
  };
  for (int i = 0; i < kSides; ++i) line(corner(i), corner(i + 1), colour);
}

void ScenePainter::dot(glm::dvec3 position, ImU32 colour) const {
  if (const std::optional<ImVec2> at = on_screen(position)) list_.AddCircleFilled(*at, em(0.22F), colour, 10);
}

void ScenePainter::label(glm::dvec3 position, const std::string& text, ImU32 colour) const {
  const std::optional<ImVec2> at = on_screen(position);
  if (!at) return;
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  const ImVec2 corner{std::round(at->x - size.x / 2), std::round(at->y - size.y - em(0.3F))};
  list_.AddRectFilled({corner.x - 4, corner.y}, {corner.x + size.x + 4, corner.y + size.y + 1}, kBehindLabel, 3);
  list_.AddText(corner, colour, text.c_str());
}

}  // namespace crowdsim::engine
