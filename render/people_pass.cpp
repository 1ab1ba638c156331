#include "render/people_pass.h"

#include <fmt/format.h>

#include "render/figure.h"
#include "render/palette.h"

namespace crowdsim::render {
namespace {

/// The colour texture holds the speed scale in its first row, then each goal's colour, then that of each goal's state.
constexpr int kRowLength = 256;
/// The level of detail changes at these radii, in pixels.
constexpr float kSplatsBelow = 0.8F;
constexpr float kFiguresFrom = 4;
/// People beyond these numbers are drawn at the next lower level of detail.
constexpr size_t kMostFigures = 1 << 17;
constexpr size_t kMostDiscs = 1 << 21;
constexpr GLsizei kInstanceBytes = 32;

/// The three indirect draws start at these words of the command buffer. The first is indexed, and each has its instance
/// count as its second word.
constexpr size_t kFigures = 0;
constexpr size_t kShadows = 5;
constexpr size_t kDiscs = 9;

// NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers
const void* at_byte(size_t offset) { return reinterpret_cast<const void*>(offset); }

std::string constants(const RenderTarget& target) {
  return fmt::format(
      "{}\nconst int kRowLength = {}, kFigureCount = {}, kDiscCount = {};\nconst float kTopOfSpeedScale = {}, "
      "kSplatsBelow = {};",
      target.multisampled() ? "#define MULTISAMPLE" : "", kRowLength, kFigures + 1, kDiscs + 1, kTopOfSpeedScale,
      kSplatsBelow);
}

}  // namespace

PeoplePass::PeoplePass(const RenderTarget& target) : target_(target), cull_("cull", constants(target)) {
  const Figure figure;
  index_count_ = static_cast<GLuint>(figure.indices.size());
  glBindVertexArray(figures_.id());
  fill(indices_, figure.indices);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
  fill(mesh_, figure.vertices);
  glVertexAttribPointer(2, 3, GL_FLOAT, GL_FALSE, sizeof(Figure::Vertex), nullptr);
  glVertexAttribPointer(3, 3, GL_FLOAT, GL_FALSE, sizeof(Figure::Vertex), at_byte(offsetof(Figure::Vertex, normal)));
  glVertexAttribIPointer(4, 2, GL_INT, sizeof(Figure::Vertex), at_byte(offsetof(Figure::Vertex, part)));
  for (const GLuint attribute : {2, 3, 4}) glEnableVertexAttribArray(attribute);
}

void PeoplePass::load(const World& world) {
  goals_ = static_cast<int>(world.goals.keys().size());
  std::vector<glm::vec4> texels = goal_colours(world);
  const std::vector<glm::vec4> states = state_colours(world);
  for (const GoalKey& key : world.goals.keys()) texels.push_back(states.empty() ? exit_colour(0) : states[key.state]);
  texels.insert(texels.begin(), kRowLength, {});
  for (int i = 0; i < kRowLength; ++i) texels[i] = speed_colour(kTopOfSpeedScale * static_cast<float>(i) / kRowLength);
  const size_t rows = texels.size() / kRowLength + 1;
  texels.resize(rows * kRowLength, exit_colour(0));
  define(colours_, GL_RGBA8, {kRowLength, rows}, GL_RGBA, texels.data());
  ids_ = world.start.arrivals.size();
  most_discs_ = 0;
}

void PeoplePass::read_instances(const VertexArray& array, size_t first) const {
  glBindVertexArray(array.id());
  glBindBuffer(GL_ARRAY_BUFFER, instances_.id());
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, kInstanceBytes, at_byte(first * kInstanceBytes));
  glVertexAttribIPointer(1, 4, GL_UNSIGNED_INT, kInstanceBytes, at_byte(first * kInstanceBytes + 16));
  for (const GLuint attribute : {0, 1}) {
    glEnableVertexAttribArray(attribute);
    glVertexAttribDivisor(attribute, 1);
  }
}

