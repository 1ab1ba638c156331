#include "render/hazard_pass.h"

#include "render/palette.h"

namespace crowdsim::render {

void HazardPass::update(Footprint& footprint, const Raster& raster, const HazardFront& front) {
  const size_t count = front.cells().size();
  if (count > footprint.room || count < footprint.cells) {
    footprint.room = 2 * count;
    footprint.cells = 0;
    upload(footprint.array, footprint.buffer, std::vector<glm::ivec3>(footprint.room), true);
  }
  std::vector<glm::ivec3> fresh;
  for (size_t i = footprint.cells; i < count; ++i) {
    const uint32_t cell = front.cells()[i];
    const Point centre = raster.centre(cell);
    fresh.emplace_back(centre.x, centre.y, raster.is_ghost(cell) ? INT32_MAX : front.onsets()[cell]);
  }
  if (fresh.empty()) return;
  glBindBuffer(GL_ARRAY_BUFFER, footprint.buffer.id());
  glBufferSubData(GL_ARRAY_BUFFER, static_cast<GLintptr>(footprint.cells * sizeof(glm::ivec3)),
                  static_cast<GLsizeiptr>(fresh.size() * sizeof(glm::ivec3)), fresh.data());
  footprint.cells = count;
}

void HazardPass::update(const World& world, const Hazards& hazards) {
  footprints_.resize(world.hazards.size());
  tick_ = hazards.hazard_field().tick;
  for (size_t i = 0; i < footprints_.size(); ++i)
    update(footprints_[i], *world.navigation.raster(), hazards.fronts()[i]);
}

void HazardPass::draw(const World& world) const {
  program_.use();
  program_.set("half_side", static_cast<float>(world.navigation.cell_size()) * kUnitsPerMetre / 2);
  program_.set("tick", static_cast<int>(tick_));
  for (size_t i = footprints_.size(); i-- > 0;) {
    program_.set("colour", hazard_colour(i));
    program_.set("build_up", static_cast<float>(std::max(world.hazards[i].hazard.build_up * kTicksPerSecond, 1.0)));
    glBindVertexArray(footprints_[i].array.id());
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(footprints_[i].cells));
  }
}

}  // namespace crowdsim::render
