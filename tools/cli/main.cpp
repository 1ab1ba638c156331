#include <csignal>
#include <cstdio>
#include <new>

#include "tools/cli/commands.h"

namespace {

int fail(const char* message, crowdsim::cli::Status status) {
  std::fprintf(stderr, "crowdsim: %s\n", message);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  namespace cli = crowdsim::cli;
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then an error, like a full disk.
  try {
    const cli::Status status = cli::dispatch(argc, argv);
    return std::fflush(stdout) == 0 ? status : fail("cannot write to standard output", cli::kMachineFailed);
  } catch (const crowdsim::InputError& error) {
    return fail(error.what(), cli::kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", cli::kMachineFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), cli::kMachineFailed);
  }
}
