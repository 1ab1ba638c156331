#pragma once
#include "render/gl.h"
#include "sim/world/world.h"

namespace crowdsim::render {

/// Raises walls and shut doors for the 3D view. Plans give no heights, so walls are low enough to look over, and an
/// obstacle is as tall as suits its thickness.
class WallPass {
 public:
  WallPass();
  /// The world must outlive the next draw().
  void load(const World& world);
  void draw(float raised, const DoorStates& shut);

 private:
  void build(const World& world);

  Program program_;
  VertexArray array_;
  Buffer buffer_;
  const World* unbuilt_ = nullptr;  ///< The plan view never needs them.
  std::vector<GLint> starts_;       ///< Of the shadows, the walls and each door, and their end.
};

}  // namespace crowdsim::render
