#pragma once
#include <deque>

#include "render/gl.h"
#include "sim/backend/hazards.h"

namespace crowdsim::render {

/// Draws the cells that hazards have reached. Each frame uploads only the new ones.
class HazardPass {
 public:
  void clear() { footprints_.clear(); }
  void update(const World& world, const Hazards& hazards);
  void draw(const World& world) const;

 private:
  /// Holds the cells that one hazard has reached, as instances of a square.
  struct Footprint {
    VertexArray array;
    Buffer buffer;
    size_t cells = 0;
    size_t room = 0;
  };

  static void update(Footprint& footprint, const Raster& raster, const HazardFront& front);

  Program program_{"hazard"};
  std::deque<Footprint> footprints_;
  uint32_t tick_ = 0;
};

}  // namespace crowdsim::render
