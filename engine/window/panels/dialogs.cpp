#include "engine/window/actions.h"
#include "engine/window/panels/panels.h"

namespace crowdsim::engine {
namespace {

using Dialog = AppState::Dialog;

void unsaved_dialog(AppState& app) {
  ImGui::Text("%s has changes that are not saved.", app.session.name().c_str());
  const bool saves = ImGui::Button("Save (Enter)") || enter_pressed();
  ImGui::SameLine();
  const ImVector<ImWchar>& typed = ImGui::GetIO().InputQueueCharacters;
  const bool discards = ImGui::Button("Discard them (D)") || typed.contains('d') || typed.contains('D');
  ImGui::SameLine();
  // A slow frame can hold both keys.
  if (saves) {
    app.save(false, app.after_dialog);
  } else if (discards) {
    app.dialog = Dialog::kNone;
    std::exchange(app.after_dialog, {})();
  }
}

void help_dialog() {
  ImGui::TextUnformatted(
      "To start: drop a scenario or a WKT plan on the window. Draw an Exit, then a Crowd. Jams get a ring.\n"
      "Drag: pan, or orbit in 3D. Right drag: pan. Shift swaps them in 3D. Wheel: zoom. Click: choose a person.\n"
      "A trajectory file is replayed, and a PNG or JPEG file becomes the ground.");
  ImGui::Separator();
  if (!ImGui::BeginTable("keys", 6)) return;
  const auto entry = [](const char* key, const char* label) {
    ImGui::TableNextColumn();
    coloured_text(kAccent, key);
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(label);
  };
  for (const MenuAction& action : menu_actions()) {
    if (*action.key != 0) entry(action.key, action.label);
  }
  for (const ToolInfo& tool : tools()) entry(tool.key, tool.label);
  ImGui::EndTable();
}

}  // namespace

void dialogs(AppState& app) {
  const Dialog dialog = app.dialog;
  if (dialog != Dialog::kNone && !ImGui::IsPopupOpen("###dialog")) ImGui::OpenPopup("###dialog");
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const std::string title = std::array{"", "Open", "Save as", "Unsaved work", "Built-in scenes", "Mouse and keys"}.at(
      static_cast<size_t>(dialog));
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal((title + "###dialog").c_str(), nullptr,
                              ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove))
    return;
  if (dialog == Dialog::kOpen || dialog == Dialog::kSaveAs) file_dialog(app);
  if (dialog == Dialog::kUnsaved) unsaved_dialog(app);
  if (dialog == Dialog::kGallery) gallery_dialog(app);
  if (dialog == Dialog::kHelp) help_dialog();
  if (ImGui::Button(dialog == Dialog::kHelp ? "Close (Esc)" : "Cancel (Esc)")) app.dialog = Dialog::kNone;
  if (app.dialog != dialog || dialog == Dialog::kNone) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace crowdsim::engine
