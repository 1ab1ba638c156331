#include "sim/io/own_tables.h"

#include <map>

#include "sim/io/files.h"

namespace crowdsim {

bool is_foreign_table(const std::filesystem::path& file) {
  static const std::map<std::string, std::string> header_starts{{"remaining.csv", "time_s,remaining,arrived"},
                                                                {"travel_times.csv", "id,crowd,entered_s,"},
                                                                {"crossings.csv", "line,id,time_s,direction"},
                                                                {"flows.csv", "line,time_s,crossed,"},
                                                                {"areas.csv", "area,time_s,density_per_m2,"},
                                                                {"map.csv", "x,y,area_m2,mean_density_per_m2,"},
                                                                {"states.csv", "time_s,"},
                                                                {"runs.csv", "seed,"},
                                                                {"summary.csv", "first_seed,"}};
  const auto header = header_starts.find(file.filename());
  return header != header_starts.end() && !header->second.starts_with(start_of(file, header->second.size()));
}

}  // namespace crowdsim
