#include <set>

#include "engine/window/panels/panels.h"
#include "sim/io/files.h"

namespace crowdsim::engine {
namespace {

namespace fs = std::filesystem;

/// Folders first, each with a slash.
std::set<std::pair<bool, std::string>> listing_of(const fs::path& folder, bool saving) {
  const std::set<std::string> opened{".toml",     ".wkt",    ".map", ".dxf", ".geojson", ".json",
                                     ".scenario", ".sqlite", ".png", ".jpg", ".jpeg"};
  std::set<std::pair<bool, std::string>> entries{{false, "../"}};
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    if (name.starts_with('.')) continue;
    if (entry->is_directory(ignored)) {
      entries.emplace(false, name + "/");
    } else if (saving ? extension_of(name) == ".toml" : opened.contains(extension_of(name))) {
      entries.emplace(true, name);
    }
  }
  return entries;
}

/// Returns whether one was chosen for good.
bool file_list(Studio& studio, bool saving) {
  bool chosen = false;
  ImGui::BeginChild("files", {em(30), em(12)}, true);
  for (const auto& [is_file, name] : listing_of(studio.folder, saving)) {
    ImGui::PushID(name.c_str());
    const bool clicked =
        ImGui::Selectable("##row", name == studio.file_name,
                          ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups);
    ImGui::SameLine();
    ImGui::TextUnformatted(name.c_str());
    ImGui::PopID();
    if (clicked && !is_file && !ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
      studio.folder = (studio.folder / name).lexically_normal();
    if (clicked && is_file) studio.file_name = name;
    chosen = chosen || (clicked && is_file && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left));
  }
  ImGui::EndChild();
  return chosen;
}

}  // namespace

void file_dialog(Studio& studio) {
  const bool saving = studio.dialog == Studio::Dialog::kSaveAs;
  ImGui::TextDisabled("%s", studio.folder.c_str());
  bool chosen = file_list(studio, saving);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(em(30));
  chosen = text_field("##name", studio.file_name, "a name or a path", ImGuiInputTextFlags_AutoSelectAll) || chosen;

  std::error_code ignored;
  fs::path file = (studio.folder / studio.file_name).lexically_normal();
  const bool is_folder = fs::is_directory(file, ignored);
  if (saving && !is_folder && extension_of(file) != ".toml") file += ".toml";
  // Only the button overwrites.
  const bool replaces = saving && !is_folder && fs::exists(file, ignored);
  if (replaces) coloured_text(kWarning, "There is a file of that name.");
  chosen = ImGui::Button(replaces ? "Replace it" : saving ? "Save" : "Open") || (chosen && !replaces);
  ImGui::SameLine();
  if (!chosen) return;
  if (is_folder) {
    studio.folder = std::move(file);
    studio.file_name.clear();
  } else if (saving) {
    studio.save_to(file);
  } else {
    studio.dialog = Studio::Dialog::kNone;
    studio.open(file);
  }
}

}  // namespace crowdsim::engine
