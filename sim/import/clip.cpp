#include "sim/import/clip.h"

namespace crowdsim {
namespace {

Shape area_in(const std::vector<Path>& rings) {
  size_t repairs = 0;
  return Shape::mended(rings, repairs);
}

}  // namespace

Clip::Clip(const Path& boundary)
    : area_(area_in({boundary})),
      reach_(area_.offset(1e-6 * box_of(boundary).size())),
      box_(box_of(reach_)),
      rings_(reach_.rings()) {}

std::vector<double> Clip::crossings(Position a, Position b) const {
  std::vector<double> fractions;
  for (const Path& ring : rings_) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const Position c = ring[i];
      const Position d = ring[(i + 1) % ring.size()];
      const double turn = (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
      if (turn == 0) continue;
      const double own = ((c.x - a.x) * (d.y - c.y) - (c.y - a.y) * (d.x - c.x)) / turn;
      const double other = ((c.x - a.x) * (b.y - a.y) - (c.y - a.y) * (b.x - a.x)) / turn;
      if (own >= 0 && own <= 1 && other >= 0 && other <= 1) fractions.push_back(own);
    }
  }
  std::ranges::sort(fractions);
  return fractions;
}

bool Clip::cuts(const Figure& figure) const {
  const Box box = box_of(figure);
  if (figure.kind >= Figure::Kind::kOutline &&
      std::ranges::any_of(rings_, [&](const Path& ring) { return box.holds(box_of(ring)); }))
    return true;
  for (const Path& path : figure.paths) {
    for (size_t i = 0; i < path.size(); ++i) {
      if (!crossings(path[i], path[(i + 1) % path.size()]).empty()) return true;
    }
  }
  return false;
}

void Clip::add_lines(const Figure& figure, std::vector<Figure>& kept) const {
  Figure piece = figure;
  Path path = std::move(piece.paths[0]);
  piece.kind = Figure::Kind::kLine;
  piece.paths = {{}};
  if (figure.kind == Figure::Kind::kOutline) {
    path.push_back(path[0]);
    piece.use = Figure::Use::kAsLines;
  }
  bool drawing = false;
  for (size_t i = 1; i < path.size(); ++i) {
    const auto at = [&](double t) {
      return Position{std::lerp(path[i - 1].x, path[i].x, t), std::lerp(path[i - 1].y, path[i].y, t)};
    };
    std::vector<double> stops = crossings(path[i - 1], path[i]);
    stops.push_back(1);
    double from = 0;
    for (const double to : stops) {
      const bool inside = reach_.contains(at((from + to) / 2));
      if (inside && !drawing) kept.emplace_back(piece).paths[0].push_back(at(from));
      if (inside) kept.back().paths[0].push_back(at(to));
      drawing = inside;
      from = to;
    }
  }
}

void Clip::add_areas(const Figure& figure, std::vector<Figure>& kept) const {
  Figure piece = figure;
  if (figure.kind == Figure::Kind::kOutline) piece.use = Figure::Use::kAsArea;
  piece.kind = Figure::Kind::kArea;
  for (const Shape& part : area_in(figure.paths).intersection(area_).split()) {
    piece.paths = part.rings();
    kept.push_back(piece);
  }
}

std::vector<Figure> Clip::applied_to(std::vector<Figure> figures) const {
  std::vector<Figure> kept;
  for (Figure& figure : figures) {
    if (!box_.meets(box_of(figure))) continue;
    if (!cuts(figure)) {
      if (reach_.contains(figure.paths[0][0])) kept.push_back(std::move(figure));
      continue;
    }
    if (figure.kind >= Figure::Kind::kOutline) add_areas(figure, kept);
    if (figure.kind != Figure::Kind::kArea) add_lines(figure, kept);
  }
  return kept;
}

}  // namespace crowdsim
