#pragma once
#include <glm/glm.hpp>

#include "engine/runtime/session.h"

namespace crowdsim::engine {

enum class Tool { kLook, kMove, kWall, kDoor, kExit, kCrowd, kSource, kLine, kArea, kBrush, kEraser };

/// Describes the mouse pointer in the plan's coordinates.
struct Pointer {
  glm::dvec2 at{0};
  /// Things within this many metres can be picked or snapped to. It is about ten pixels on screen.
  double reach = 0.1;
  bool snaps = true;
  uint32_t floor = 0;
};

/// Turns the mouse's gestures into edits.
class Editor {
 public:
  /// Names the part of an item that the mouse holds, or would hold if its button were pressed.
  struct Handle {
    TableRef ref;
    std::vector<glm::dvec2> corners;  ///< These corners move. If it is empty, the whole item does.
  };

  explicit Editor(Session& session) : session_(session) {}

  void choose(Tool tool);
  void press(const Pointer& pointer);
  void move(const Pointer& pointer);
  void release(const Pointer& pointer);
  /// Gives up the gesture under way. Returns whether there was one.
  bool cancel() { return std::exchange(anchor_, {}).has_value(); }
  void remove_selected();

  [[nodiscard]] Tool tool() const { return tool_; }
  [[nodiscard]] bool draws_segments() const {
    return tool_ == Tool::kWall || tool_ == Tool::kDoor || tool_ == Tool::kLine;
  }
  [[nodiscard]] bool paints() const { return tool_ == Tool::kBrush || tool_ == Tool::kEraser; }
  /// The anchor is where the gesture began, and the cursor is where it is now. Both are snapped.
  [[nodiscard]] const std::optional<glm::dvec2>& anchor() const { return anchor_; }
  [[nodiscard]] glm::dvec2 cursor() const { return cursor_; }
  [[nodiscard]] const std::optional<Handle>& handle() const { return handle_; }
  [[nodiscard]] const std::vector<glm::dvec2>& stroke() const { return stroke_; }
  [[nodiscard]] double brush_radius() const { return std::max(brush_size * last_.reach, 0.4); }
  /// Returns where the point `p` of an item lies, with the drag that is under way.
  [[nodiscard]] glm::dvec2 dragged(const TableRef& ref, glm::dvec2 p) const;
  [[nodiscard]] bool is_on(const Item& item, uint32_t floor) const;

  std::optional<TableRef> selected;
  /// The brush's radius is this multiple of Pointer::reach.
  float brush_size = 3;

 private:
  [[nodiscard]] std::optional<Handle> handle_at(const Pointer& pointer) const;
  [[nodiscard]] glm::dvec2 snapped(const Pointer& pointer) const;
  [[nodiscard]] std::string floor_name() const;
  void add_segment(glm::dvec2 from, glm::dvec2 to);
  void add_area(glm::dvec2 from, glm::dvec2 to);

  Session& session_;
  Tool tool_ = Tool::kLook;
  Pointer last_;
  glm::dvec2 cursor_{0};
  glm::dvec2 pressed_{0};
  std::optional<glm::dvec2> anchor_;
  std::optional<Handle> handle_;
  std::vector<glm::dvec2> stroke_;
};

inline glm::dvec2 as_vector(Position p) { return {p.x, p.y}; }
inline Position as_position(glm::dvec2 p) { return {p.x, p.y}; }

}  // namespace crowdsim::engine
