// The HDF5 library leaves a file that does not open if its process is killed. So this writes the few structures that
// one table needs itself, after "HDF5 File Format Specification Version 3.0": rows are appended, and one small write
// then moves the table's end.

#include <algorithm>
#include <cstring>

#include "sim/io/checksum.h"
#include "sim/io/files.h"
#include "sim/output/trajectory_file.h"

namespace crowdsim {
namespace {

using Bytes = std::string;

constexpr uint64_t kNowhere = UINT64_MAX;
constexpr uint64_t kSuperblockSize = 96;

template <class... Numbers>
Bytes packed(Numbers... numbers) {
  return (Bytes(bytes_in(std::span(&numbers, 1))) + ...);
}
Bytes octets(std::initializer_list<uint8_t> values) { return {values.begin(), values.end()}; }
Bytes padded(Bytes bytes) { return bytes.append(-bytes.size() % 8, '\0'); }
uint16_t short_size(const Bytes& bytes) { return static_cast<uint16_t>(bytes.size()); }

Bytes unsigned_type(uint32_t size) {
  return octets({0x10, 0, 0, 0}) + packed(size, uint16_t{0}, static_cast<uint16_t>(8 * size));
}

Bytes float_type(uint32_t size) {
  const auto last = static_cast<uint8_t>(8 * size - 1);
  const uint8_t mantissa = size == 4 ? 23 : 52;
  const auto exponent = static_cast<uint8_t>(last - mantissa);
  return octets({0x11, 0x20, last, 0}) + packed(size, uint16_t{0}, static_cast<uint16_t>(8 * size)) +
         octets({mantissa, exponent, 0, mantissa}) + packed((uint32_t{1} << (exponent - 1)) - 1);
}

/// This is the type of a UTF-8 text of any length, which lies in a heap.
Bytes text_type() { return octets({0x19, 1, 1, 0}) + packed(uint32_t{16}) + unsigned_type(1); }

Bytes space_of(std::optional<uint64_t> rows) {
  return padded(octets({1, static_cast<uint8_t>(rows ? 1 : 0)})) + (rows ? packed(*rows) : "");
}

enum Message : uint16_t {
  kSpace = 1,
  kLinkInfo = 2,
  kType = 3,
  kFill = 5,
  kLink = 6,
  kLayout = 8,
  kGroupInfo = 10,
  kAttribute = 12
};

Bytes message(Message kind, const Bytes& data) {
  return packed(kind, short_size(padded(data)), uint32_t{0}) + padded(data);
}

Bytes attribute(const Bytes& name, const Bytes& type, const Bytes& value) {
  const Bytes space = space_of({});
  return message(kAttribute, octets({1, 0}) + packed(short_size(name + '\0'), short_size(type), short_size(space)) +
                                 padded(name + '\0') + padded(type) + space + value);
}

Bytes object_of(const std::vector<Bytes>& messages) {
  Bytes all;
  for (const Bytes& one : messages) all += one;
  return padded(octets({1, 0}) +
                packed(static_cast<uint16_t>(messages.size()), uint32_t{1}, static_cast<uint32_t>(all.size()))) +
         all;
}

Bytes heap_of(const std::vector<Bytes>& texts) {
  constexpr uint64_t kLeastSize = 4096;
  constexpr uint64_t kHeader = 16;
  Bytes objects;
  uint16_t index = 0;
  for (const Bytes& text : texts)
    objects += packed(++index, uint16_t{0}, uint32_t{0}, uint64_t{text.size()}) + padded(text);
  const uint64_t size = std::max(kLeastSize, objects.size() + 2 * kHeader);
  objects += packed(uint64_t{0}, size - kHeader - objects.size());  // The rest of the heap is free space.
  Bytes heap = "GCOL" + octets({1, 0, 0, 0}) + packed(size) + objects;
  heap.resize(size);
  return heap;
}

class Hdf5File final : public TrajectoryFile {
 public:
  explicit Hdf5File(const TrajectoryTarget& target)
      : target_(target), wide_(needs_doubles(target.plan)), file_(prepared(), 0, target.file) {
    if (!target.mark) return;
    // The table shrinks before the file does.
    file_.overwrite(0, head(target.mark->size - first_row_));
    file_.truncate(target.mark->size);
  }

