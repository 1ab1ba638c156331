#pragma once
#include <map>

#include "render/floor_layout.h"
#include "render/mip_pyramid.h"
#include "sim/world/world.h"

namespace crowdsim::render {

/// Draws the scenario's ground image as a virtual texture: of its pyramid, only the tiles that the view needs are on
/// the GPU, in a cache of fixed size. A tile that has not come yet shows a coarser one.
class GroundPass {
 public:
  /// Throws InputError for a file that is no image.
  void load(const World& world);
  /// With `complete`, it waits for every tile. Throws, once, if the image turns out to be damaged.
  void draw(const Camera& camera, const FloorLayout& layout, bool complete);
  /// Below 1 while the image is being read.
  [[nodiscard]] float progress() const { return progress_; }

 private:
  struct Tile {
    int level;
    int x;
    int y;  ///< From the top.
    auto operator<=>(const Tile&) const = default;
  };
  struct Slot {
    Tile tile{-1, 0, 0};
    uint64_t used = 0;  ///< The last frame that needed it.
  };

  /// Its corners in pixels of the whole image: left, top, right, bottom.
  [[nodiscard]] glm::dvec4 span_of(Tile tile) const;
  [[nodiscard]] Box box_of(Tile tile, const Box& whole) const;
  [[nodiscard]] std::vector<Tile> children_in_view(Tile tile, const Camera& camera, const Box& whole) const;
  /// Whether it is in the cache now. Loading it uses up one of `loads`.
  bool fetch(Tile tile, int& loads);
  /// Where `tile` lies within the slot of `holder`, for shaders/ground.frag.
  [[nodiscard]] glm::vec4 in_cache(Tile tile, Tile holder) const;

  Program program_{"ground"};
  VertexArray nothing_;
  Texture cache_;
  std::vector<Slot> slots_;
  std::map<Tile, size_t> resident_;
  uint64_t frame_ = 0;
  std::pair<std::string, std::filesystem::file_time_type> source_;
  std::unique_ptr<MipPyramid> pyramid_;
  float progress_ = 1;
  float opacity_ = 1;
  Point anchor_;  ///< On its floor.
  Box extent_;    ///< From the anchor.
};

}  // namespace crowdsim::render
