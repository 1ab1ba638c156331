// XCLIP stores an insert's boundary as a SPATIAL_FILTER, in a dictionary within the insert's extension dictionary.
#pragma once
#include "sim/geometry/shape.h"
#include "sim/import/dxf_groups.h"

namespace crowdsim {

class DxfClips {
 public:
  /// Keeps the record if it is a dictionary, or a filter that is switched on.
  void take(const DxfRecord& record);
  /// Returns the boundary in the block's coordinates. It is empty if the dictionary with this handle leads to none.
  [[nodiscard]] Path boundary_in(std::string_view dictionary) const;

 private:
  std::map<std::pair<std::string_view, std::string_view>, std::string_view> entries_;  ///< By dictionary and key.
  std::map<std::string_view, Path> boundaries_;
};

}  // namespace crowdsim
