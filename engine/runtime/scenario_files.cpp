#include "engine/runtime/scenario_files.h"

#include <algorithm>
#include <utility>

#include "sim/io/files.h"
#include "sim/scenes/load_scenario.h"
#include "sim/scenes/scenes.h"

namespace crowdsim::engine {
namespace {

namespace fs = std::filesystem;

/// Returns the files that the document names, and then `source` if `with_source` is set.
std::vector<fs::path> files_of(const Document* document, const fs::path& source, bool with_source) {
  std::vector<fs::path> files = document == nullptr ? std::vector<fs::path>{} : document->other_files();
  if (with_source) files.push_back(source);
  return files;
}

}  // namespace

void ScenarioFiles::set_source(const std::string& file_or_name, std::optional<std::string> text) {
  source_ = !text && is_built_in(file_or_name) ? "" : file_or_name;
  text_ = std::move(text);
}

bool ScenarioFiles::changed_outside() const { return text_ && read_text(source_) != text_; }

std::vector<fs::file_time_type> ScenarioFiles::modification_times(const Document* document) const {
  const std::vector<fs::path> files = files_of(document, source_, has_scenario_file());
  std::vector<fs::file_time_type> times(files.size());
  std::error_code ignored;
  std::ranges::transform(files, times.begin(),
                         [&](const fs::path& file) { return fs::last_write_time(file, ignored); });
  return times;
}

void ScenarioFiles::end_reading(const Document* document) {
  times_ = modification_times(document);
  const auto now = fs::file_time_type::clock::now();
  std::erase_if(times_, [&](fs::file_time_type time) { return time > reading_began_ && time <= now; });
}

bool ScenarioFiles::poll(const Document* document) {
  const std::vector<fs::file_time_type> before = std::exchange(times_, modification_times(document));
  return times_ != before;
}

void ScenarioFiles::require_not_input(const fs::path& output, const Document* document) const {
  require_no_input(output, files_of(document, source_, true));
}

std::string ScenarioFiles::save(const Document& document, const fs::path& file) {
  require_no_input(file, files_of(&document, source_, !has_scenario_file()));
  std::string text = document.moved_to(file).toml.text();
  require_writable(file);
  write_whole(file, text);
  source_ = file;
  text_ = text;
  begin_reading();
  return text;
}

}  // namespace crowdsim::engine
