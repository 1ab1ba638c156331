#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linux/magic.h>
#include <sqlite3.h>
#include <sys/vfs.h>

#include "crowdsim/error.h"
#include "sim/core/random.h"
#include "sim/io/files.h"
#include "sim/output/trajectory_file.h"

namespace crowdsim {
namespace {

namespace fs = std::filesystem;

/// One statement inserts this many rows, which is several times faster than one each.
constexpr size_t kRowsAtOnce = 64;

/// Returns whether the file lies on a kind of file system that no two hosts share.
bool is_on_local_disk(const fs::path& file) {
  constexpr uint32_t kZfs = 0x2FC12FC1;
  constexpr std::array<uint32_t, 7> kLocal{
      EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC, kZfs};
  struct statfs found{};
  return statfs(file.c_str(), &found) == 0 && std::ranges::count(kLocal, static_cast<uint32_t>(found.f_type)) > 0;
}

class SqliteFile final : public TrajectoryFile {
 public:
  explicit SqliteFile(const TrajectoryTarget& target)
      : target_(target), next_frame_(static_cast<int64_t>(target.next_frame)) {
    if (!target.mark) create();
    if (size_of(target.file) == 0) target.refuse_as_foreign();
    open(target.file, 0);
    choose_journal(target.file);
    execute("BEGIN");
    geometry_hash_ = number("SELECT hash FROM geometry");
    if (target.mark) cut_back(*target.mark);
    execute("COMMIT");
    one_row_ = insert_rows(1);
    many_rows_ = insert_rows(kRowsAtOnce);
    frame_row_ = prepare("INSERT INTO frame_data VALUES (?, ?)");
  }
  SqliteFile(const SqliteFile&) = delete;
  SqliteFile& operator=(const SqliteFile&) = delete;
  /// Leaves one plain file, unless someone is reading it.
  ~SqliteFile() override {
    sqlite3_busy_timeout(connection_.get(), 0);
    sqlite3_exec(connection_.get(), "PRAGMA journal_mode = DELETE", nullptr, nullptr, nullptr);
  }

  void add(uint64_t frame, std::span<const TrajectoryRow> rows) override {
    if (sqlite3_get_autocommit(connection_.get()) != 0) execute("BEGIN");
    while (!rows.empty()) {
      const size_t count = rows.size() >= kRowsAtOnce ? kRowsAtOnce : 1;
      const Statement& insert = count == 1 ? one_row_ : many_rows_;
      int column = 0;
      for (const TrajectoryRow& row : rows.first(count)) {
        bind(insert, column, static_cast<int64_t>(frame), int64_t{row.id}, row.position.x, row.position.y,
             double{row.heading.x}, double{row.heading.y});
        if (target_.shows_floors()) bind(insert, column, int64_t{row.floor});
      }
      run(insert);
      rows = rows.subspan(count);
    }
    run(frame_row_, static_cast<int64_t>(frame), geometry_hash_);
    ++frames_;
    next_frame_ = static_cast<int64_t>(frame) + 1;
  }

  void commit() override {
    if (sqlite3_get_autocommit(connection_.get()) == 0) execute("COMMIT");
  }

  FileMark sync() override {
    // SQLite has synced what it moved from the log to the file.
    if (const fs::path log = target_.file.string() + "-wal"; size_of(log) > 0) OutputFile(log, 0, target_.file).sync();
    return mark();
  }

 private:
  struct Closer {
    void operator()(sqlite3* connection) const { sqlite3_close(connection); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Closer>;

  void open(const fs::path& file, int flags) {
    sqlite3* opened = nullptr;
    // An absolute path is never taken for a "file:" URI.
    const int status = sqlite3_open_v2(fs::absolute(file).c_str(), &opened,
                                       flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(opened);
    check(status);
    sqlite3_busy_timeout(opened, 10'000);
  }

  /// With a write-ahead log, a reader holds up nothing, and needs no right to write after a crash. But the log's index
  /// is in shared memory, so a reader on another host would damage the file. A rollback journal needs only file locks.
  void choose_journal(const fs::path& file) {
    if (is_on_local_disk(file)) return execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    // Only EXTRA makes each commit durable, which a checkpoint counts on.
    execute("PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA");
    // A commit waits for readers. A slow one should hold up the run, and not end it.
    sqlite3_busy_timeout(connection_.get(), 3'600'000);
  }

  /// Creates the file under another name, so that it is never seen without its tables.
  void create() {
    const fs::path draft = draft_of(target_.file);
    try {
      open(draft, SQLITE_OPEN_CREATE);
      execute(R"(BEGIN;
        CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL, pos_x REAL NOT NULL, pos_y REAL NOT NULL,
                                      ori_x REAL NOT NULL, ori_y REAL NOT NULL);
        CREATE INDEX frame_id_idx ON trajectory_data (frame, id);
        CREATE TABLE metadata (key TEXT NOT NULL UNIQUE PRIMARY KEY, value TEXT NOT NULL);
        CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL);
        CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);)");
      describe();
      if (target_.shows_floors()) list_floors(target_.plan);
      execute("COMMIT");
      choose_journal(draft);
    } catch (const MachineError&) {
      connection_.reset();
      fs::remove(draft);
      throw;
    }
    connection_.reset();
    fs::rename(draft, target_.file);
  }

