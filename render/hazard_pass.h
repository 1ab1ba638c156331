#pragma once
#include "render/camera.h"
#include "render/floor_layout.h"
#include "sim/step/hazards.h"

namespace crowdsim::render {

/// Draws the cells that hazards have reached. Each frame uploads only the new ones.
class HazardPass {
 public:
  explicit HazardPass(const World& world) : layers_(world.hazards.size()) {}
  void draw(const Camera& camera, const FloorLayout& layout, const World& world, const Hazards& hazards);

 private:
  struct Layer {
    VertexArray array;
    Buffer buffer;
    size_t cells = 0;
    size_t room = 0;
  };

  static void update(Layer& layer, const Raster& raster, const Front& front);

  Program program_{"hazard"};
  std::deque<Layer> layers_;
};

}  // namespace crowdsim::render
