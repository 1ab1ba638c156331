// This is one person's step on the GPU.
#pragma once
#include "sim/cuda/stage_parts.h"

namespace crowdsim::cuda {

/// This is a person's position in the neighbour grid. Approximate arithmetic is safe here, since it errs towards more
/// candidates.
struct CellPosition {
  int32_t cell;
  float x;  ///< Both coordinates run from 0 to 1 within the cell.
  float y;

  __device__ CellPosition(const NeighbourGrid& grid, const Body& body)
      : cell(grid.cell(body)),
        x(static_cast<float>(static_cast<uint32_t>(body.x) * grid.per_x) * 0x1p-32F),
        y(static_cast<float>(static_cast<uint32_t>(body.y) * grid.per_y) * 0x1p-32F) {}

  /// Returns the columns that the circle touches `row` rows away, counted from this cell's column.
  [[nodiscard]] __device__ Run columns(int row) const {
    constexpr float kPerRow = static_cast<float>(kColumnsInRange) / kRowsInRange;
    if (row == 0) return {-kColumnsInRange, kColumnsInRange + 1};
    const float gap = mul_add(y, -kPerRow, static_cast<float>(row > 0 ? row : row + 1) * kPerRow);
    float reach = mul_add(-gap, gap, 1.001F * kColumnsInRange * kColumnsInRange);
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(reach));
    // That many columns are two fixed-point units wider than the range.
    reach = minimum(reach, kColumnsInRange - 0x1p-16F);
    return {__float2int_rd(x - reach), __float2int_rd(x + reach) + 1};
  }

  [[nodiscard]] __device__ Run candidates(const SortedCrowd& crowd, int row) const {
    const int32_t middle = cell + row * crowd.grid.width;
    const Run near = columns(row);
    return {crowd.start(middle + near.begin), crowd.start(middle + near.end)};
  }
};

/// Steps one person. `interact_staged(interact)` calls interact(offset, body) for each neighbour in shared memory, or
/// returns false to have them read from global memory.
template <bool kStairs, class L, class InteractStaged>
__device__ __forceinline__ void walk_one(const DeviceCrowd& device, const SortedCrowd& crowd, const StepView& view,
                                         const L& law, uint32_t slot, const Body& body, const Mind& mind,
                                         AgentInput agent, const InteractStaged& interact_staged) {
  const Point p = position_of(body);
  const FloorLinkList floor_links = kStairs ? view.floor_links.near(p) : FloorLinkList{};
  apply_stair_speed(floor_links, agent);
  const auto self = law.prepare(agent, view.walls, p);
  const float range = range_square(law);
  typename L::template Sums<float> sums{};
  Body from = body;
  const auto interact_at = [&](const Offset<float>& to, const Body& other) { law.interact(self, to, other, sums); };
  const auto interact = [&](const Body other) { interact_at(offset_to(other, from.x, from.y, range), other); };
  const auto interact_directly = [&](const auto& visit) {
    const CellPosition in_cell(crowd.grid, from);
#pragma unroll 1
    for (int row = -kRowsInRange; row <= kRowsInRange; ++row) crowd.for_each_in(in_cell.candidates(crowd, row), visit);
  };
  if (!interact_staged(interact_at)) interact_directly(interact);
  for_each_image(view.boundary, floor_links, p, law.range(), [&](const ImagePosition& image) {
    from = {image.at.x, image.at.y, 0, 0};
    interact_directly([&](const Body other) {
      if (!kStairs || image.shows(p, other)) interact(other);
    });
  });
  const Vec velocity = law.next_velocity(agent, sums);
  store(device, slot, advance(view, body, mind, agent, floor_links, velocity, device.counters->step), mind);
}

}  // namespace crowdsim::cuda
