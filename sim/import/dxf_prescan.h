#pragma once
#include <optional>
#include <string>
#include <vector>

namespace crowdsim {

/// What GDAL does not tell of a DXF file.
struct DxfPrescan {
  std::optional<double> unit;  ///< In metres.
  std::string mended;          ///< The text for GDAL to read; empty if that is the file as it is.
  bool widths_hold = true;     ///< GDAL does not scale the width of a polyline with its block.
  std::vector<std::string> notes;
};

/// Throws InputError for a file that is cut short, or whose blocks would unfold past the limits.
DxfPrescan prescan_dxf(std::string_view text);

}  // namespace crowdsim
