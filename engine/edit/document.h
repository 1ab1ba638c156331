#pragma once
#include <filesystem>
#include <functional>

#include "sim/input/toml_text.h"

namespace crowdsim {
struct World;
}

namespace crowdsim::engine {

/// An item is a table of a scenario that has a shape or a position in the plan.
struct Item {
  enum class Form { kRings, kSegment, kPoints };
  TableRef ref;
  std::string name;
  std::string floor;  ///< It is empty for the first floor.
  Form form = Form::kRings;
  std::vector<std::vector<Position>> parts;  ///< A ring ends at the point where it began.
};

inline bool is_plan(const TableRef& ref) { return ref.kind == "world" || ref.kind == "floor"; }

/// Holds the text of a scenario that is being edited. A change that is not valid throws InputError.
class Document {
 public:
  /// Paths in the text are relative to `file`, which need not exist.
  Document(const std::string& text, const std::filesystem::path& file) : toml(text, file.string()), file_(file) {}

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// Returns all items, the floor plans first.
  [[nodiscard]] std::vector<Item> items() const;
  /// Returns the files that the scenario names: plans, lists of people and the ground image.
  [[nodiscard]] std::vector<std::filesystem::path> other_files() const;
  /// Returns the same scenario for another file, with its relative paths rewritten to suit.
  [[nodiscard]] Document moved_to(const std::filesystem::path& file) const;
  /// Matches each crowd and source to the one in `earlier` that differs from it at most in its name, goal, speed and
  /// the people it holds. Returns the index of each match, or kNone.
  [[nodiscard]] std::vector<uint32_t> origins_in(const Document& earlier) const;

  /// Appends a table of this kind. All but walls get a name that is not yet in use.
  void add(const std::string& kind, const std::string& floor, Entries entries);
  /// Applies `move` to each point of an item. A plan in a file of its own is copied into the scenario first.
  void reshape(const TableRef& ref, const std::function<Position(Position)>& move);
  /// Sets the number of people to `total`. Listed people stay, and the rest is divided among the sources and the crowds
  /// with an area. `world` must be this document's.
  void scale(const World& world, uint64_t total);
  /// Adds people to the `omit` lists of their crowds. Ids count from 0.
  void omit(const World& world, const std::vector<uint32_t>& ids);
  /// Writes into the text what the command line changed, so that the file alone gives the same run.
  void apply_overrides(const Overrides& overrides, const World& world);
  void set_ground(const std::filesystem::path& image, const std::string& floor);

  TomlText toml;

 private:
  [[nodiscard]] std::string text_at(const TableRef& ref, const std::string& key) const;
  [[nodiscard]] std::string wkt_of(const TableRef& ref) const;
  [[nodiscard]] TableRef crowd_at(size_t index) const;
  void write_setting(const std::string& name, double value);
  void set_count(size_t crowd, uint64_t count);

  std::filesystem::path file_;
};

/// These format TOML values, rounded to a millimetre.
std::string toml_position(Position p);
std::string toml_positions(const std::vector<Position>& points);
std::string toml_rectangle(Position a, Position b);

}  // namespace crowdsim::engine
