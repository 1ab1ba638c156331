#pragma once
#include <glm/glm.hpp>

#include "crowdsim/simulation.h"
#include "engine/edit/document.h"

namespace crowdsim::engine {

/// A stroke of the brush is a chain of discs, in the plan's coordinates.
struct Stroke {
  std::vector<glm::dvec2> centres;
  double radius = 1;
  uint32_t floor = 0;
};

/// Adds a crowd that stands on the free floor under the stroke. `simulation` must be the document's.
void paint_people(Document& document, const Simulation& simulation, const Stroke& stroke);
/// Omits from their crowds the people who are under the stroke now. `simulation` must be the document's.
void erase_people(Document& document, const Simulation& simulation, const Stroke& stroke);

}  // namespace crowdsim::engine
