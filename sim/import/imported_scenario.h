#pragma once
#include <array>
#include <filesystem>
#include <set>

#include "sim/geometry/shape.h"

namespace crowdsim {

/// The keys of PlanOptions::layers.
inline constexpr std::array kLayerRoles{"walkable", "obstacles", "walls", "doors", "exits", "crowds", "ignore"};
inline constexpr double kSmallestScale = 1e-6;
inline constexpr double kLargestScale = 1e4;
inline constexpr double kThinnestWall = 0.01;
inline constexpr double kWidestGap = 100;

struct PlanRequest {
  std::filesystem::path file;
  PlanOptions options{};
  std::string place{};  ///< Where a scenario names the file. Empty if the command line does.

  /// As flags or as keys, whichever the user would write.
  [[nodiscard]] std::string spelled(const PlanOptions& some) const;
};

/// The scenario that an imported file comes to.
class ImportedScenario {
 public:
  /// Throws InputError if the floor is empty.
  explicit ImportedScenario(Shape floor, std::vector<std::string> earlier_notes = {});

  [[nodiscard]] const Shape& floor() const { return floor_; }
  [[nodiscard]] std::string walkable() const;
  /// Those that concern the floor alone, and what is left out with the rest.
  [[nodiscard]] std::vector<std::string> floor_notes() const;
  [[nodiscard]] bool has(const std::string& kind) const { return kinds_.contains(kind); }
  /// The text of a scenario file, with the notes as comments.
  [[nodiscard]] std::string toml() const;

  /// A [[kind]] table with a name like `name` that no other has, which it returns. `keys` are lines of TOML.
  std::string add(const std::string& kind, const std::string& name, const std::string& keys);
  /// The same, with an `area`. If that misses the floor, it is left out with a note, and the name is empty.
  std::string add_area(const std::string& kind, const std::string& name, const Shape& area,
                       const std::string& keys = "");

  /// What was repaired, ignored or guessed.
  std::vector<std::string> notes;

 private:
  Shape floor_;
  size_t floor_notes_;
  std::string tables_;
  std::set<std::string> kinds_;
  std::map<std::string, size_t> names_;  ///< How often each was asked for.
};

/// The transitions that lead to state `next` once someone has reached the place `target`.
std::string passing(const std::string& target, const std::string& next);

inline constexpr double kLeastWidth = 0.55;
/// Whether it is that wide somewhere.
bool has_room(const Shape& part, double width = kLeastWidth);

/// Without the parts in which nobody could walk, such as the inside of a wall. Says so in `notes`.
Shape without_scraps(const Shape& floor, std::vector<std::string>& notes);

/// Throws InputError past the limit.
void require_few_vertices(size_t vertices);

}  // namespace crowdsim
