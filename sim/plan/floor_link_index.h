#pragma once
#include "sim/plan/floor_links.h"
#include "sim/plan/levels.h"

namespace crowdsim {

/// Owns the arrays behind a JoinView.
class JoinIndex {
 public:
  JoinIndex(const std::vector<Level>& levels, Point extent);

  [[nodiscard]] const std::vector<Join>& all() const { return all_; }
  /// `edges` less the parts that lie on a join.
  [[nodiscard]] std::vector<Segment> opened(std::vector<Segment> edges) const;

  template <class Place = InPlace>
  [[nodiscard]] JoinView view(Place&& place = {}) const {
    return all_.empty() ? JoinView{} : JoinView{tiles_.view(place), place(starts_), place(listed_)};
  }

 private:
  std::vector<Join> all_;
  Tiles<kJoinTileBits> tiles_;
  std::vector<uint32_t> starts_;
  std::vector<Join> listed_;
};

}  // namespace crowdsim
