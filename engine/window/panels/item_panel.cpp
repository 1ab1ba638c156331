// This panel shows the keys of the selected item as they stand in the scenario file, and lets the user edit them.
#include "engine/window/panels/panels.h"

namespace crowdsim::engine {

void item_panel(AppState& app, const TableRef& ref) {
  constexpr size_t kLongestValue = 2000;
  const Document* document = app.session.document();
  if (document == nullptr || document->toml.find(ref) == nullptr) return;
  const auto set = [&](const std::string& key, const std::string& value) {
    app.session.edit(
        [=](Document& changed) { value.empty() ? changed.toml.erase(ref, key) : changed.toml.set(ref, key, value); });
  };
  ImGui::TextUnformatted(ref.kind.c_str());
  for (auto [key, value] : document->toml.entries(ref)) {
    if (value.size() <= kLongestValue && text_field(key.c_str(), value)) set(key, value);
    tooltip("In metres and seconds. Enter applies it; an empty value removes the key.");
  }
  if (std::string entry; text_field("more", entry, "key = value") && entry.find('=') != std::string::npos) {
    const size_t sign = entry.find('=');
    set(entry.substr(0, std::min(sign, entry.find(' '))),
        entry.substr(std::min(entry.find_first_not_of(' ', sign + 1), entry.size())));
  }
  if (!is_plan(ref) && ImGui::Button("Delete")) app.editor.remove_selected();
}

}  // namespace crowdsim::engine
