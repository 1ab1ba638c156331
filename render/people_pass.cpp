#include "render/people_pass.h"

namespace crowdsim::render {
namespace {

/// The colour texture holds the speed scale in its first row, and the goals' colours in the rows after it.
constexpr int kRowLength = 256;
constexpr double kDiscsFrom = 20;  ///< Pixels per metre.

std::string shader_constants() {
  return "const int kRowLength = " + std::to_string(kRowLength) +
         ";\nconst float kTopOfSpeedScale = " + std::to_string(kTopOfSpeedScale) + ";\n";
}

}  // namespace

PeoplePass::PeoplePass(const World& world)
    : points_("people", "#define POINTS\n" + shader_constants()), discs_("people", shader_constants()) {
  std::vector<glm::vec4> texels = goal_colours(world);
  texels.insert(texels.begin(), kRowLength, {});
  for (int i = 0; i < kRowLength; ++i) texels[i] = speed_colour(kTopOfSpeedScale * static_cast<float>(i) / kRowLength);
  const size_t rows = texels.size() / kRowLength + 1;
  texels.resize(rows * kRowLength);
  glBindTexture(GL_TEXTURE_2D, colours_.id());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, kRowLength, static_cast<GLsizei>(rows), 0, GL_RGBA, GL_FLOAT, texels.data());
}

void PeoplePass::draw(const Camera& camera, const PeopleBuffer& people, ColourBy colour, float seconds_ago) const {
  const bool close = camera.pixels_per_metre() >= kDiscsFrom;
  const Program& program = close ? discs_ : points_;
  camera.apply(program);
  program.set("by_goal", colour == ColourBy::kGoal ? 1 : 0);
  program.set("seconds_ago", seconds_ago);
  program.set("velocity_unit", kVelocityUnit);
  program.set("radius_unit", kRadiusUnit);
  glBindTexture(GL_TEXTURE_2D, colours_.id());
  glBindVertexArray(array_.id());
  glBindBuffer(GL_ARRAY_BUFFER, people.buffer().id());
  glEnableVertexAttribArray(0);
  glVertexAttribIPointer(0, 4, GL_INT, 0, nullptr);
  glVertexAttribDivisor(0, close ? 1 : 0);
  const auto count = static_cast<GLsizei>(people.slots());
  if (close) return glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDrawArrays(GL_POINTS, 0, count);
}

}  // namespace crowdsim::render
