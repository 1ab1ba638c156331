#include "render/people_pass.h"

namespace crowdsim::render {
namespace {

/// The colour texture holds the speed scale in its first row, then each goal's colour, then that of each goal's state.
constexpr int kRowLength = 256;
constexpr double kDiscsFrom = 20;  ///< Pixels per metre.

std::string shader_constants() {
  return "const int kRowLength = " + std::to_string(kRowLength) +
         ";\nconst float kTopOfSpeedScale = " + std::to_string(kTopOfSpeedScale) + ";\n";
}

}  // namespace

PeoplePass::PeoplePass(const World& world)
    : points_("people", "#define POINTS\n" + shader_constants()),
      discs_("people", shader_constants()),
      goals_(static_cast<int>(world.goals.keys().size())) {
  std::vector<glm::vec4> texels = goal_colours(world);
  const std::vector<glm::vec4> states = state_colours(world);
  for (const GoalKey& key : world.goals.keys()) texels.push_back(states.empty() ? exit_colour(0) : states[key.state]);
  texels.insert(texels.begin(), kRowLength, {});
  for (int i = 0; i < kRowLength; ++i) texels[i] = speed_colour(kTopOfSpeedScale * static_cast<float>(i) / kRowLength);
  const size_t rows = texels.size() / kRowLength + 1;
  texels.resize(rows * kRowLength);
  glBindTexture(GL_TEXTURE_2D, colours_.id());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, kRowLength, static_cast<GLsizei>(rows), 0, GL_RGBA, GL_FLOAT, texels.data());
}

void PeoplePass::draw(const Camera& camera, const FloorLayout& layout, const PeopleBuffer& people, ColourBy colour,
                      float seconds_ago) const {
  const bool close = camera.pixels_per_metre() >= kDiscsFrom;
  const Program& program = close ? discs_ : points_;
  camera.apply(program);
  layout.apply(program);
  program.set("first_of_goals",
              colour == ColourBy::kSpeed ? 0 : kRowLength + (colour == ColourBy::kState ? goals_ : 0));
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
