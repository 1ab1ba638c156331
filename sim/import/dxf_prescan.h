// GDAL works out the shape of each entity. What it drops or mixes up is read here: layers, blocks, their clips, widths,
// and which entities are annotation.
#pragma once
#include <array>

#include "sim/import/boxes.h"

namespace crowdsim {

/// An insert places a block, or an array of them.
struct DxfInsert {
  std::string block;  ///< This is its name in lower case.
  std::array<double, 3> at{};
  std::array<double, 3> scale{};
  std::array<double, 3> normal{};
  double degrees = 0;
  size_t columns = 1;
  size_t rows = 1;
  Position spacing{};
  std::string_view dictionary{};  ///< This is the handle of its extension dictionary.
  Path clip{};                    ///< It is in the block's coordinates, and empty if there is none.
};

struct DxfEntity {
  std::string_view layer;
  bool invisible = false;
  bool is_arc = false;
  bool is_text = false;
  double width = 0;
  size_t first_piece = 0;
  size_t pieces = 0;               ///< A hatch has one for each loop.
  size_t deepest_loop = SIZE_MAX;  ///< A hatch may ignore the loops that lie inside more than so many others.
  std::optional<size_t> insert{};  ///< It is an index into DxfPrescan::inserts.
};

struct DxfBlock {
  std::string_view name;
  std::array<double, 3> base{};
  std::vector<DxfEntity> entities{};
};

struct DxfLayer {
  std::string_view name;
  bool off = false;
  bool frozen = false;
};

/// This is the structure of a DXF file. Its names point into the file's text, and are not yet decoded.
struct DxfPrescan {
  std::optional<double> unit;  ///< It is in metres.
  std::string_view code_page;
  std::vector<DxfLayer> layers;
  DxfBlock model;
  std::map<std::string, DxfBlock> blocks;  ///< Its keys are in lower case.
  std::vector<DxfInsert> inserts;
  /// This is the DXF file that GDAL reads. It holds each piece that is in use once, with its number as its layer.
  std::string pieces;
  std::vector<size_t> piece_lines;  ///< Each piece comes from this line of the file.
  std::vector<size_t> used_pieces;  ///< These are the numbers in `pieces`, in its order.
  std::vector<std::string> notes;
};

/// It throws InputError for a file that is cut short, or whose blocks would unfold past the limits.
DxfPrescan prescan_dxf(std::string_view text);

}  // namespace crowdsim