  void add(uint64_t frame, std::span<const TrajectoryRow> rows) override {
    size_t at = rows_.size();
    rows_.resize(at + rows.size() * row_size());
    const auto put = [&](auto... values) {
      ((std::memcpy(&rows_[at], &values, sizeof values), at += sizeof values), ...);
    };
    for (const TrajectoryRow& row : rows) {
      put(static_cast<uint32_t>(frame), row.id);
      const auto [x, y] = row.position;
      wide_ ? put(x, y) : put(static_cast<float>(x), static_cast<float>(y));
      put(static_cast<float>(target_.plan.levels()[row.floor].elevation), row.heading.x, row.heading.y);
    }
  }

  void commit() override {
    file_.append(rows_);
    rows_.clear();
    file_.overwrite(0, head(file_.size() - first_row_));
  }

  FileMark sync() override {
    file_.sync();
    return target_.mark_at(file_.size());
  }

 private:
  /// A float resolves a quarter of a millimetre up to 4096 m.
  static bool needs_doubles(const Plan& plan) {
    return std::max({-plan.low().x, -plan.low().y, plan.high().x, plan.high().y}) >= 4096;
  }

  [[nodiscard]] uint32_t row_size() const { return wide_ ? 36 : 28; }

  [[nodiscard]] Bytes row_type() const {
    Bytes members;
    uint32_t offset = 0;
    for (const Bytes name : {"frame", "id", "x", "y", "z", "ox", "oy"}) {
      const uint32_t size = wide_ && (name == "x" || name == "y") ? 8 : 4;
      members += padded(name + '\0') + packed(offset) + Bytes(28, '\0') +
                 (offset < 8 ? unsigned_type(size) : float_type(size));
      offset += size;
    }
    return octets({0x16, 7, 0, 0}) + packed(offset) + members;
  }

  [[nodiscard]] Bytes fps() const { return attribute("fps", float_type(8), packed(target_.frames_per_second)); }

  /// Returns all that changes: the superblock and the table's header. They fit a page, so they are written whole or not
  /// at all.
  [[nodiscard]] Bytes head(uint64_t table_bytes) const {
    const Bytes table =
        object_of({message(kSpace, space_of(table_bytes / row_size())), message(kType, row_type()),
                   message(kFill, octets({2, 2, 2, 0})), fps(),
                   message(kLayout, octets({3, 1}) + packed(table_bytes > 0 ? first_row_ : kNowhere, table_bytes))});
    return "\x89HDF\r\n\x1A\n" + octets({0, 0, 0, 0, 0, 8, 8, 0}) + packed(uint16_t{4}, uint16_t{16}, uint32_t{0}) +
           packed(uint64_t{0}, kNowhere, first_row_ + table_bytes, kNowhere) +
           packed(uint64_t{0}, kSuperblockSize + table.size()) + Bytes(24, '\0') + table;
  }

  /// Returns the root group, and the heap of its texts.
  [[nodiscard]] Bytes root() const {
    const std::vector<Bytes> texts{target_.geometry(), "crowdsim"};
    const Bytes name = "trajectory";
    const auto group = [&](uint64_t heap) {
      const auto text = [&](const char* key, uint32_t index) {
        return attribute(key, text_type(), packed(static_cast<uint32_t>(texts[index].size()), heap, index + 1));
      };
      return object_of(
          {message(kLinkInfo, octets({0, 0}) + packed(kNowhere, kNowhere)), message(kGroupInfo, octets({0, 0})),
           message(kLink, octets({1, 0, static_cast<uint8_t>(name.size())}) + name + packed(kSuperblockSize)),
           attribute("schema_version", unsigned_type(4), packed(uint32_t{1})), fps(), text("wkt_geometry", 0),
           text("producer", 1)});
    };
    return group(head(0).size() + group(0).size()) + heap_of(texts);
  }

  std::filesystem::path prepared() {
    const Bytes fixed = root();
    first_row_ = head(0).size() + fixed.size();
    if (!target_.mark) {
      write_whole(target_.file, head(0) + fixed);
    } else if (target_.mark != target_.mark_at(target_.mark->size) || target_.mark->size < first_row_ ||
               !start_of(target_.file, first_row_).ends_with(fixed)) {
      target_.refuse_as_foreign();
    }
    return target_.file;
  }

  TrajectoryTarget target_;
  bool wide_;
  uint64_t first_row_ = 0;
  OutputFile file_;
  Bytes rows_;
};

}  // namespace

std::unique_ptr<TrajectoryFile> open_hdf5_trajectory(const TrajectoryTarget& target) {
  return std::make_unique<Hdf5File>(target);
}

}  // namespace crowdsim
