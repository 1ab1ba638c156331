// Version 1 stored its values in a fixed order, with records as they lay in memory. This file alone knows that layout,
// and depends on none of today's types, so those are free to change.
#include "sim/output/checkpoint_v1.h"

namespace crowdsim {
namespace {

/// This is a member of a record, with its width in bytes. Padding has no name.
struct Member {
  const char* name;
  size_t width;
};
using Members = std::initializer_list<Member>;

class FirstVersion {
 public:
  FirstVersion(ByteCursor bytes, ColumnReader& columns) : bytes_(bytes), columns_(columns) {}

  void read() {
    run();
    nested("samples.", {{"step", 4}, {"remaining", 8}}, {{"exit_counts", 4}, {"areas", 16}, {"states", 4}});
    values("stall.", {{"events", 8}, {"quiet_intervals", 4}});
    list("stall.least_way_left", 4);
    nested("stall.", {}, {{"visited", 8}});
    const bool started = present();
    columns_.add_copy("run.started", std::string(1, started ? '\1' : '\0'), 1);
    columns_.add_copy("law_version", std::string("\1\0\0\0", 4), 4);
    if (started) {
      people();
      routes();
      behaviour();
      measurements();
    }
    if (!bytes_.at_end()) throw InputError("this checkpoint is damaged");
  }

 private:
  void run() {
    list("run.origin", 1);
    if (present()) list("run.text", 1);
    if (present()) values("run.", {{"seed", 8}});
    if (present()) values("run.", {{"agents", 8}});
    if (present()) list("run.model", 1);
    nested("run.settings.", {}, {{"name", 1}}, {{"value", 8}});
    values("", {{"fingerprint", 8}});
    if (present()) values("run.", {{"until", 8}});
    values("trajectory.", {{"frames_per_second", 8}, {"format", 1}, {"frames", 8}});
    records("trajectory.files.", {{"size", 8}, {"check", 8}});
  }

  void people() {
    values("counters.", {{"step", 4}, {"slots", 4}, {"entered", 4}, {"deferred", 4}, {"first_waiting", 4}});
    records("people.", {{"x", 4}, {"y", 4}, {"velocity", 4}, {"packed", 4}});
    records("people.", {{"id", 4}, {"speed", 2}, {"goal", 2}});
    records("arrivals.", {{"step", 4}, {"exit", 4}});
    list("exit_counts", 4);
    list("spawn_steps", 4);
    records("doors.", {{"credit", 8}, {"refill", 8}, {"shut", 4}, {nullptr, 4}});
  }

  void routes() {
    for (const std::string fields : {"routes.published.", "routes.pending."}) {
      list(fields + "shut", 1);
      records(fields + "density.", {{"people", 4}, {"held", 4}, {"heading_x", 4}, {"heading_y", 4}});
      values(fields, {{"tick", 4}});
    }
    values("routes.", {{"steps_to_publish", 4}, {"steps_since_count", 4}});
    records("followers.", {{"destination", 8},
                           {"from", 8},
                           {"steering", 8},
                           {"next", 4},
                           {"end", 4},
                           {"radius", 1},
                           {"kind", 1},
                           {"status", 1},
                           {nullptr, 1}});
    list("waypoints", 8);
    list("planned_for", 1);
  }

  void behaviour() {
    records("behaviour.", {{"spot", 8},
                           {"since", 4},
                           {"due", 4},
                           {"state", 2},
                           {"speed", 2},
                           {"goal", 2},
                           {"target", 2},
                           {"queue_position", 2},
                           {"visits", 1},
                           {"pending", 1},
                           {"phase", 1},
                           {"held", 1},
                           {"size", 1},
                           {"tick", 1}});
    records("queues.", {{"waited", 8},
                        {"worked", 8},
                        {"busy", 4},
                        {"length", 4},
                        {"longest", 4},
                        {"called", 4},
                        {"served", 4},
                        {nullptr, 4}});
    records("customers.", {{"id", 4}, {"since", 4}, {"ends", 4}});
    list("alarmed_at", 4);
    values("", {{"events", 8}});
    nested("door_changes.", {{"tick", 4}}, {{"shut", 1}});
  }

  void measurements() {
    list("crossings", 4);
    records("areas.", {{"people", 8}, {"speed", 8}});
    list("map.now", 4);
    records("map.", {{"total", 8}, {"peak", 4}, {"crowded", 4}});
  }

  /// An optional value has a byte before it, which says whether it is there.
  bool present() { return bytes_.next<uint8_t>() != 0; }

  void split(const std::string& prefix, Members members, uint64_t count) {
    size_t stride = 0;
    for (const Member& member : members) stride += member.width;
    const char* at = bytes_.take(count, stride).data();
    for (const auto& [name, width] : members) {
      if (name != nullptr) columns_.add(prefix + name, {at, width, stride, count});
      if (count > 0) at += width;
    }
  }
  void values(const std::string& prefix, Members members) { split(prefix, members, 1); }
  void records(const std::string& prefix, Members members) { split(prefix, members, bytes_.next<uint64_t>()); }
  void list(const std::string& name, size_t width) { records(name, {{"", width}}); }

  /// Reads records that have some values, then some lists, and then more values.
  void nested(const std::string& prefix, Members before, Members lists, Members after = {}) {
    std::map<std::string, std::string> gathered;
    for (auto left = bytes_.next<uint64_t>(); left > 0; --left) {
      for (const auto& [name, width] : before) gathered[name] += bytes_.take(width);
      for (const auto& [name, width] : lists) {
        const auto length = bytes_.next<uint64_t>();
        gathered[std::string(name) + ".lengths"] += bytes_in(std::span(&length, 1));
        gathered[name] += bytes_.take(length, width);
      }
      for (const auto& [name, width] : after) gathered[name] += bytes_.take(width);
    }
    const auto add = [&](const std::string& name, size_t width) {
      columns_.add_copy(prefix + name, gathered[name], width);
    };
    for (const Members members : {before, lists, after}) {
      for (const auto& [name, width] : members) add(name, width);
    }
    for (const Member& member : lists) add(std::string(member.name) + ".lengths", sizeof(uint64_t));
  }

  ByteCursor bytes_;
  ColumnReader& columns_;
};

}  // namespace

void migrate_checkpoint_v1(ByteCursor bytes, ColumnReader& columns) { FirstVersion(bytes, columns).read(); }

}  // namespace crowdsim
