#pragma once
#include <algorithm>
#include <vector>

#include "render/camera.h"
#include "render/gl.h"

namespace crowdsim::render {

/// Triangles that share corners with the one before them, as in a fan or a quad, so that a GPU shades those once.
template <class Vertex>
class Mesh {
 public:
  void add(const Vertex* corners) {
    const auto before = indices_.end() - std::min<ptrdiff_t>(3, std::ssize(indices_));
    std::array<uint32_t, 3> triangle{};
    for (size_t i = 0; i < 3; ++i) {
      const auto same = std::find_if(before, indices_.end(), [&](uint32_t at) { return vertices_[at] == corners[i]; });
      triangle[i] = same == indices_.end() ? add_loose(corners[i]) : *same;
    }
    indices_.insert(indices_.end(), triangle.begin(), triangle.end());
  }
  /// Of no triangle. Returns its number.
  uint32_t add_loose(const Vertex& vertex) {
    vertices_.push_back(vertex);
    return static_cast<uint32_t>(vertices_.size() - 1);
  }
  [[nodiscard]] size_t corners() const { return indices_.size(); }

  void upload(const VertexArray& array, const Buffer& vertices, const Buffer& indices) const {
    fill(indices, indices_);
    render::upload(array, vertices, vertices_, false);
    glBindVertexArray(array.id());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.id());
  }

 private:
  std::vector<Vertex> vertices_;
  std::vector<uint32_t> indices_;
};

/// A stretch of a mesh of triangles, grouped by where they lie, so that only those in view are drawn.
class MeshChunks {
 public:
  MeshChunks() = default;

  /// Appends `triangles`, whose vertices begin with a point of the lattice, to `mesh` in an order of its own.
  /// Those that are `moved` to be drawn, as floors and stairs are, make one patch that is always in view.
  template <class Vertex>
  MeshChunks(Mesh<Vertex>& mesh, const std::vector<Vertex>& triangles, bool moved) : moved_(moved) {
    std::vector<Point> corners(triangles.size());
    std::ranges::transform(triangles, corners.begin(), [](const Vertex& vertex) { return Point{vertex.x, vertex.y}; });
    for (const uint32_t triangle : group(corners, mesh.corners())) mesh.add(&triangles[3L * triangle]);
  }

  /// The nearest first. The shader may move a vertex `reach` metres along each axis. It must hide what is beyond
  /// `farthest` metres from the eye.
  void draw(const Camera& camera, double reach = 0, double farthest = HUGE_VAL) const;

 private:
  struct Chunk {
    Box box;
    size_t first = 0;
    GLsizei count = 0;
  };

  /// Makes the patches, and returns the triangles in their order.
  std::vector<uint32_t> group(const std::vector<Point>& corners, size_t first);

  std::vector<Chunk> chunks_;
  bool moved_ = false;
};

}  // namespace crowdsim::render
