#include "sim/import/loops.h"

#include <algorithm>

namespace crowdsim {
namespace {

/// Ends meet if they lie in the same or a neighbouring square of this side, in metres.
constexpr double kMeeting = 0.005;
constexpr size_t kNoEnd = SIZE_MAX;

/// Returns for each end the one other end that it meets, or kNoEnd. Figure i has the ends 2i and 2i + 1.
std::vector<size_t> partners_in(const std::vector<Figure>& figures) {
  using Square = std::pair<double, double>;
  const auto square_of = [&](size_t end) {
    const Path& path = figures[end / 2].paths[0];
    const Position p = end % 2 == 0 ? path.front() : path.back();
    return Square{std::floor(p.x / kMeeting), std::floor(p.y / kMeeting)};
  };
  std::map<Square, std::vector<size_t>> ends;
  std::vector<size_t> partners(2 * figures.size(), kNoEnd);
  for (size_t end = 0; end < partners.size(); ++end) {
    if (figures[end / 2].kind == Figure::Kind::kLine) ends[square_of(end)].push_back(end);
  }
  for (const auto& [square, here] : ends) {
    std::vector<size_t> near;
    for (const double dx : {-1, 0, 1}) {
      for (const double dy : {-1, 0, 1}) {
        if (const auto found = ends.find({square.first + dx, square.second + dy}); found != ends.end())
          near.insert(near.end(), found->second.begin(), found->second.end());
      }
    }
    for (const size_t end : here) partners[end] = near.size() == 2 ? near[0] + near[1] - end : kNoEnd;
  }
  return partners;
}

}  // namespace

size_t join_loops(std::vector<Figure>& figures) {
  const std::vector<size_t> partners = partners_in(figures);
  std::vector<bool> visited(figures.size());
  std::vector<Figure> loops;
  for (size_t first = 0; first < figures.size(); ++first) {
    std::vector<size_t> chain;  // It holds the end by which each line is entered.
    size_t end = 2 * first;
    for (; end != kNoEnd && !visited[end / 2]; end = partners[end ^ 1]) {
      visited[end / 2] = true;
      chain.push_back(end);
    }
    if (chain.size() < 2 || end != 2 * first) continue;
    Figure loop = figures[first];
    loop.kind = Figure::Kind::kOutline;
    loop.paths = {{}};
    for (const size_t entered : chain) {
      Path path = std::move(figures[entered / 2].paths[0]);
      figures[entered / 2].paths.clear();
      if (entered % 2 == 1) std::ranges::reverse(path);
      loop.paths[0].insert(loop.paths[0].end(), path.begin(), path.end() - 1);
    }
    loops.push_back(std::move(loop));
  }
  std::erase_if(figures, [](const Figure& figure) { return figure.paths.empty(); });
  figures.insert(figures.end(), loops.begin(), loops.end());
  return loops.size();
}

}  // namespace crowdsim
