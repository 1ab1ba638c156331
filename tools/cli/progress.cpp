#include "tools/cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include <algorithm>

namespace crowdsim::cli {

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

Progress::~Progress() {
  if (on_terminal_ && drawn_) std::fputc('\n', stderr);
}

void Progress::update(double fraction, const std::string& text) {
  constexpr size_t kWidth = 24;
  if (fraction < 1 && since_drawn_.ms() < (on_terminal_ ? 100 : 5000)) return;
  since_drawn_.lap();
  drawn_ = true;
  fraction = std::clamp(fraction, 0.0, 1.0);
  const std::string bar = fmt::format("[{:<{}}] {:3.0f}% {}", std::string(static_cast<size_t>(fraction * kWidth), '#'),
                                      kWidth, std::floor(100 * fraction), text);
  std::fputs((on_terminal_ ? "\r" + bar + "\033[K" : bar + "\n").c_str(), stderr);
}

namespace {
volatile std::sig_atomic_t interrupted = 0;
}

void stop_gently_on_signals() {
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int received) {
      interrupted = 1;
      std::signal(received, SIG_DFL);  // A second signal kills the process.
    });
  }
}

bool was_interrupted() { return interrupted != 0; }

}  // namespace crowdsim::cli
