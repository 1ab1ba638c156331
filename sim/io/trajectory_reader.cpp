#include "sim/io/trajectory_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sqlite3.h>

#include "crowdsim/error.h"
#include "sim/io/files.h"

namespace crowdsim {
namespace {

namespace fs = std::filesystem;

/// Calls visit(statement) for each row. `sql` holds nothing of the user's.
template <class Visit>
void query(sqlite3* connection, const fs::path& file, const std::string& sql, const Visit& visit) {
  sqlite3_stmt* prepared = nullptr;
  int status = sqlite3_prepare_v2(connection, sql.c_str(), -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  while (prepared != nullptr && (status = sqlite3_step(prepared)) == SQLITE_ROW) visit(prepared);
  if (status != SQLITE_DONE)
    throw InputError(file.string(), fmt::format("cannot read it as a trajectory file: {}", sqlite3_errmsg(connection)));
}

std::string text_of(sqlite3_stmt* row, int column) {
  const unsigned char* text = sqlite3_column_text(row, column);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

}  // namespace

TrajectoryReader::TrajectoryReader(const fs::path& file) : file_(file) {
  sqlite3* opened = nullptr;
  // Only a connection that may write can roll back what a killed run left half done.
  const int mode = size_of(file.string() + "-journal") > 0 ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  sqlite3_open_v2(fs::absolute(file).c_str(), &opened, mode, nullptr);
  connection_.reset(opened, sqlite3_close);
  sqlite3_busy_timeout(opened, 1000);
  // A view in place of a table could compute for ever.
  if (opened != nullptr) sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  // SQLite notices missing pages, but fills up one that is cut with zeros.
  query(opened, file, "PRAGMA page_size", [&](sqlite3_stmt* row) {
    if (size_of(file) % sqlite3_column_int(row, 0) != 0)
      throw InputError(file.string(), "it is cut short within a page");
  });
  query(opened, file, "SELECT key, value FROM metadata", [&](sqlite3_stmt* row) {
    if (text_of(row, 0) == "fps") frames_per_second_ = sqlite3_column_double(row, 1);
    if (text_of(row, 0) == "version" && sqlite3_column_int(row, 1) > 2)
      throw InputError(file.string(), fmt::format("this crowdsim reads trajectories of versions 1 and 2, not {}",
                                                  sqlite3_column_int(row, 1)));
  });
  if (!std::isfinite(frames_per_second_) || frames_per_second_ <= 0)
    throw InputError(file.string(), "its metadata need an 'fps' above 0");
  query(opened, file, "SELECT (SELECT min(frame) FROM trajectory_data), (SELECT max(frame) FROM trajectory_data)",
        [&](sqlite3_stmt* row) {
          const double span = sqlite3_column_double(row, 1) - sqlite3_column_double(row, 0);
          if (span / frames_per_second_ > 1e7 || span > 1e12)
            throw InputError(file.string(), "its frames span more than 10,000,000 s");
          first_ = sqlite3_column_int64(row, 0);
          frames_ = static_cast<int64_t>(span) + 1;
        });
  query(opened, file, "SELECT 1 FROM sqlite_master WHERE name = 'floors'",
        [&](sqlite3_stmt* /*row*/) { has_floors_ = true; });
}

Scenario TrajectoryReader::plan() const {
  Scenario scenario;
  scenario.name = file_.string();
  std::vector<std::string> parts;
  for (const char* source : {"SELECT value FROM metadata WHERE key = 'plan'", "SELECT wkt FROM geometry"}) {
    if (parts.empty())
      query(connection_.get(), file_, source, [&](sqlite3_stmt* row) { parts.push_back(text_of(row, 0)); });
  }
  if (parts.empty()) throw InputError(scenario.name, "it holds no geometry");
  const Text all{fmt::format("GEOMETRYCOLLECTION ({})", fmt::join(parts, ", ")), scenario.name};
  if (!has_floors_) {
    scenario.walkable = all;
    return scenario;
  }
  query(connection_.get(), file_, "SELECT name, elevation FROM floors ORDER BY floor", [&](sqlite3_stmt* row) {
    const fs::path own =
        file_.parent_path() / fmt::format("{}-floor-{}.sqlite", file_.stem().string(), scenario.floors.size());
    const Text walkable = is_trajectory_file(own) ? TrajectoryReader(own).plan().walkable : all;
    scenario.floors.push_back({{text_of(row, 0), scenario.name}, walkable, sqlite3_column_double(row, 1)});
  });
  return scenario;
}

std::vector<TrajectoryReader::Row> TrajectoryReader::frame(int64_t number) const {
  std::vector<Row> rows;
  query(connection_.get(), file_,
        fmt::format("SELECT id, pos_x, pos_y, {} FROM trajectory_data WHERE frame = {} ORDER BY id",
                    has_floors_ ? "floor" : "0", first_ + number),
        [&](sqlite3_stmt* row) {
          rows.push_back({sqlite3_column_int64(row, 0),
                          {sqlite3_column_double(row, 1), sqlite3_column_double(row, 2)},
                          static_cast<uint32_t>(sqlite3_column_int(row, 3))});
        });
  return rows;
}

bool is_trajectory_file(const fs::path& file) { return start_of(file, 15) == "SQLite format 3"; }

}  // namespace crowdsim
