#include "sim/import/drawing.h"

#include "sim/core/text.h"
#include "sim/import/names.h"

namespace crowdsim {

Layer& Drawing::layer(const std::string& name, bool hidden) {
  const auto [entry, is_new] = index_.try_emplace({folded(name), hidden}, layers.size());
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

Box box_of(const Figure& figure) {
  Box box;
  for (const Path& path : figure.paths) box.add(box_of(path));
  return box;
}

Figure figure_along(Path path) {
  const bool closed = path.size() > 3 && length_between(path[0], path.back()) <= 1e-6 * box_of(path).size();
  if (closed) path.pop_back();
  return {closed ? Figure::Kind::kOutline : Figure::Kind::kLine, {std::move(path)}};
}

std::optional<double> people_from(std::string text) {
  for (const std::string_view mark : {" ", "'", "\u2019", "\u00A0", "\u202F"}) {
    for (size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) text.erase(at, mark.size());
  }
  // A count has no decimals, so a mark before three digits separates thousands.
  if (text.size() > 4 && text.find_last_of(".,") == text.size() - 4)
    std::erase_if(text, [](char c) { return c == '.' || c == ','; });
  const std::optional<double> number = number_from(text);
  return number && *number >= 0 ? number : std::nullopt;
}

}  // namespace crowdsim
