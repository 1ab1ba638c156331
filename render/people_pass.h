#pragma once
#include "render/camera.h"
#include "render/floor_layout.h"
#include "render/palette.h"
#include "render/people_buffer.h"

namespace crowdsim::render {

/// Draws people as points while they are small, which is three times faster, and as discs with a heading close up.
class PeoplePass {
 public:
  explicit PeoplePass(const World& world);

  /// Shows them where they were `seconds_ago`, at most one step.
  void draw(const Camera& camera, const FloorLayout& layout, const PeopleBuffer& people, ColourBy colour,
            float seconds_ago) const;

 private:
  Program points_;
  Program discs_;
  VertexArray array_;
  Texture colours_;
  int goals_;
};

}  // namespace crowdsim::render
