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
  /// Returns the keys of a crowd that has this list of targets.
  std::string keys_for(const JsonValue& target_ids);
  void add_states();

 private:
  using Ids = std::vector<int64_t>;
  struct Target {
    std::vector<Shape> areas;
    bool absorbs = false;
    std::string wait;
    std::string name;  ///< It is empty until the target is in the scenario.
  };
  struct Changer {
    std::string place;
    std::vector<std::pair<Ids, double>> outcomes;  ///< The fraction that their chances leave over keeps its way.
  };
  /// Progress holds the targets still ahead, the last changer passed, and whether the person waits at the first target.
  using Progress = std::tuple<Ids, size_t, bool>;

  Ids ids_in(const JsonValue& list);
  std::string name_of(int64_t id);
  std::string state_for(Ids ahead, size_t passed, bool waiting = false);
  std::string changes_for(const Ids& ahead, size_t passed);
  std::string keys_of(const Progress& progress);

  ImportedScenario& imported_;
  std::map<int64_t, Target> targets_;
  std::vector<Changer> changers_;
  std::map<Progress, std::string> states_;
  std::deque<Progress> unwritten_;
  size_t aimless_ = 0;
};

}  // namespace crowdsim
