// Plans in other programs' formats. docs/import.md says how each is understood.
#pragma once
#include <filesystem>

#include "sim/import/imported_scenario.h"

namespace crowdsim {

enum class PlanFormat { kWkt, kGridMap, kDxf, kGeoJson, kVadere, kPicture };

/// By its name, or else by how it begins. Nothing for any other file. Throws InputError for a format that is known
/// and cannot be read.
std::optional<PlanFormat> plan_format_of(const std::filesystem::path& file);

/// Whether the file is converted, and so takes PlanOptions.
inline bool is_converted(PlanFormat format) { return format > PlanFormat::kGridMap; }

/// Of a plan that is not converted. Throws InputError.
std::string read_wkt(const PlanRequest& request, PlanFormat format);

/// Throws InputError, or MachineError if GDAL is needed and missing.
ImportedScenario import_plan(const PlanRequest& request, PlanFormat format);

}  // namespace crowdsim
