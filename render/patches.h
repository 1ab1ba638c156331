#pragma once
#include <algorithm>
#include <vector>

#include "render/camera.h"
#include "render/gl.h"

namespace crowdsim::render {

/// A stretch of a mesh of triangles, grouped by where they lie, so that only those in view are drawn.
class Patches {
 public:
  Patches() = default;

  /// Appends `triangles`, whose vertices begin with a point of the lattice, to `mesh` in an order of its own.
  /// Those that are `moved` to be drawn, as floors and stairs are, make one patch that is always in view.
  template <class Vertex>
  Patches(std::vector<Vertex>& mesh, const std::vector<Vertex>& triangles, bool moved) : moved_(moved) {
    std::vector<Point> corners(triangles.size());
    std::ranges::transform(triangles, corners.begin(), [](const Vertex& vertex) { return Point{vertex.x, vertex.y}; });
    for (const uint32_t triangle : group(corners, static_cast<GLint>(mesh.size())))
      mesh.insert(mesh.end(), triangles.begin() + 3L * triangle, triangles.begin() + 3L * triangle + 3);
  }

  /// The nearest first. The shader may move a vertex `reach` metres along each axis.
  void draw(const Camera& camera, double reach = 0) const;

 private:
  struct Patch {
    Box box;
    GLint first = 0;
    GLsizei count = 0;
  };

  /// Makes the patches, and returns the triangles in their order.
  std::vector<uint32_t> group(const std::vector<Point>& corners, GLint first);

  std::vector<Patch> patches_;
  bool moved_ = false;
};

}  // namespace crowdsim::render