  FileMark mark() {
    return {
        frames_,
        static_cast<uint64_t>(number(fmt::format(
            "SELECT sum(CAST(1e4 * (pos_x + 2 * pos_y) AS INTEGER) % 1000003) FROM trajectory_data WHERE frame = {}",
            next_frame_ - 1)))};
  }

  void cut_back(FileMark expected) {
    frames_ = number(fmt::format("SELECT count(*) FROM frame_data WHERE frame < {}", next_frame_));
    if (mark() != expected) target_.refuse_as_foreign();
    run(prepare("DELETE FROM trajectory_data WHERE frame >= ?"), next_frame_);
    run(prepare("DELETE FROM frame_data WHERE frame >= ?"), next_frame_);
  }

  int64_t number(const std::string& sql) {
    const Statement query = prepare(sql);
    if (const int status = sqlite3_step(query.get()); status != SQLITE_ROW) check(status);
    return sqlite3_column_int64(query.get(), 0);
  }

  void describe() {
    const Plan& plan = target_.plan;
    const std::string wkt = target_.geometry();
    uint64_t hash = 0;
    for (const char c : wkt) hash = combine(hash, static_cast<unsigned char>(c));
    run(prepare("INSERT INTO geometry VALUES (?, ?)"), static_cast<int64_t>(hash), wkt);
    if (const std::string parts = plan.wkt(target_.floor); parts != wkt)
      run(prepare("INSERT INTO metadata VALUES ('plan', ?)"), parts);

    const Position low = plan.low();
    const Position high = plan.high();
    const std::map<std::string, double> metadata{{"version", 2},  {"fps", target_.frames_per_second},
                                                 {"xmin", low.x}, {"xmax", high.x},
                                                 {"ymin", low.y}, {"ymax", high.y}};
    for (const auto& [key, value] : metadata)
      run(prepare("INSERT INTO metadata VALUES (?, ?)"), key, fmt::to_string(value));
    if (const std::optional<uint32_t> floor = target_.floor)
      run(prepare("INSERT INTO metadata VALUES ('floor', ?)"), plan.levels()[*floor].name);
  }

  void list_floors(const Plan& plan) {
    execute(R"(ALTER TABLE trajectory_data ADD COLUMN floor INTEGER NOT NULL DEFAULT 0;
      CREATE TABLE floors (floor INTEGER NOT NULL, name TEXT NOT NULL, elevation REAL NOT NULL);)");
    for (uint32_t i = 0; i < plan.floors(); ++i)
      run(prepare("INSERT INTO floors VALUES (?, ?, ?)"), int64_t{i}, plan.levels()[i].name,
          plan.levels()[i].elevation);
  }

  void check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_DONE) return;
    throw MachineError(fmt::format("cannot write {}: {}", target_.file.string(), sqlite3_errmsg(connection_.get())));
  }
  void execute(const char* sql) { check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr)); }
  Statement prepare(const std::string& sql) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr));
    return Statement(statement);
  }
  Statement insert_rows(size_t rows) {
    return prepare(fmt::format(
        "INSERT INTO trajectory_data VALUES {}",
        fmt::join(std::vector<std::string_view>(rows, target_.shows_floors() ? "(?,?,?,?,?,?,?)" : "(?,?,?,?,?,?)"),
                  ",")));
  }

  static int bind_one(sqlite3_stmt* statement, int column, int64_t value) {
    return sqlite3_bind_int64(statement, column, value);
  }
  static int bind_one(sqlite3_stmt* statement, int column, double value) {
    return sqlite3_bind_double(statement, column, value);
  }
  static int bind_one(sqlite3_stmt* statement, int column, const std::string& value) {
    return sqlite3_bind_text(statement, column, value.c_str(), -1, SQLITE_STATIC);
  }
  template <class... Values>
  void bind(const Statement& statement, [[maybe_unused]] int& column, const Values&... values) {
    (check(bind_one(statement.get(), ++column, values)), ...);
  }
  template <class... Values>
  void run(const Statement& statement, const Values&... values) {
    int column = 0;
    bind(statement, column, values...);
    check(sqlite3_step(statement.get()));
    check(sqlite3_reset(statement.get()));
  }

  TrajectoryTarget target_;
  int64_t next_frame_;
  std::unique_ptr<sqlite3, Closer> connection_;
  Statement one_row_;
  Statement many_rows_;
  Statement frame_row_;
  int64_t geometry_hash_ = 0;
  uint64_t frames_ = 0;  ///< The file holds so many frames.
};

}  // namespace

std::unique_ptr<TrajectoryFile> open_sqlite_trajectory(const TrajectoryTarget& target) {
  return std::make_unique<SqliteFile>(target);
}

}  // namespace crowdsim
