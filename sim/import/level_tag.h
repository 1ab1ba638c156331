#pragma once
#include <set>
#include <string>
#include <vector>

namespace crowdsim {

/// These are the storeys that a feature is on, written as in OpenStreetMap: "1", "0;2" or "-1-1".
class LevelTag {
 public:
  explicit LevelTag(const std::string& text = "");

  /// Returns those that are written out, with the ends of each range. Each number has one spelling.
  [[nodiscard]] const std::set<std::string>& named() const { return named_; }
  /// Returns those of a file's storeys that it is on. If it is on none of them, it returns the ones that it names.
  [[nodiscard]] std::set<std::string> among(const std::set<std::string>& storeys) const;

 private:
  std::set<std::string> named_;
  std::vector<std::pair<double, double>> ranges_;
};

}  // namespace crowdsim
