#include "render/video.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <span>
#include <utility>

#include "crowdsim/error.h"
#include "render/screenshot.h"
#include "sim/io/files.h"

namespace crowdsim::render {
namespace {

std::vector<std::string> command_for(const std::string& kind, const std::filesystem::path& draft, glm::ivec2 size,
                                     double rate) {
  std::vector<std::string> words{"ffmpeg",
                                 "-y",
                                 "-xerror",
                                 "-loglevel",
                                 "error",
                                 "-f",
                                 "rawvideo",
                                 "-pixel_format",
                                 "rgb24",
                                 "-video_size",
                                 fmt::format("{}x{}", size.x, size.y),
                                 "-framerate",
                                 fmt::to_string(rate),
                                 "-i",
                                 "-",
                                 "-vf"};
  if (kind == ".gif") {
    words.insert(words.end(), {"vflip,split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=none", "-f", "gif"});
  } else {
    // Players need an even width and height, and guess the colours from the size unless they are tagged. The
    // framebuffer holds sRGB, whose primaries are those of BT.709.
    words.emplace_back(
        "vflip,crop=trunc(iw/2)*2:trunc(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+bicubic,"
        "format=yuv420p,setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1");
    words.insert(words.end(), {"-crf", "20", "-preset", "veryfast", "-movflags", "+faststart", "-f", "mp4"});
  }
  // The prefix keeps a name from being taken for an option or a URL.
  words.push_back("file:" + draft.string());
  return words;
}

}  // namespace

Video::Video(std::filesystem::path file, glm::ivec2 size, double frames_per_second)
    : file_(std::move(file)), size_(size) {
  const std::string kind = extension_of(file_);
  if (kind != ".mp4" && kind != ".gif") throw InputError(file_.string(), "a video's name must end in .mp4 or .gif");
  require_writable(file_);
  // The draft lies beside the file that a symbolic link leads to, and replaces that file and not the link.
  target_ = std::filesystem::weakly_canonical(file_);
  if (std::filesystem::exists(target_) && !std::filesystem::is_regular_file(target_))
    throw InputError(file_.string(), "a video must go to a regular file, and not to a pipe or a device");
  draft_ = draft_of(target_);
  std::vector<std::string> words = command_for(kind, draft_, size, frames_per_second);
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  // A socket carries frames one way and error messages the other, and raises no signal if ffmpeg dies.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw MachineError("cannot start ffmpeg: too many files are open");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  const int error = posix_spawnp(&encoder_, "ffmpeg", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  socket_ = ends[0];
  if (error == 0) return;
  ::close(socket_);
  throw MachineError("videos need the program ffmpeg, which cannot be started: " +
                     std::generic_category().message(error));
}

Video::~Video() {
  close();
  std::error_code ignored;
  std::filesystem::remove(draft_, ignored);
}

bool Video::close() {
  if (socket_ < 0) return false;
  shutdown(socket_, SHUT_WR);
  std::array<char, 512> block{};
  for (ssize_t count = 0; (count = read(socket_, block.data(), block.size())) > 0;) errors_.append(block.data(), count);
  ::close(std::exchange(socket_, -1));
  int status = 0;
  return waitpid(encoder_, &status, 0) == encoder_ && status == 0;
}

void Video::fail() {
  close();
  throw MachineError(fmt::format("ffmpeg cannot write {}: {}", file_.string(), errors_.substr(0, errors_.find('\n'))));
}

void Video::add_frame(int copies) {
  const std::vector<glm::u8vec3> pixels = read_pixels(size_);
  for (int copy = 0; copy < copies; ++copy) {
    for (auto rest = std::as_bytes(std::span(pixels)); !rest.empty();) {
      const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) fail();
      rest = rest.subspan(std::max<ssize_t>(sent, 0));
    }
  }
}

void Video::finish() {
  flush();
  rename_to(target_);
}

void Video::flush() {
  if (!close() || !errors_.empty()) fail();
  // Some file systems report a full disk only now.
  OutputFile(draft_, O_APPEND, file_).sync();
}

void Video::rename_to(const std::filesystem::path& file) const {
  std::error_code error;
  std::filesystem::rename(draft_, file, error);
  if (error) throw MachineError(fmt::format("cannot write {}: {}", file.string(), error.message()));
}

}  // namespace crowdsim::render
