#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>
#include <string_view>

#include "tests/support.h"

namespace {

bool nothing_matched = false;
bool has_drawn = false;

/// This listener notes what the filters selected. doctest itself reports success when they select nothing.
struct Selection : doctest::IReporter {
  explicit Selection(const doctest::ContextOptions& /*options*/) {}

  void test_case_start(const doctest::TestCaseData& test) override {
    has_drawn = has_drawn || test.m_test_suite == std::string_view("render");
  }
  void test_run_end(const doctest::TestRunStats& run) override {
    nothing_matched = run.numTestCasesPassingFilters == 0;
  }

  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}
};

}  // namespace

REGISTER_LISTENER("selection", 0, Selection);

/// LeakSanitizer calls this at exit. Mesa keeps some memory when it is unloaded, so a run that drew is not checked.
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() {  // NOLINT(bugprone-reserved-identifier)
  return has_drawn ? 1 : 0;
}

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  const int status = doctest::Context(argc, argv).run();
  if (nothing_matched) {
    std::puts("FAILED: the filters select no test");
    return 1;
  }
  for (const std::string& reason : crowdsim::test::skips()) std::printf("SKIPPED in part: %s\n", reason.c_str());
  return status == 0 && !crowdsim::test::skips().empty() ? kSkipped : status;
}
