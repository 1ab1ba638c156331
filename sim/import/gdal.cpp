#include "sim/import/gdal.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "crowdsim/error.h"

namespace crowdsim {
namespace {

/// Only the version whose headers were compiled in is loaded, since the calls of another may differ.
void* load() {
  if (void* library = dlopen(CROWDSIM_GDAL_LIBRARY, RTLD_LAZY | RTLD_LOCAL)) return library;
  throw MachineError("this file needs GDAL, and " CROWDSIM_GDAL_LIBRARY
                     " cannot be loaded; install the package gdal-bin, or allow more memory");
}

}  // namespace

void* gdal_symbol(const char* name) {
  static void* const library = load();
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) throw MachineError(fmt::format("the installed GDAL has no {}", name));
  return symbol;
}

GdalScope::GdalScope() : pop_handler_(CROWDSIM_GDAL(CPLPopErrorHandler)) {
  const CPLErrorHandler keep = [](CPLErr level, CPLErrorNum /*number*/, const char* message) {
    std::string& error = *static_cast<std::string*>(CROWDSIM_GDAL(CPLGetErrorHandlerUserData)());
    if (level >= CE_Failure && error.empty()) error = message;
  };
  CROWDSIM_GDAL(CPLPushErrorHandlerEx)(keep, &error_);
}

GdalScope::~GdalScope() { pop_handler_(); }

}  // namespace crowdsim
