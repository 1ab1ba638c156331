#pragma once
#include <array>
#include <filesystem>
#include <set>

#include "sim/geometry/shape.h"

namespace crowdsim {

/// These are the keys of PlanOptions::layers.
inline constexpr std::array kLayerRoles{"walkable", "obstacles", "walls", "doors", "exits", "crowds", "ignore"};
inline constexpr double kSmallestScale = 1e-6;
inline constexpr double kLargestScale = 1e4;
inline constexpr double kThinnestWall = 0.01;
inline constexpr double kWidestGap = 100;

/// A request names a plan's file, and says how to read it.
struct PlanRequest {
  std::filesystem::path file;
  PlanOptions options{};
  std::string source_location{};  ///< This is where a scenario names the file. It is empty if the command line does.

  /// Spells the options as flags or as keys, whichever the user would write.
  [[nodiscard]] std::string spelled(const PlanOptions& some) const;
};

/// This is the scenario that an imported file comes to. It is built up as TOML.
class ImportedScenario {
 public:
  /// It throws InputError if the floor is empty.
  explicit ImportedScenario(Shape floor, std::vector<std::string> earlier_notes = {});

  [[nodiscard]] const Shape& floor() const { return floor_; }
  [[nodiscard]] std::string walkable() const;
  /// Returns the notes that concern the floor alone, and one more if anything is left out with the rest.
  [[nodiscard]] std::vector<std::string> floor_notes() const;
  [[nodiscard]] bool has(const std::string& kind) const { return kinds_.contains(kind); }
  /// Returns the text of a scenario file, with the notes as comments.
  [[nodiscard]] std::string toml() const;

  /// Adds a [[kind]] table, and returns its name, which is `name` made unique. `keys` are lines of TOML.
  std::string add(const std::string& kind, const std::string& name, const std::string& keys);
  /// Adds a table with an `area`. If that misses the floor, the table is left out with a note, and the name is empty.
  std::string add_area(const std::string& kind, const std::string& name, const Shape& area,
                       const std::string& keys = "");

  /// The notes say what was repaired, ignored or guessed.
  std::vector<std::string> notes;

 private:
  Shape floor_;
  size_t floor_notes_;
  std::string tables_;
  std::set<std::string> kinds_;
  std::map<std::string, size_t> names_;  ///< It counts how often each name was asked for.
};

/// Returns the transitions that lead to state `next` once someone has reached the place `target`.
std::string passing(const std::string& target, const std::string& next);

inline constexpr double kLeastWidth = 0.55;
/// Returns whether the part is that many metres wide somewhere.
bool has_room(const Shape& part, double width = kLeastWidth);

/// Returns the floor without the parts in which nobody could walk, such as the inside of a wall, and notes that.
Shape without_scraps(const Shape& floor, std::vector<std::string>& notes);

/// It throws InputError past the limit on a plan's vertices.
void require_few_vertices(size_t vertices);

}  // namespace crowdsim
