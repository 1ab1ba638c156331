#include "sim/import/dxf_clips.h"

#include <span>

#include "sim/import/boxes.h"

namespace crowdsim {
namespace {

Path filter_boundary(const DxfRecord& filter) {
  Path boundary;
  std::vector<double> reals;
  for (const DxfGroup& group : filter.groups) {
    if (group.code == 10) boundary.push_back({group.number(), 0});
    if (group.code == 20 && !boundary.empty()) boundary.back().y = group.number();
    if (group.code == 40) reals.push_back(group.number());
  }
  if (boundary.size() == 2) boundary = box_of(boundary).corners();
  // The record ends in two matrices of 3 x 4. The first undoes the insert as it stood when it was clipped.
  if (reals.size() < 24) return boundary;
  const std::span m = std::span(reals).last(24);
  for (Position& p : boundary) p = {m[0] * p.x + m[1] * p.y + m[3], m[4] * p.x + m[5] * p.y + m[7]};
  return boundary;
}

}  // namespace

void DxfClips::take(const DxfRecord& record) {
  if (record.kind == "SPATIAL_FILTER" && record.number(71, 1) != 0)
    boundaries_[record.text(5)] = filter_boundary(record);
  for (size_t i = 1; record.kind == "DICTIONARY" && i < record.groups.size(); ++i) {
    const DxfGroup& key = record.groups[i - 1];
    if (key.code == 3 && (key.value == "ACAD_FILTER" || key.value == "SPATIAL"))
      entries_[{record.text(5), key.value}] = record.groups[i].value;
  }
}

Path DxfClips::boundary_in(std::string_view dictionary) const {
  std::string_view handle = dictionary;
  for (const std::string_view key : {"ACAD_FILTER", "SPATIAL"}) {
    const auto entry = entries_.find({handle, key});
    if (entry == entries_.end()) return {};
    handle = entry->second;
  }
  const auto found = boundaries_.find(handle);
  return found == boundaries_.end() ? Path{} : found->second;
}

}  // namespace crowdsim
