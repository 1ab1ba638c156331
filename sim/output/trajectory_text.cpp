#include <fmt/compile.h>

#include "sim/io/files.h"
#include "sim/output/trajectory_file.h"

namespace crowdsim {
namespace {

/// Appends the number to a tenth of a millimetre. Whole numbers print several times faster than decimals.
void append_metres(std::string& text, double metres) {
  const int64_t tenths = std::llround(std::abs(metres) * 1e4);
  std::array<char, 32> word{};
  text.append(word.data(), fmt::format_to(word.data(), FMT_COMPILE("{}{}.{:04}"), metres < 0 && tenths > 0 ? " -" : " ",
                                          tenths / 10'000, tenths % 10'000));
}

class TextFile final : public TrajectoryFile {
 public:
  explicit TextFile(const TrajectoryTarget& target) : target_(target), file_(prepared(target), 0, target.file) {
    if (target.mark) file_.truncate(target.mark->size);
  }

  void add(uint64_t frame, std::span<const TrajectoryRow> rows) override {
    const std::string number = fmt::format(" {}", frame);
    for (const TrajectoryRow& row : rows) {
      const fmt::format_int id(row.id);
      text_.append(id.data(), id.size()) += number;
      append_metres(text_, row.position.x);
      append_metres(text_, row.position.y);
      if (target_.shows_floors()) append_metres(text_, target_.plan.levels()[row.floor].elevation);
      text_ += '\n';
    }
  }

  void commit() override {
    file_.append(text_);
    text_.clear();
  }

  FileMark sync() override {
    file_.sync();
    return target_.mark_at(file_.size());
  }

 private:
  static std::filesystem::path prepared(const TrajectoryTarget& target) {
    if (!target.mark) {
      // PedPy looks for units in any free text here.
      write_whole(target.file, fmt::format("# crowdsim trajectory, version 1\n# framerate: {}\n# id frame x/m y/m{}\n",
                                           target.frames_per_second, target.shows_floors() ? " z/m" : ""));
    } else if (target.mark != target.mark_at(target.mark->size)) {
      target.refuse_as_foreign();
    }
    return target.file;
  }

  TrajectoryTarget target_;
  OutputFile file_;
  std::string text_;
};

}  // namespace

std::unique_ptr<TrajectoryFile> open_text_trajectory(const TrajectoryTarget& target) {
  return std::make_unique<TextFile>(target);
}

}  // namespace crowdsim
