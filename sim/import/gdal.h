// GDAL brings a hundred libraries with it, so it is loaded only when a file needs it.
#pragma once
#include <cpl_conv.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <gdal.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <string>

namespace crowdsim {

/// Looks up a function of GDAL. It throws MachineError if GDAL is not installed.
void* gdal_symbol(const char* name);

/// This stands for GDAL's function of that name.
#define CROWDSIM_GDAL(name)                                                           \
  ([] {                                                                               \
    static auto* const found = reinterpret_cast<decltype(name)*>(gdal_symbol(#name)); \
    return found;                                                                     \
  }())

/// While it lives, GDAL's messages on this thread are kept for first_error() instead of being printed.
class GdalScope {
 public:
  GdalScope();
  GdalScope(const GdalScope&) = delete;
  GdalScope& operator=(const GdalScope&) = delete;
  ~GdalScope();

  [[nodiscard]] bool failed() const { return !error_.empty(); }
  [[nodiscard]] const std::string& first_error() const { return error_; }

 private:
  void (*pop_handler_)();
  std::string error_;
};

}  // namespace crowdsim
