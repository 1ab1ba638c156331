#pragma once
#include "engine/runtime/jams.h"
#include "engine/runtime/playback.h"

namespace crowdsim::engine {

/// The way down the field that this person follows, from where they are. It may jump from sheet to sheet.
std::vector<Point> route_of(const Simulation& simulation, const Sprite& person);

/// Its exits or places, for a label.
std::string goal_name(const World& world, uint32_t goal);

/// What the window finds out about the run as it goes: the chosen person, jams, and the figures that are plotted.
class LiveAnalysis {
 public:
  /// Over time.
  using Series = std::vector<glm::vec2>;

  /// After the renderer's update. Flows are dear in a large crowd, so they are found only `with_flows`. If `live`,
  /// nothing takes more than a twentieth of the time.
  void update(const Playback& playback, const render::PeopleBuffer& people, bool with_flows, bool live);
  void choose(const std::optional<Sprite>& person);
  /// Drops the places that it holds, which may lie outside another plan.
  void leave_plan();

  /// Nothing once they have left.
  [[nodiscard]] const std::optional<Sprite>& person() const { return person_; }
  [[nodiscard]] const std::vector<Point>& route() const { return route_; }
  [[nodiscard]] const std::vector<JamWatch::Mark>& jams() const { return jams_.marks(); }
  [[nodiscard]] const Series& remaining() const { return remaining_; }
  /// Per line, in people a second.
  [[nodiscard]] const std::vector<Series>& flows() const { return flows_; }

  bool marks_jams = true;
  bool follows = false;

 private:
  /// Lets work recur after so many simulated seconds.
  struct Pace {
    double last = -HUGE_VAL;
    double cost_ms = 0;
    Stopwatch since;

    void run(double now, double interval, bool live, const std::function<void(double elapsed)>& work);
  };

  render::DensityPass density_pass_;
  JamWatch jams_;
  std::optional<Sprite> person_;
  std::vector<Point> route_;
  Series remaining_;
  std::vector<Series> flows_;
  Pace jam_pace_;
  Pace route_pace_;
  Pace flow_pace_;
  int world_number_ = 0;
  double time_ = 0;
};

}  // namespace crowdsim::engine
