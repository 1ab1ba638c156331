#pragma once
#include "sim/import/drawing.h"
#include "sim/import/dxf_prescan.h"

namespace crowdsim {

/// Unfolds the model and its blocks into layers. `pieces` holds the figures of each piece, in its block's coordinates,
/// and `decode` turns a name into UTF-8. It throws InputError for a coordinate that is out of range.
Drawing unfold_dxf(const DxfPrescan& prescan, std::vector<std::vector<Figure>> pieces,
                   const std::function<std::string(std::string_view)>& decode);

}  // namespace crowdsim
