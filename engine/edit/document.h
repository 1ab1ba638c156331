#pragma once
#include <filesystem>
#include <functional>

#include "sim/input/toml_text.h"

namespace crowdsim {
struct World;
}

namespace crowdsim::engine {

/// Something of a scenario that has a place in the plan.
struct Item {
  enum class Form { kRings, kSegment, kPoints };
  TableRef ref;
  std::string name;
  std::string floor;  ///< Empty for the first.
  Form form = Form::kRings;
  std::vector<std::vector<Position>> parts;  ///< A ring ends where it began.
};

inline bool is_plan(const TableRef& ref) { return ref.kind == "world" || ref.kind == "floor"; }

/// A scenario file that is being edited. Changes throw InputError.
class Document {
 public:
  /// Paths in the text are relative to `file`, which need not exist.
  Document(const std::string& text, const std::filesystem::path& file) : toml(text, file.string()), file_(file) {}

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// The plans come first.
  [[nodiscard]] std::vector<Item> items() const;
  /// The plans, people and picture that it names.
  [[nodiscard]] std::vector<std::filesystem::path> other_files() const;
  /// The same scenario, for a file elsewhere.
  [[nodiscard]] Document moved_to(const std::filesystem::path& file) const;
  /// For each of its crowds and sources, that of `earlier` which differs at most in its number of people, or kNone.
  [[nodiscard]] std::vector<uint32_t> origins_in(const Document& earlier) const;

  /// With a name of its own, unless it is a wall.
  void add(const std::string& kind, const std::string& floor, Entries entries);
  /// Moves each of its points. A plan in a file of its own is copied into the scenario first.
  void reshape(const TableRef& ref, const std::function<Position(Position)>& move);
  /// `world` is this document's. Crowds with an area, and sources, share what the listed people leave of `total`.
  void scale(const World& world, uint64_t total);
  /// By id, from 0.
  void omit(const World& world, const std::vector<uint32_t>& ids);
  /// Writes down what the command line changed, so that the file alone gives the same run.
  void adopt(const Overrides& overrides, const World& world);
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

/// As TOML values, to a millimetre.
std::string toml_position(Position p);
std::string toml_positions(const std::vector<Position>& points);
std::string toml_rectangle(Position a, Position b);

}  // namespace crowdsim::engine
