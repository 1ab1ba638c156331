// A game drives the crowd from its own loop: shoppers cross a market, a player walks against them, and a cart rolls
// through.
#include <crowdsim/simulation.h>

#include <cstdio>
#include <string>

namespace {

std::string box(double left, double bottom, double right, double top) {
  const auto corner = [](double x, double y) { return std::to_string(x) + ' ' + std::to_string(y); };
  return "POLYGON ((" + corner(left, bottom) + ", " + corner(right, bottom) + ", " + corner(right, top) + ", " +
         corner(left, top) + ", " + corner(left, bottom) + "))";
}

void play() {
  crowdsim::Scenario market;
  market.walkable = {box(0, 0, 30, 12)};
  market.exits.push_back({.name = {"east"}, .area = {box(29, 0, 30, 12)}});
  crowdsim::Simulation crowd(market);

  const uint32_t player = crowd.add_people({{.position = {27, 6}}});
  crowd.steer({{player, crowdsim::Position{-1, 0}}});
  crowd.add_obstacle("cart", box(14, 0, 16, 2));

  for (int frame = 1; frame <= 20 * crowdsim::kStepsPerSecond; ++frame) {
    if (frame % 20 == 0) crowd.add_people({{.position = {1, 1.0 + frame % 11}}});
    if (frame % 120 == 0) crowd.move_obstacle("cart", box(14, frame / 120.0, 16, frame / 120.0 + 2));
    crowd.step();

    if (frame % 300 != 0) continue;
    const std::vector<crowdsim::Person> people = crowd.people();  // arrays() would copy nothing.
    const crowdsim::Position at = people.front().position;
    const bool sees_gate = crowd.can_see({{at, {1, 6}}}).front() != 0;
    const double way = crowd.find_paths({{at, {1, 6}}}).lengths.front();
    std::printf("%zu people; the player is at (%.1f, %.1f), %.1f m from the gate, which is %s\n", people.size(), at.x,
                at.y, way, sees_gate ? "in sight" : "hidden");
  }
  crowd.remove_people({player});
}

}  // namespace

int main() try { play(); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
