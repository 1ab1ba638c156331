#pragma once
#include "render/floor_layout.h"
#include "render/people_buffer.h"
#include "render/render_target.h"
#include "sim/world/world.h"

namespace crowdsim::render {

/// Draws people by instancing, at three levels of detail: walking figures, disc impostors and, below a pixel, a splat.
/// A compute shader culls them, picks the level and writes the indirect draws, so nothing is read back.
class PeoplePass {
 public:
  explicit PeoplePass(const RenderTarget& target);
  void load(const World& world);

  /// Prepares the draws. People are shown where they were `seconds_ago`, and have walked for `elapsed` seconds since
  /// the last frame.
  void cull(const Camera& camera, const FloorLayout& layout, const PeopleBuffer& people, ColourBy colour,
            float seconds_ago, float elapsed);
  void draw(const Camera& camera, float opacity) const;

 private:
  void make_room(size_t people, glm::ivec2 pixels);
  void read_instances(const VertexArray& array, size_t first) const;

  const RenderTarget& target_;
  Program cull_;
  Program splat_{"splat"};
  Program shadow_{"shadow"};
  Program figure_{"figure"};
  Program disc_{"disc"};
  Texture colours_;
  int goals_ = 0;
  size_t ids_ = 0;

  Buffer mesh_;
  Buffer indices_;
  GLuint index_count_ = 0;
  VertexArray figures_;
  VertexArray discs_;
  VertexArray empty_array_;
  Buffer commands_;
  Buffer gaits_;
  Buffer instances_;
  size_t most_figures_ = 0;
  size_t most_discs_ = 0;
  Buffer sums_;
  glm::ivec2 pixels_{0};
  bool splats_ = false;
};

}  // namespace crowdsim::render
