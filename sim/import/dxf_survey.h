#pragma once
#include <optional>
#include <string>
#include <vector>

namespace crowdsim {

/// What GDAL does not tell of a DXF file.
struct DxfSurvey {
  std::optional<double> unit;  ///< In metres.
  std::vector<std::string> notes;
};

/// Throws InputError for a file that is cut short, or whose blocks would unfold past the limits.
DxfSurvey survey_dxf(std::string_view text);

}  // namespace crowdsim
