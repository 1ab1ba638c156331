#include "render/plan_pass.h"

#include "render/palette.h"

namespace crowdsim::render {

namespace {

/// Treads, a chevron on each one-way stair, and the lines of queues.
std::vector<Segment> markings_of(const World& world) {
  constexpr float kTread = 0.6F;
  std::vector<Segment> lines;
  for (const Level& stair : world.plan.levels()) {
    if (!stair.is_stair()) continue;
    const Segment left{shifted(stair.ends[0].a, stair.corner), shifted(stair.ends[1].a, stair.corner)};
    const Segment right{shifted(stair.ends[0].b, stair.corner), shifted(stair.ends[1].b, stair.corner)};
    const int treads = static_cast<int>(length(left.b - left.a) / kTread) + 1;
    for (int i = 0; i <= treads; ++i) {
      const Segment tread{point_on(left, to_float(i) / to_float(treads)),
                          point_on(right, to_float(i) / to_float(treads))};
      const Point tip = point_on(tread, 0.5F) + stair.one_way * (i % treads == 0 ? 0 : kTread / 2);
      lines.insert(lines.end(), {{tread.a, tip}, {tip, tread.b}});
    }
  }
  for (const Target& target : world.targets.all) {
    if (target.kind != Target::kCounter) continue;
    const std::vector<Point>& spots = world.targets.spots;
    for (uint32_t i = target.spots.first + 1; i < target.spots.end(); ++i) lines.push_back({spots[i - 1], spots[i]});
    for (uint32_t i = target.servers.first; i < target.servers.end(); ++i)
      lines.push_back({spots[target.spots.first], spots[i]});
  }
  return lines;
}

}  // namespace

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
  for (const Level& level : world.plan.levels()) add(level.region, level.is_stair() ? kStairColour : kFloorColour);
  for (size_t i = world.exits(); i < world.targets.all.size(); ++i) add(world.targets.regions[i], kPlaceColour);
  for (const Region& zone : world.zones) add(zone, kZoneColour);
  for (size_t i = 0; i < world.exits(); ++i)
    add(world.targets.regions[i], glm::mix(kFloorColour, exit_colour(i), 0.6F));
  first_door_ = areas_.size();
  for (const Region& door : world.doors.regions) add(door, kOpenDoorColour);
  upload(corner_array_, corners_, corners, false);

  const std::vector<Segment> markings = markings_of(world);
  upload(marking_array_, markings_, markings, true);
  marking_count_ = static_cast<GLsizei>(markings.size());
  const std::vector<Segment>& walls = world.plan.edges();
  upload(wall_array_, walls_, walls, true);
  wall_count_ = static_cast<GLsizei>(walls.size());
}

void PlanPass::draw(const Camera& camera, const FloorLayout& layout, const DoorStates& shut) const {
  glClearColor(kGroundColour[0], kGroundColour[1], kGroundColour[2], 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);

  camera.apply(fill_);
  layout.apply(fill_);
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
  layout.apply(line_);
  // From afar, bright walls would drown the people.
  const float opacity = glm::clamp(static_cast<float>(camera.pixels_per_metre()) / 12, 0.15F, 1.F);
  line_.set("colour", kMarkingColour * glm::vec4(1, 1, 1, opacity));
  glBindVertexArray(marking_array_.id());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, marking_count_);
  line_.set("colour", glm::vec4(glm::vec3(kWallColour), opacity));
  glBindVertexArray(wall_array_.id());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, wall_count_);
}

}  // namespace crowdsim::render
