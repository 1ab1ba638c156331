#include "render/renderer.h"

#include "render/offscreen.h"
#include "render/screenshot.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

constexpr glm::ivec2 kSize{400, 240};

/// 10 x 6 m at 40 pixels a metre: a pillar at (5, 1), the exit on the right, and someone standing at (2, 4).
class Stage {
 public:
  explicit Stage(const Compute& compute) : simulation_(scenario(), compute) {
    camera_.resize(kSize);
    camera_.look_at(simulation_.world().plan.to_lattice({5, 3}).value_or(Point{}), 10);
  }

  std::vector<glm::u8vec3> draw(bool allow_interop, std::string* route = nullptr) {
    render::Renderer renderer(simulation_.world(), allow_interop);
    renderer.draw(simulation_, camera_, render::ColourBy::kSpeed);
    if (route != nullptr) *route = renderer.people().route();
    return render::read_pixels(kSize);
  }

 private:
  static Scenario scenario() {
    Scenario room = plan_with_exit(
        "POLYGON ((0 0, 10 0, 10 6, 0 6, 0 0), (4.5 0.5, 5.5 0.5, 5.5 1.5, 4.5 1.5, 4.5 0.5))", rectangle(9, 0, 10, 6));
    add_people(room, {{2, 4}});
    room.doors = {{{"shut"}, {rectangle(7, 0, 8, 2)}, {}, {}, false}, {{"open"}, {rectangle(7, 4, 8, 6)}}};
    return room;
  }

  render::Offscreen context_{kSize};
  Simulation simulation_;
  render::Camera camera_;
};

bool shows(const std::vector<glm::u8vec3>& pixels, Position at, glm::vec4 colour) {
  const glm::vec3 found = pixels.at(static_cast<size_t>(at.y * 40) * kSize[0] + static_cast<size_t>(at.x * 40));
  return glm::length(found / 255.F - glm::vec3(colour)) < 0.03F;
}

}  // namespace

TEST_CASE("floor, obstacles, exits and people are drawn where they are" * doctest::test_suite("render")) {
  const std::vector<glm::u8vec3> pixels = Stage(kCpu).draw(true);
  CHECK(shows(pixels, {2, 2}, render::kFloorColour));
  CHECK(shows(pixels, {5, 1}, render::kGroundColour));
  CHECK(shows(pixels, {1.87, 4}, render::speed_colour(0)));
  CHECK(shows(pixels, {7.5, 1}, render::kShutDoorColour));
  CHECK(shows(pixels, {7.5, 5}, glm::mix(render::kFloorColour, render::kOpenDoorColour, render::kOpenDoorColour[3])));
  CHECK_FALSE(shows(pixels, {9.5, 3}, render::kFloorColour));
}

TEST_CASE("a chosen floor shows its own people, by state, and its own hazards" * doctest::test_suite("render")) {
  const std::string plan = "walkable = '" + rectangle(0, 0, 10, 6) + "'\n";
  Simulation simulation(
      from_toml(
          "[[floor]]\nname = 'low'\n" + plan + "[[floor]]\nname = 'high'\n" + plan +
          area_table("crowd", "a", rectangle(1.5, 3.5, 2.5, 4.5), "count = 1\nstate = 'a'") +
          area_table("crowd", "b", rectangle(4.5, 3.5, 5.5, 4.5), "count = 1\nstate = 'b'\nfloor = 'high'") +
          area_table("hazard", "fire", rectangle(7, 1, 9, 3), "floor = 'high'\nbuild_up = 0") +
          "[[state]]\nname = 'a'\nwait = true\nendless = true\n[[state]]\nname = 'b'\nwait = true\nendless = true"),
      kCpu);
  simulation.step(12);
  const render::Offscreen context(kSize);
  const World& world = simulation.world();
  render::Renderer renderer(world, true);
  render::Camera camera;
  camera.resize(kSize);
  camera.look_at(world.plan.to_lattice({5, 3}).value_or(Point{}), 10);
  const glm::vec4 fire = glm::mix(render::kFloorColour, render::hazard_colour(0), render::hazard_colour(0)[3]);
  for (const uint32_t floor : {0, 1}) {
    renderer.show_floor(world.plan, floor);
    renderer.draw(simulation, camera, render::ColourBy::kState);
    const std::vector<glm::u8vec3> pixels = render::read_pixels(kSize);
    for (const Person& person : simulation.people())
      CHECK(shows(pixels, {person.position.x - 0.1, person.position.y},
                  person.floor == floor ? render::state_colours(world)[person.state] : render::kFloorColour));
    CHECK(shows(pixels, {8, 2}, floor == 1 ? fire : render::kFloorColour));
  }
}

TEST_CASE("zooming keeps the place under the pointer" * doctest::test_suite("render")) {
  render::Camera camera;
  camera.resize(kSize);
  camera.look_at({1 << 26, 1 << 26}, 400);
  const glm::dvec2 before = camera.place_at({30, 200});
  camera.zoom(3, {30, 200});
  CHECK(camera.pixels_per_metre() == 3);
  CHECK(glm::length(camera.place_at({30, 200}) - before) < 1e-9);
}

TEST_CASE("interop and the host copy draw the same picture" * doctest::test_suite("gpu")) {
  if (!have_gpu()) return;
  Stage stage(kGpu);
  std::string shared;
  std::string copied;
  const std::vector<glm::u8vec3> pixels = stage.draw(true, &shared);
  CHECK(shows(pixels, {1.87, 4}, render::speed_colour(0)));
  CHECK(pixels == stage.draw(false, &copied));
  check_mentions(copied, {"host"});
  if (shared.find("host") != std::string::npos) skips().insert("no interop: " + shared);
}

}  // namespace crowdsim::test
