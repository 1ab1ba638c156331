#include "render/grid.h"

namespace crowdsim::render {

Grid Grid::over(const Plan& plan, int least_bits, int side) {
  const Point extent = plan.extent();
  while (std::max(extent.x, extent.y) >> least_bits >= side) ++least_bits;
  return {{}, {(extent.x >> least_bits) + 1, (extent.y >> least_bits) + 1}, least_bits};
}

Grid Grid::in_view(const Plan& plan, const Camera& camera, const FloorLayout& layout, int least_bits, int side) {
  const Grid whole = over(plan, least_bits, side);
  const double across =
      std::max(camera.pixels().x, camera.pixels().y) / camera.pixels_per_metre() * (camera.in_3d ? 8 : 1.3);
  const int bits = std::max(least_bits, kFractionBits + static_cast<int>(std::ceil(std::log2(across / side))));
  if (bits >= whole.cell_bits) return whole;
  // The grid moves in jumps of 32 cells, so that it seldom has to.
  const Point middle = layout.point_at(camera.target());
  const auto start = [&](int32_t at) { return std::max(((at >> bits) + 16) / 32 * 32 - side / 2, 0) << bits; };
  return {{start(middle.x), start(middle.y)}, glm::min(glm::ivec2(side), whole.size << (whole.cell_bits - bits)), bits};
}

Point Grid::centre(size_t cell) const {
  const auto at = [&](int32_t from, size_t index) {
    return static_cast<int32_t>(std::min<size_t>(from + ((2 * index + 1) << (cell_bits - 1)), INT32_MAX));
  };
  return {at(origin.x, cell % size.x), at(origin.y, cell / size.x)};
}

void DensityPass::bin(const PeopleBuffer& people, const Grid& grid, bool slow_only) {
  const size_t bytes = grid.cells() * (slow_only ? sizeof(SlowPeople) : sizeof(uint32_t));
  if (bytes > bytes_) reserve(cells_, bytes_ = bytes);
  zero(cells_);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 5, cells_.id());
  program_.use();
  program_.set("origin", glm::ivec2(grid.origin.x, grid.origin.y));
  program_.set("size", grid.size);
  program_.set("cell_bits", grid.cell_bits);
  program_.set("slow_only", slow_only ? 1 : 0);
  people.run_for_each(program_);
}

std::vector<DensityPass::SlowPeople> DensityPass::slow(const PeopleBuffer& people, const Grid& grid) {
  bin(people, grid, true);
  return read_back<SlowPeople>(cells_, grid.cells());
}

}  // namespace crowdsim::render
