#include "sim/import/drawing.h"

namespace crowdsim {

Layer& Drawing::layer(const std::string& name, bool hidden) {
  const auto [entry, is_new] = index_.try_emplace({name, hidden}, layers.size());
  if (is_new) layers.push_back({name, hidden});
  return layers[entry->second];
}

void Drawing::move(const std::function<void(Position&)>& change) {
  for (Layer& one : layers) {
    for (Figure& figure : one.figures) {
      for (Path& path : figure.paths) {
        for (Position& p : path) change(p);
      }
    }
  }
}

void Box::add(Position p) {
  low = {std::min(low.x, p.x), std::min(low.y, p.y)};
  high = {std::max(high.x, p.x), std::max(high.y, p.y)};
}

void Box::add(const Figure& figure) {
  for (const Path& path : figure.paths) {
    for (const Position p : path) add(p);
  }
}

Figure figure_along(Path path) {
  Box box;
  for (const Position p : path) box.add(p);
  const bool closed =
      path.size() > 3 && std::hypot(path[0].x - path.back().x, path[0].y - path.back().y) <= 1e-6 * box.size();
  if (closed) path.pop_back();
  return {closed ? Figure::Kind::kOutline : Figure::Kind::kLine, {std::move(path)}};
}

}  // namespace crowdsim
