#pragma once
#include <map>

#include "render/floor_layout.h"
#include "render/mip_pyramid.h"
#include "sim/world/world.h"

namespace crowdsim::render {

/// Draws the scenario's ground image as a virtual texture. Only the tiles of its mip pyramid that the view needs are on
/// the GPU, in a cache of fixed size that evicts the least recently used. A coarser tile stands in for one that has not
/// been loaded yet.
class GroundPass {
 public:
  /// Starts to read the world's ground image, unless it has that already. Throws InputError if the file is no image.
  void load(const World& world);
  /// Draws the tiles in view, and with `complete` waits for all of them. Throws, once, if the image turns out to be
  /// damaged.
  void draw(const Camera& camera, const FloorLayout& layout, bool complete);
  /// Returns the fraction of the image that has been read.
  [[nodiscard]] float progress() const { return progress_; }

 private:
  struct Tile {
    int level;
    int x;
    int y;  ///< It counts from the top.
    auto operator<=>(const Tile&) const = default;
  };
  struct Slot {
    Tile tile{-1, 0, 0};
    uint64_t used = 0;  ///< This is the last frame that needed the tile.
  };

  /// Returns a tile's left, top, right and bottom, in pixels of the whole image.
  [[nodiscard]] glm::dvec4 span_of(Tile tile) const;
  [[nodiscard]] Box box_of(Tile tile, const Box& whole) const;
  /// Returns the tile's children that are in view, or none if the tile itself is fine enough.
  [[nodiscard]] std::vector<Tile> children_in_view(Tile tile, const Camera& camera, const Box& whole) const;
  /// Returns whether the tile is in the cache, after loading it if it can. A load uses up one of `loads`.
  bool fetch(Tile tile, int& loads);
  /// Returns where `tile` lies within the slot of `holder`, as shaders/ground.frag takes it.
  [[nodiscard]] glm::vec4 in_cache(Tile tile, Tile holder) const;

  Program program_{"ground"};
  VertexArray empty_array_;
  Texture cache_;
  std::vector<Slot> slots_;
  std::map<Tile, size_t> resident_;
  uint64_t frame_ = 0;
  std::pair<std::string, std::filesystem::file_time_type> source_;
  std::unique_ptr<MipPyramid> pyramid_;
  float progress_ = 1;
  float opacity_ = 1;
  Point anchor_;  ///< This is the plan's bottom left corner, on the image's floor.
  Box extent_;    ///< It is in metres from the anchor.
};

}  // namespace crowdsim::render
