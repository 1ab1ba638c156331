#pragma once
#include "render/camera.h"
#include "render/gl.h"
#include "sim/world/world.h"

namespace crowdsim::render {

/// Draws floors and stairs, and on them zones, places, queues, exits, doors and the lines of walls. Areas are filled
/// through the stencil buffer, so none is triangulated.
class PlanPass {
 public:
  void load(const World& world);
  [[nodiscard]] size_t doors() const { return areas_.size() - first_door_; }

  void draw_floors(bool in_3d) const;
  /// Once more, with the current program, which has shaders/fill.vert.
  void cover_floors() const;
  void draw_markings(const Camera& camera, const DoorStates& shut) const;

 private:
  struct Area {
    glm::vec4 colour;
    GLint first = 0;
    GLsizei count = 0;  ///< Corners of triangles. The four of its box follow.
  };
  static void fill_in(const Area& area);

  Program fill_{"fill"};
  Program line_{"line"};
  VertexArray corner_array_;
  Buffer corners_;
  VertexArray line_array_;
  Buffer lines_;
  VertexArray end_array_;
  Buffer ends_;  ///< Of the walls.
  GLsizei marking_count_ = 0;
  GLsizei wall_count_ = 0;
  std::vector<Area> areas_;  ///< The floors come first, then the stairs.
  size_t floors_ = 0;
  size_t levels_ = 0;
  size_t first_door_ = 0;
};

}  // namespace crowdsim::render
