#pragma once
#include "render/floor_layout.h"
#include "render/people_buffer.h"

namespace crowdsim::render {

/// Square cells over a part of the lattice.
struct Grid {
  Point origin;
  glm::ivec2 size{0};
  int cell_bits = 0;

  /// Over all floors, in the finest cells from 2^least_bits lattice units of which `side` reach across.
  static Grid over(const Plan& plan, int least_bits, int side);
  /// The same, or finer and only round what the camera looks at, which leaves out the other floors and the stairs.
  static Grid in_view(const Plan& plan, const Camera& camera, const FloorLayout& layout, int least_bits, int side);

  [[nodiscard]] size_t cells() const { return static_cast<size_t>(size.x) * size.y; }
  /// In metres.
  [[nodiscard]] float cell_size() const { return std::ldexp(1.F, cell_bits - kFractionBits); }
  [[nodiscard]] Point centre(size_t cell) const;
  [[nodiscard]] bool operator==(const Grid& other) const {
    return origin.x == other.origin.x && origin.y == other.origin.y && size == other.size &&
           cell_bits == other.cell_bits;
  }
};

/// Counts people into the cells of a grid, on the GPU.
class DensityPass {
 public:
  struct Held {
    uint32_t people;
    uint32_t speeds;  ///< Their sum, in cm/s.
  };

  /// Leaves 256 for each person in the buffer at binding 5.
  void gather(const PeopleBuffer& people, const Grid& grid, bool held_only = false);
  /// Per cell: those who want to walk and hardly can. This reads back.
  std::vector<Held> held(const PeopleBuffer& people, const Grid& grid);

 private:
  Program program_{"gather"};
  Buffer cells_;
  size_t bytes_ = 0;
};

}  // namespace crowdsim::render
