#include "engine/window/app_state.h"

#include "sim/io/files.h"
#include "sim/io/image_rows.h"

namespace crowdsim::engine {

void AppState::choose(Tool tool) {
  if (tool != Tool::kLook && session.document() == nullptr)
    return session.edit([](Document& /*document*/) {});  // This edit fails, with a notice that says why.
  editor.choose(tool);
  if (tool != Tool::kLook && world().plan.floors() > 1 && !view.style.floor) view.style.floor = 0;
}

void AppState::go_to_street() {
  session.when_idle([this] { view.go_to_street(playback().simulation(), renderer); });
}

void AppState::open(const std::string& file_or_name) {
  capacity_search.reset();
  const std::string kind = extension_of(file_or_name);
  if (kind != ".png" && kind != ".jpg" && kind != ".jpeg")
    return when_saved_or_discarded([this, file_or_name] { session.open(file_or_name); });
  session.edit([file_or_name, floor = world().plan.levels()[view.style.floor.value_or(0)].name](Document& document) {
    static_cast<void>(size_of_ground_image(file_or_name));
    document.set_ground(file_or_name, floor);
  });
}

void AppState::save(bool ask_for_name, std::function<void()> next) {
  after_dialog = std::move(next);
  if (session.document() == nullptr) return session.notify("There is no scenario to save.", true);
  if (!ask_for_name && session.owns_file()) return save_to(session.name());
  const std::filesystem::path file = std::filesystem::absolute(session.document()->file());
  folder = file.parent_path();
  file_name = file.stem().string() + ".toml";
  dialog = Dialog::kSaveAs;
}

void AppState::save_to(const std::filesystem::path& file) {
  dialog = Dialog::kNone;
  session.save(file);
  session.when_idle([this, next = std::exchange(after_dialog, {})] {
    if (next && !session.unsaved()) next();
  });
}

void AppState::when_saved_or_discarded(std::function<void()> next) {
  if (!session.unsaved() && !session.editing()) return next();
  session.when_idle([this, next = std::move(next)] {
    if (!session.unsaved()) return next();
    after_dialog = next;
    dialog = Dialog::kUnsaved;
  });
}

}  // namespace crowdsim::engine
