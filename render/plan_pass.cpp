#include "render/plan_pass.h"

#include "render/palette.h"

namespace crowdsim::render {

PlanPass::PlanPass(const World& world) {
  std::vector<Point> corners;
  const auto add = [&](const Region& region, glm::vec4 colour) {
    Area& area = areas_.emplace_back(Area{colour});
    for (const auto& ring : region.rings) {
      area.ring_starts.push_back(static_cast<GLint>(corners.size()));
      area.ring_sizes.push_back(static_cast<GLsizei>(ring.size()));
      corners.insert(corners.end(), ring.begin(), ring.end());
    }
  };
  add(world.plan.walkable(), kFloorColour);
  for (const Region& zone : world.zones) add(zone, kZoneColour);
  for (size_t i = 0; i < world.exits.size(); ++i) add(world.exits[i], glm::mix(kFloorColour, exit_colour(i), 0.6F));
  first_door_ = areas_.size();
  for (const Region& door : world.doors.regions) add(door, kOpenDoorColour);
  upload(corner_array_, corners_, corners, false);

  const std::vector<Segment> walls = world.plan.walkable().edges();
  upload(wall_array_, walls_, walls, true);
  wall_count_ = static_cast<GLsizei>(walls.size());
}

void PlanPass::draw(const Camera& camera, const DoorStates& shut) const {
  glClearColor(kGroundColour[0], kGroundColour[1], kGroundColour[2], 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);

  camera.apply(fill_);
  glBindVertexArray(corner_array_.id());
  glEnable(GL_STENCIL_TEST);
  for (size_t i = 0; i < areas_.size(); ++i) {
    const Area& area = areas_[i];
    const auto draw_fans = [&] {
      glMultiDrawArrays(GL_TRIANGLE_FAN, area.ring_starts.data(), area.ring_sizes.data(),
                        static_cast<GLsizei>(area.ring_sizes.size()));
    };
    // A pixel is inside if an odd number of the fans' triangles cover it. Painting it clears its mark.
    glStencilFunc(GL_NEVER, 0, 1);
    glStencilOp(GL_INVERT, GL_KEEP, GL_KEEP);
    draw_fans();
    glStencilFunc(GL_EQUAL, 1, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_ZERO);
    fill_.set("colour", i >= first_door_ && shut[i - first_door_] ? kShutDoorColour : area.colour);
    draw_fans();
  }
  glDisable(GL_STENCIL_TEST);

  camera.apply(line_);
  // From afar, bright walls would drown the people.
  const float opacity = glm::clamp(static_cast<float>(camera.pixels_per_metre()) / 12, 0.15F, 1.F);
  line_.set("colour", glm::vec4(glm::vec3(kWallColour), opacity));
  glBindVertexArray(wall_array_.id());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, wall_count_);
}

}  // namespace crowdsim::render
