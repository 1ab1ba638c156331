#pragma once
#include <optional>
#include <string>
#include <vector>

namespace crowdsim {

/// A pre-scan finds what GDAL does not tell of a DXF file.
struct DxfPrescan {
  std::optional<double> unit;  ///< It is in metres.
  std::string mended;          ///< GDAL reads this text instead of the file, unless it is empty.
  bool widths_hold = true;     ///< GDAL does not scale the width of a polyline with its block.
  std::vector<std::string> notes;
};

/// It throws InputError for a file that is cut short, or whose blocks would unfold past the limits.
DxfPrescan prescan_dxf(std::string_view text);

}  // namespace crowdsim
