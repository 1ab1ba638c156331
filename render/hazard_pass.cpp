#include "render/hazard_pass.h"

#include "render/palette.h"

namespace crowdsim::render {

void HazardPass::update(Layer& layer, const Raster& raster, const Front& front) {
  const size_t count = front.cells().size();
  if (count > layer.room || count < layer.cells) {
    layer.room = 2 * count;
    layer.cells = 0;
    upload(layer.array, layer.buffer, std::vector<glm::ivec3>(layer.room), true);
  }
  std::vector<glm::ivec3> fresh;
  for (size_t i = layer.cells; i < count; ++i) {
    const uint32_t cell = front.cells()[i];
    const Point centre = raster.centre(cell);
    fresh.emplace_back(centre.x, centre.y, raster.is_ghost(cell) ? INT32_MAX : front.onsets()[cell]);
  }
  if (fresh.empty()) return;
  glBindBuffer(GL_ARRAY_BUFFER, layer.buffer.id());
  glBufferSubData(GL_ARRAY_BUFFER, static_cast<GLintptr>(layer.cells * sizeof(glm::ivec3)),
                  static_cast<GLsizeiptr>(fresh.size() * sizeof(glm::ivec3)), fresh.data());
  layer.cells = count;
}

void HazardPass::draw(const Camera& camera, const FloorLayout& layout, const World& world, const Hazards& hazards) {
  if (layers_.empty()) return;
  const Raster& raster = *world.navigation.raster();
  camera.apply(program_);
  layout.apply(program_);
  program_.set("half_side", static_cast<int>(raster.cell_size() * kLatticePerMetre / 2));
  program_.set("tick", static_cast<int>(hazards.haze().tick));
  for (size_t i = layers_.size(); i-- > 0;) {
    update(layers_[i], raster, hazards.fronts()[i]);
    program_.set("colour", hazard_colour(i));
    program_.set("build_up", static_cast<float>(std::max(world.hazards[i].hazard.build_up * kTicksPerSecond, 1.0)));
    glBindVertexArray(layers_[i].array.id());
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(layers_[i].cells));
  }
}

}  // namespace crowdsim::render
