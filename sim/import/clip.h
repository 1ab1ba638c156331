#pragma once
#include "sim/import/drawing.h"

namespace crowdsim {

/// A clip keeps of each figure what lies inside a boundary, or on it.
class Clip {
 public:
  explicit Clip(const Path& boundary);

  [[nodiscard]] std::vector<Figure> applied_to(std::vector<Figure> figures) const;

 private:
  /// Returns the fractions of the way from a to b at which it crosses the boundary, in rising order.
  [[nodiscard]] std::vector<double> crossings(Position a, Position b) const;
  [[nodiscard]] bool cuts(const Figure& figure) const;
  void add_lines(const Figure& figure, std::vector<Figure>& kept) const;
  void add_areas(const Figure& figure, std::vector<Figure>& kept) const;

  Shape area_;
  Shape reach_;  ///< It is a little larger than the area, so that it holds the lines along its edge.
  Box box_;
  std::vector<Path> rings_;  ///< These are the rings of the reach.
};

}  // namespace crowdsim
