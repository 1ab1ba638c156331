#pragma once
#include <array>

#include "crowdsim/simulation.h"
#include "render/grid.h"
#include "render/plan_pass.h"
#include "sim/core/stopwatch.h"

namespace crowdsim::render {

/// Paints a quantity on the floor. Density and trails are made from the people on the GPU; the others are asked of the
/// simulation when they may have changed.
class LayerPass {
 public:
  void forget() { layer_ = Layer::kNone; }
  /// `elapsed` simulated seconds have passed since the last call; a negative number means a jump.
  void update(const Simulation& simulation, const PeopleBuffer& people, const Camera& camera, const FloorLayout& layout,
              const Style& style, float elapsed);
  void draw(const PlanPass& plan, const Camera& camera) const;
  /// The value at the end of the colour scale.
  [[nodiscard]] float top() const { return top_; }

 private:
  void refine(const PeopleBuffer& people, const Grid& grid, float elapsed);
  void ask(const Simulation& simulation, const Grid& grid, uint32_t goal, Point viewpoint);

  DensityPass density_pass_;
  Program refine_{"refine"};
  Program paint_{"fill", "#define LAYER"};
  std::array<Texture, 2> values_;
  size_t shown_ = 0;
  Texture scale_;
  Layer layer_ = Layer::kNone;
  Grid grid_;
  float top_ = 1;
  // What was last asked for.
  std::tuple<uint32_t, int32_t, int32_t, ShutDoors> question_;
  float age_ = 0;  ///< Simulated seconds.
  Stopwatch since_asked_;
  double asking_ms_ = 0;
};

}  // namespace crowdsim::render
