#pragma once
#include "render/floor_layout.h"
#include "render/people_buffer.h"

namespace crowdsim::render {

/// Describes a grid of square cells over a part of the floor atlas.
struct Grid {
  Point origin;
  glm::ivec2 size{0};
  /// A cell's side is 2^cell_bits fixed-point units.
  int cell_bits = 0;

  /// Returns a grid over all floors, with at most `side` cells a side. Its cells are as fine as that allows, down to
  /// 2^least_bits fixed-point units.
  static Grid over(const Plan& plan, int least_bits, int side);
  /// Returns the same grid or, close up, a finer one round the camera's target, which leaves out the other floors and
  /// the stairs.
  static Grid in_view(const Plan& plan, const Camera& camera, const FloorLayout& layout, int least_bits, int side);

  [[nodiscard]] size_t cells() const { return static_cast<size_t>(size.x) * size.y; }
  /// Returns a cell's side in metres.
  [[nodiscard]] float cell_size() const { return std::ldexp(1.F, cell_bits - kFractionBits); }
  [[nodiscard]] Point centre(size_t cell) const;
  [[nodiscard]] bool operator==(const Grid& other) const {
    return origin.x == other.origin.x && origin.y == other.origin.y && size == other.size &&
           cell_bits == other.cell_bits;
  }
};

/// Bins people into the cells of a grid, on the GPU.
class DensityPass {
 public:
  /// Counts the people in one cell who want to walk and make at most 0.4 m/s.
  struct SlowPeople {
    uint32_t people;
    uint32_t speeds;  ///< This is the sum of their speeds, in cm/s.
  };

  /// Bins the people into the buffer at binding 5. Each adds 256 to the cells round them or, with `slow_only`, may add
  /// to one SlowPeople.
  void bin(const PeopleBuffer& people, const Grid& grid, bool slow_only = false);
  /// Returns the slow people of each cell. It reads back from the GPU.
  std::vector<SlowPeople> slow(const PeopleBuffer& people, const Grid& grid);

 private:
  Program program_{"bin"};
  Buffer cells_;
  size_t bytes_ = 0;
};

}  // namespace crowdsim::render
