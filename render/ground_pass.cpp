#include "render/ground_pass.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "crowdsim/error.h"

namespace crowdsim::render {
namespace {

constexpr int kSlotSide = 256;
/// A slot has a border of one pixel from each neighbouring tile, so that filtering leaves no visible edge.
constexpr int kTileSide = kSlotSide - 2;
constexpr int kSlotsAcross = 16;
constexpr int kLoadsPerFrame = 6;

glm::ivec2 corner_of(size_t slot) { return glm::ivec2(slot % kSlotsAcross, slot / kSlotsAcross) * kSlotSide; }

}  // namespace

void GroundPass::load(const World& world) {
  const GroundImage ground = world.ground.value_or(GroundImage{});
  std::error_code ignored;
  const auto source = std::pair(ground.image.value, std::filesystem::last_write_time(ground.image.value, ignored));
  if (source != source_ || !pyramid_) {
    source_ = source;
    pyramid_.reset();
    progress_ = 1;
    if (!world.ground) return;
    try {
      pyramid_ = std::make_unique<MipPyramid>(ground.image.value, kTileSide);
    } catch (const InputError& error) {
      throw InputError(ground.image.place, error.what());
    }
    slots_.assign(size_t{kSlotsAcross} * kSlotsAcross, {});
    resident_.clear();
    define(cache_, GL_RGBA8, glm::ivec2(kSlotsAcross * kSlotSide), GL_RGBA, nullptr);
  }
  const Position low = world.plan.low();
  const auto [from, to] = ground.corners.value_or(std::array{low, world.plan.high()});
  anchor_ = world.plan.to_fixed(low, world.plan.level_named(ground.floor)).value_or(Point{});
  extent_ = {{from.x - low.x, from.y - low.y, 0}, {to.x - low.x, to.y - low.y, 0}};
  opacity_ = static_cast<float>(ground.opacity);
}

glm::dvec4 GroundPass::span_of(Tile tile) const {
  const double side = std::ldexp(kTileSide, tile.level);
  const glm::dvec2 corner = glm::dvec2(tile.x, tile.y) * side;
  return {corner, glm::min(corner + side, glm::dvec2(pyramid_->size()))};
}

Box GroundPass::box_of(Tile tile, const Box& whole) const {
  const glm::dvec4 fraction = span_of(tile) / glm::dvec4(pyramid_->size(), pyramid_->size());
  return {glm::mix(whole.low, whole.high, glm::dvec3(fraction[0], 1 - fraction[3], 0)),
          glm::mix(whole.low, whole.high, glm::dvec3(fraction[2], 1 - fraction[1], 0))};
}

std::vector<GroundPass::Tile> GroundPass::children_in_view(Tile tile, const Camera& camera, const Box& whole) const {
  const Box box = box_of(tile, whole);
  const double texel = std::ldexp((whole.high.x - whole.low.x) / pyramid_->size().x, tile.level);
  double pixels = texel * camera.focal();
  if (camera.in_3d) {
    const double distance = glm::distance(camera.eye(), glm::clamp(camera.eye(), box.low, box.high)) + 0.1;
    pixels *= std::sqrt(std::abs(camera.eye().z - box.low.z) / distance) / distance;
  }
  std::vector<Tile> children;
  for (int i = 0; tile.level > 0 && pixels > 1 && i < 4; ++i) {
    const Tile child{tile.level - 1, 2 * tile.x + i % 2, 2 * tile.y + i / 2};
    const glm::dvec4 span = span_of(child);
    if (span[0] < span[2] && span[1] < span[3] && camera.frustum().may_hold(box_of(child, whole)))
      children.push_back(child);
  }
  return children;
}

bool GroundPass::fetch(Tile tile, int& loads) {
  if (!resident_.contains(tile)) {
    Slot& oldest = *std::ranges::min_element(slots_, {}, &Slot::used);
    if (oldest.used == frame_ || loads-- <= 0) return false;
    resident_.erase(std::exchange(oldest.tile, tile));
    const glm::ivec2 corner = corner_of(resident_[tile] = &oldest - slots_.data());
    glTexSubImage2D(GL_TEXTURE_2D, 0, corner.x, corner.y, kSlotSide, kSlotSide, GL_RGBA, GL_UNSIGNED_BYTE,
                    pyramid_->read(tile.level, glm::ivec2(tile.x, tile.y) * kTileSide - 1, kSlotSide).data());
  }
  slots_[resident_[tile]].used = frame_;
  return true;
}

glm::vec4 GroundPass::in_cache(Tile tile, Tile holder) const {
  const glm::dvec2 origin = span_of(holder);
  const glm::dvec4 span = (span_of(tile) - glm::dvec4(origin, origin)) * std::ldexp(1, -holder.level);
  const glm::dvec2 corner = corner_of(resident_.at(holder)) + 1;
  return glm::dvec4(corner.x + span[0], corner.y + span[3], span[2] - span[0], span[1] - span[3]) /
         double{kSlotsAcross * kSlotSide};
}

void GroundPass::draw(const Camera& camera, const FloorLayout& layout, bool complete) {
  if (!pyramid_) return;
  try {
    progress_ = pyramid_->progress(complete);
  } catch (...) {
    pyramid_.reset();
    progress_ = 1;
    throw;
  }
  const std::optional<glm::dvec3> anchor = layout.scene_position(anchor_);
  if (progress_ < 1 || !anchor) return;
  const Box whole{*anchor + extent_.low, *anchor + extent_.high};
  program_.use();
  program_.set("opacity", opacity_);
  bind_texture(0, cache_);
  glBindVertexArray(empty_array_.id());
  ++frame_;
  int loads = complete ? INT32_MAX : kLoadsPerFrame;
  const int top = pyramid_->levels() - 1;
  fetch({top, 0, 0}, loads);
  // The quadtree is walked breadth first, so that a full cache costs detail everywhere alike.
  for (std::deque<Tile> open{{top, 0, 0}}; !open.empty(); open.pop_front()) {
    const Tile tile = open.front();
    const std::vector<Tile> children = children_in_view(tile, camera, whole);
    if (!children.empty() && std::ranges::all_of(children, [&](Tile child) { return fetch(child, loads); })) {
      open.insert(open.end(), children.begin(), children.end());
      continue;
    }
    const Box box = box_of(tile, whole);
    program_.set("low", glm::vec3(box.low - glm::dvec3(in_metres(in_fixed(camera.target())), 0)));
    program_.set("size", glm::vec2(box.high - box.low));
    program_.set("fine", in_cache(tile, tile));
    program_.set("coarse", in_cache(tile, tile.level == top ? tile : Tile{tile.level + 1, tile.x / 2, tile.y / 2}));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

}  // namespace crowdsim::render
