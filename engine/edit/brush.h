#pragma once
#include <glm/glm.hpp>

#include "crowdsim/simulation.h"
#include "engine/edit/document.h"

namespace crowdsim::engine {

/// Discs, in the plan's coordinates.
struct Stroke {
  std::vector<glm::dvec2> centres;
  double radius = 1;
  uint32_t floor = 0;
};

/// `simulation` is the document's. The first adds a crowd on the free floor under the stroke; the second leaves out
/// those who are under it now.
void paint_people(Document& document, const Simulation& simulation, const Stroke& stroke);
void erase_people(Document& document, const Simulation& simulation, const Stroke& stroke);

}  // namespace crowdsim::engine
