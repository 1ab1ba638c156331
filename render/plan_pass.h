#pragma once
#include "render/camera.h"
#include "render/floor_layout.h"
#include "sim/world/world.h"

namespace crowdsim::render {

/// Draws floors, stairs, zones, places, queues, exits, doors and walls. Areas are filled through the stencil buffer, so
/// none is triangulated.
class PlanPass {
 public:
  explicit PlanPass(const World& world);
  void draw(const Camera& camera, const FloorLayout& layout, const DoorStates& shut) const;
  [[nodiscard]] size_t doors() const { return areas_.size() - first_door_; }

 private:
  struct Area {
    glm::vec4 colour;
    std::vector<GLint> ring_starts{};
    std::vector<GLsizei> ring_sizes{};
  };

  Program fill_{"fill"};
  Program line_{"line"};
  VertexArray corner_array_;
  Buffer corners_;
  VertexArray wall_array_;
  Buffer walls_;
  GLsizei wall_count_ = 0;
  VertexArray marking_array_;
  Buffer markings_;
  GLsizei marking_count_ = 0;
  std::vector<Area> areas_;
  size_t first_door_ = 0;
};

}  // namespace crowdsim::render
