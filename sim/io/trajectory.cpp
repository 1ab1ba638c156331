#include "sim/io/trajectory.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "sim/world/world.h"

namespace crowdsim {
namespace {

/// The simulation waits once this many rows are queued.
constexpr size_t kMostQueuedRows = 1'000'000;
/// One statement inserts this many rows, which is several times faster than one each.
constexpr size_t kRowsAtOnce = 64;

struct Frame {
  std::vector<Person> people;
  double seconds_ago;
};

class Database {
 public:
  /// With a `floor`, it holds only those who are on it.
  Database(const std::filesystem::path& file, const Plan& plan, double frames_per_second, std::optional<uint32_t> floor)
      : name_(file.string()), floor_(floor), with_floors_(!floor && plan.floors() > 1) {
    sqlite3* opened = nullptr;
    // An absolute path is never taken for a "file:" URI.
    const int status = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened,
                                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(opened);
    check(status);
    execute(R"(BEGIN;
      CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL, pos_x REAL NOT NULL, pos_y REAL NOT NULL,
                                    ori_x REAL NOT NULL, ori_y REAL NOT NULL);
      CREATE INDEX frame_id_idx ON trajectory_data (frame, id);
      CREATE TABLE metadata (key TEXT NOT NULL UNIQUE PRIMARY KEY, value TEXT NOT NULL);
      CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL);
      CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);)");
    describe(plan, frames_per_second);
    if (with_floors_) list_floors(plan);
    execute("COMMIT");
    one_row_ = insert_rows(1);
    many_rows_ = insert_rows(kRowsAtOnce);
    frame_row_ = prepare("INSERT INTO frame_data VALUES (?, ?)");
  }

  void write(const std::vector<Frame>& frames) {
    execute("BEGIN");
    for (const Frame& frame : frames) {
      std::vector<const Person*> people;
      for (const Person& person : frame.people) {
        if (floor_.value_or(person.floor) == person.floor) people.push_back(&person);
      }
      for (size_t next = 0; next < people.size();) {
        const size_t rows = people.size() - next >= kRowsAtOnce ? kRowsAtOnce : 1;
        const Statement& insert = rows == 1 ? one_row_ : many_rows_;
        int column = 0;
        for (const size_t end = next + rows; next < end; ++next) {
          const Person& p = *people[next];
          bind(insert, column, frame_, int64_t{p.id}, p.position.x - p.velocity.x * frame.seconds_ago,
               p.position.y - p.velocity.y * frame.seconds_ago, p.heading.x, p.heading.y);
          if (with_floors_) bind(insert, column, int64_t{p.floor});
        }
        run(insert);
      }
      run(frame_row_, frame_++, geometry_hash_);
    }
    execute("COMMIT");
  }

 private:
  struct Closer {
    void operator()(sqlite3* connection) const { sqlite3_close(connection); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Closer>;

  void describe(const Plan& plan, double frames_per_second) {
    const std::string wkt = plan.wkt(floor_);
    uint64_t hash = 0;
    for (const char c : wkt) hash = combine(hash, static_cast<unsigned char>(c));
    geometry_hash_ = static_cast<int64_t>(hash);
    run(prepare("INSERT INTO geometry VALUES (?, ?)"), geometry_hash_, wkt);

    const Position low = plan.low();
    const Position high = plan.high();
    const std::map<std::string, double> metadata{{"version", 2},  {"fps", frames_per_second},
                                                 {"xmin", low.x}, {"xmax", high.x},
                                                 {"ymin", low.y}, {"ymax", high.y}};
    for (const auto& [key, value] : metadata)
      run(prepare("INSERT INTO metadata VALUES (?, ?)"), key, fmt::to_string(value));
    if (const std::optional<uint32_t> floor = floor_)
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
    throw MachineError(fmt::format("cannot write {}: {}", name_, sqlite3_errmsg(connection_.get())));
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
        fmt::join(std::vector<std::string_view>(rows, with_floors_ ? "(?,?,?,?,?,?,?)" : "(?,?,?,?,?,?)"), ",")));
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

  std::string name_;
  std::optional<uint32_t> floor_;
  bool with_floors_;
  std::unique_ptr<sqlite3, Closer> connection_;
  Statement one_row_;
  Statement many_rows_;
  Statement frame_row_;
  int64_t geometry_hash_ = 0;
  int64_t frame_ = 0;
};

std::vector<Database> databases_for(const std::filesystem::path& file, const Plan& plan, double frames_per_second) {
  std::vector<Database> all;
  all.emplace_back(file, plan, frames_per_second, std::nullopt);
  for (uint32_t floor = 0; plan.floors() > 1 && floor < plan.floors(); ++floor)
    all.emplace_back(file.parent_path() / fmt::format("{}-floor-{}.sqlite", file.stem().string(), floor), plan,
                     frames_per_second, floor);
  return all;
}

}  // namespace

class TrajectoryWriter::Worker {
 public:
  Worker(const std::filesystem::path& file, const World& world, double frames_per_second)
      : databases_(databases_for(file, world.plan, frames_per_second)), thread_([this] { write_until_closed(); }) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { close(); }

  void push(Frame frame) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return queued_rows_ < kMostQueuedRows || failure_; });
    rethrow();
    queued_rows_ += frame.people.size() + 1;
    queue_.push_back(std::move(frame));
    changed_.notify_all();
  }

  void close() {
    if (!thread_.joinable()) return;
    {
      const std::scoped_lock lock(mutex_);
      closed_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void write_until_closed() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [&] { return !queue_.empty() || closed_; });
      if (queue_.empty()) return;
      const std::vector<Frame> frames = std::exchange(queue_, {});
      queued_rows_ = 0;
      changed_.notify_all();
      lock.unlock();
      try {
        for (Database& database : databases_) database.write(frames);
        lock.lock();
      } catch (...) {
        lock.lock();
        failure_ = std::current_exception();
        changed_.notify_all();
        return;
      }
    }
  }

  std::vector<Database> databases_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Frame> queue_;
  size_t queued_rows_ = 0;
  bool closed_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

TrajectoryWriter::TrajectoryWriter(const std::filesystem::path& file, const World& world, double frames_per_second)
    : worker_(std::make_unique<Worker>(file, world, frames_per_second)) {}

TrajectoryWriter::~TrajectoryWriter() = default;

void TrajectoryWriter::add_frame(std::vector<Person> people, double seconds_ago) {
  worker_->push({std::move(people), seconds_ago});
}

void TrajectoryWriter::finish() {
  worker_->close();
  worker_->rethrow();
}

}  // namespace crowdsim
