#pragma once
#include <deque>

#include "sim/import/imported_scenario.h"
#include "sim/import/json.h"

namespace crowdsim {

/// Turns Vadere's lists of targets into exits, places and states. Call its functions in this order.
class VadereRoutes {
 public:
  explicit VadereRoutes(ImportedScenario& imported) : imported_(imported) {}

  /// Areas with the same id are one target. `wait` is a TOML value, or empty.
  void add_target(int64_t id, const Shape& area, bool absorbs, const std::string& wait);
  void add_changer(const JsonValue& changer, const Shape& area);
  void add_exits();
  /// Whoever enters it leaves the plan, wherever they were heading.
  void add_absorbing_area(const std::string& name, const Shape& area);
  /// Returns the keys of a crowd that has this list of targets, and has been to so many of them.
  std::string keys_for(const JsonValue& target_ids, size_t done = 0);
  void add_states();

 private:
  using Ids = std::vector<int64_t>;
  struct Target {
    std::vector<Shape> areas;
    bool absorbs = false;
    std::string wait;
    std::string name{};   ///< It is empty until the target is in the scenario.
    std::string place{};  ///< People wait here, if it absorbs them only afterwards.
  };
  /// These are new lists of targets, with their chances. The fraction that those leave over keeps its way.
  using Outcomes = std::vector<std::pair<Ids, double>>;
  struct Changer {
    std::string place;
    Outcomes outcomes;
  };
  struct AbsorbingArea {
    std::string exit;
    Shape area;
    std::string transition{};  ///< It is empty until a state needs it.
  };
  enum class Phase { kOnTheWay, kAtTarget, kLeaving };
  using Passed = std::set<size_t>;
  /// Progress holds the targets still ahead, the changers passed, and what the person does about the first target.
  using Progress = std::tuple<Ids, Passed, Phase>;

  Ids ids_in(const JsonValue& list);
  std::string name_of(int64_t id);
  std::string place_of(int64_t id);
  Outcomes sub_lists(const std::string& name, const Ids& ids, const std::vector<double>& chances);
  std::string state_for(Ids ahead, const Passed& passed, Phase phase = Phase::kOnTheWay);
  std::string absorptions();
  std::string changes_for(const Ids& ahead, const Passed& passed);
  std::string keys_of(const Progress& progress);

  ImportedScenario& imported_;
  std::map<int64_t, Target> targets_;
  std::vector<Changer> changers_;
  std::vector<AbsorbingArea> absorbing_areas_;
  std::map<Progress, std::string> states_;
  std::deque<Progress> unwritten_;
  size_t aimless_ = 0;
};

}  // namespace crowdsim
