#pragma once
#include <optional>

#include "engine/edit/document.h"

namespace crowdsim::engine {

/// Looks after the files behind the open scenario: it notices when they change on disk, saves the scenario, and keeps
/// outputs off its inputs. A `document` is the scenario's current text, or null if it has none.
class ScenarioFiles {
 public:
  /// Notes that a file or a built-in scene has been read. `text` is that of the file, if it is a scenario file.
  void set_source(const std::string& file_or_name, std::optional<std::string> text);
  /// Returns whether the source is a scenario file, and not a built-in scene, a bare plan or a trajectory.
  [[nodiscard]] bool has_scenario_file() const { return text_.has_value(); }
  /// Returns whether the scenario file holds other text than was last read or saved. Throws InputError if it cannot be
  /// read.
  [[nodiscard]] bool changed_outside() const;

  /// These enclose a load. A file that is written between them may not have been read, so it still counts as changed.
  void begin_reading() { reading_began_ = std::filesystem::file_time_type::clock::now(); }
  void end_reading(const Document* document);
  /// Returns whether any file has been modified since the last call, or since it was read.
  bool poll(const Document* document);

  /// Throws InputError if `output` is the source or a file that the scenario names, under any name or link.
  void require_not_input(const std::filesystem::path& output, const Document* document) const;
  /// Writes the document to `file`, whole or not at all, and returns the text written. The file becomes the source. It
  /// keeps its permissions, and may be no input other than the scenario file.
  std::string save(const Document& document, const std::filesystem::path& file);

 private:
  [[nodiscard]] std::vector<std::filesystem::file_time_type> modification_times(const Document* document) const;

  std::filesystem::path source_;  ///< It is empty for a built-in scene.
  std::optional<std::string> text_;
  std::vector<std::filesystem::file_time_type> times_;
  std::filesystem::file_time_type reading_began_;
};

}  // namespace crowdsim::engine