void PeoplePass::make_room(size_t people, glm::ivec2 pixels) {
  if (most_discs_ != std::min(people, kMostDiscs)) {
    most_figures_ = std::min(people, kMostFigures);
    most_discs_ = std::min(people, kMostDiscs);
    reserve(instances_, (most_figures_ + most_discs_) * kInstanceBytes);
    read_instances(figures_, 0);
    read_instances(discs_, most_figures_);
    // Ids beyond the end of this buffer wrap round, and use the gait of an earlier id.
    reserve(gaits_, std::clamp<size_t>(std::max(ids_, people), 1 << 16, 1 << 24) * sizeof(uint32_t));
  }
  const glm::ivec2 wanted = splats_ ? pixels : glm::max(pixels_, 1);
  if (wanted != pixels_) reserve(sums_, sizeof(glm::uvec4) * wanted.x * wanted.y);
  pixels_ = wanted;
}

void PeoplePass::cull(const Camera& camera, const FloorLayout& layout, const PeopleBuffer& people, ColourBy colour,
                      float seconds_ago, float elapsed) {
  double farthest = 1;
  for (int i = 0; camera.in_3d && i < 8; ++i)
    farthest = std::max(farthest, glm::distance(camera.eye(), layout.box().corner(i)));
  // In software, a pass over every pixel costs more than the discs of a small crowd.
  splats_ = kSmallestRadius * camera.focal() / farthest < kSplatsBelow &&
            (!draws_in_software() || people.capacity() > 30'000);
  make_room(people.capacity(), camera.pixels());
  if (splats_) zero(sums_);
  fill(commands_, std::vector<GLuint>{index_count_, 0, 0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0});

  cull_.use();
  cull_.set("first_of_goals", colour == ColourBy::kClothes ? -1
                              : colour == ColourBy::kSpeed ? 0
                                                           : kRowLength + (colour == ColourBy::kState ? goals_ : 0));
  cull_.set("seconds_ago", seconds_ago);
  cull_.set("elapsed", elapsed);
  // Figures start later from above, where a disc says as much, and in a software rasteriser that has to keep up.
  cull_.set("figures_from",
            kFiguresFrom * (camera.in_3d ? 1.F : 2.F) * (draws_in_software() && !target_.multisampled() ? 2.5F : 1.F));
  cull_.set("splats", splats_ ? 1 : 0);
  cull_.set("most_figures", static_cast<int>(most_figures_));
  cull_.set("most_discs", static_cast<int>(most_discs_));
  bind_texture(0, colours_);
  target_.bind_depth(1);
  GLuint binding = 4;
  for (const Buffer* buffer : {&gaits_, &commands_, &instances_, &sums_})
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding++, buffer->id());
  people.run_for_each(cull_);
  glBindBuffer(GL_COPY_READ_BUFFER, commands_.id());
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER, (kFigures + 1) * sizeof(GLuint),
                      (kShadows + 1) * sizeof(GLuint), sizeof(GLuint));
}

void PeoplePass::draw(const Camera& camera, float opacity) const {
  glDisable(GL_DEPTH_TEST);
  if (splats_) {
    splat_.use();
    splat_.set("opacity", opacity);
    glBindVertexArray(empty_array_.id());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
  glEnable(GL_DEPTH_TEST);
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands_.id());
  glBindVertexArray(figures_.id());
  glDepthMask(GL_FALSE);
  shadow_.use();
  glDrawArraysIndirect(GL_TRIANGLE_STRIP, at_byte(kShadows * sizeof(GLuint)));

  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
  glEnable(GL_CULL_FACE);
  figure_.use();
  glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, at_byte(kFigures * sizeof(GLuint)));
  glDisable(GL_CULL_FACE);

  // Discs come in any order, and blending would need them sorted. Where they can hide each other, alpha to coverage
  // stands in for it.
  glEnable(camera.in_3d && target_.multisampled() ? GL_SAMPLE_ALPHA_TO_COVERAGE : GL_BLEND);
  if (!camera.in_3d) glDisable(GL_DEPTH_TEST);
  disc_.use();
  disc_.set("opacity", camera.in_3d ? 1 : opacity);
  glBindVertexArray(discs_.id());
  glDrawArraysIndirect(GL_TRIANGLE_STRIP, at_byte(kDiscs * sizeof(GLuint)));
  glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
  glDisable(GL_DEPTH_TEST);
}

}  // namespace crowdsim::render
