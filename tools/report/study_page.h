#pragma once
#include "tools/report/run_page.h"

namespace crowdsim::report {

/// Returns the page for a folder of `sweep` or `optimise`. Throws InputError, and Json::exception if `head` is damaged.
std::string study_page(Rerun rerun, const study::Json& head);

}  // namespace crowdsim::report
