// This file draws the outlines of what can be edited, and the gesture under way.
#include <fmt/format.h>

#include "engine/window/panels/panels.h"

namespace crowdsim::engine {
namespace {

/// Draws the editor's marks, and takes positions in the plan's coordinates.
struct EditPainter {
  const Editor& editor;
  ScenePainter painter;
  glm::dvec2 origin;

  [[nodiscard]] glm::dvec3 at(glm::dvec2 p) const { return {p - origin, 0}; }

  /// Outlines an item. Of a floor plan it draws only the edges that the mouse holds.
  void outline(const Item& item) const {
    const std::optional<Editor::Handle>& handle = editor.handle();
    const bool grabbed = handle && handle->ref == item.ref;
    if (is_plan(item.ref) && !grabbed) return;
    const ImU32 colour = editor.selected == item.ref ? kAccent : IM_COL32(255, 255, 255, grabbed ? 255 : 110);
    const auto held = [&](Position p) { return grabbed && std::ranges::count(handle->corners, as_vector(p)) > 0; };
    const auto now = [&](Position p) { return at(editor.dragged(item.ref, as_vector(p))); };
    for (const std::vector<Position>& part : item.parts) {
      for (size_t i = 0; i < part.size(); ++i) {
        if (held(part[i]) || (item.form == Item::Form::kPoints && grabbed && i < 500))
          painter.dot(now(part[i]), colour);
        if (i == 0 || item.form == Item::Form::kPoints) continue;
        if (!is_plan(item.ref) || held(part[i - 1]) || held(part[i]))
          painter.line(now(part[i - 1]), now(part[i]), colour, grabbed ? 2 : 1);
      }
    }
  }

  void name(const Item& item) const {
    const std::optional<Editor::Handle>& handle = editor.handle();
    if (!is_plan(item.ref) && !item.name.empty() &&
        ((handle && handle->ref == item.ref) || editor.selected == item.ref))
      painter.label(at(editor.dragged(item.ref, as_vector(item.parts[0][0]))), item.name, IM_COL32_WHITE);
  }

  void gesture() const {
    const glm::dvec2 to = editor.cursor();
    if (editor.paints()) {
      painter.ring(at(to), editor.brush_radius(), kAccent);
      for (size_t i = 0; editor.anchor() && i < editor.stroke().size(); i += 2)
        painter.ring(at(editor.stroke()[i]), editor.brush_radius(), IM_COL32(86, 180, 233, 90));
      return;
    }
    if (editor.tool() != Tool::kMove) painter.dot(at(to), kAccent);
    const std::optional<glm::dvec2> from = editor.anchor();
    if (!from || *from == to) return;
    const glm::dvec2 size = glm::abs(to - *from);
    if (editor.tool() == Tool::kMove || editor.draws_segments()) {
      painter.line(at(*from), at(to), kAccent);
      return painter.label(at(to), fmt::format("{:.2f} m", glm::length(size)), kAccent);
    }
    for (const glm::dvec2 corner : {glm::dvec2(from->x, to.y), glm::dvec2(to.x, from->y)}) {
      painter.line(at(*from), at(corner), kAccent);
      painter.line(at(corner), at(to), kAccent);
    }
    painter.label(at(to), fmt::format("{:.2f} × {:.2f} m", size.x, size.y), kAccent);
  }
};

}  // namespace

void edit_marks(const AppState& app) {
  const EditPainter painter{app.editor, ScenePainter(app.view.camera), app.origin()};
  for (const Item& item : app.session.items()) {
    if (!app.editor.is_on(item, app.view.style.floor.value_or(0))) continue;
    painter.outline(item);
    painter.name(item);
  }
  painter.gesture();
}

}  // namespace crowdsim::engine
