#include "tools/study/scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace crowdsim::study {
namespace {

/// The last letter either way. The others are a greeting, jobs and outcomes, in JSON.
constexpr const char* kFarewell = "farewell";

Ranks::Letter await_letter(Ranks& ranks) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (std::optional<Ranks::Letter> letter = ranks.receive()) return *letter;
  }
}

/// Throws what the sender could not cope with.
Json content_of(const Ranks::Letter& letter) {
  Json content = Json::parse(letter.text);
  if (!content.contains("trouble")) return content;
  const std::string message = fmt::format("rank {}: {}", letter.rank, content["trouble"].get<std::string>());
  if (content["of_input"].get<bool>()) throw InputError(message);
  throw MachineError(message);
}

void do_jobs(Ranks& ranks, Workshop& workshop) {
  for (;;) {
    while (const std::optional<Ranks::Letter> letter = ranks.receive()) {
      if (letter->text == kFarewell) return;
      workshop.give(Json::parse(letter->text).get<Job>());
    }
    for (const Outcome& outcome : workshop.take()) ranks.send({0, text_of(outcome)});
  }
}

}  // namespace

void serve(Ranks& ranks, const std::function<Opening()>& open) {
  try {
    const auto [workshop, inputs] = open();
    ranks.send(
        {0, text_of({{"seats", workshop->seats()}, {"description", workshop->description()}, {"inputs", inputs}})});
    do_jobs(ranks, *workshop);
  } catch (const std::exception& error) {
    ranks.send(
        {0, text_of({{"trouble", error.what()}, {"of_input", dynamic_cast<const InputError*>(&error) != nullptr}})});
    while (await_letter(ranks).text != kFarewell) {
    }
  }
  ranks.send({0, kFarewell});
}

Crew::Crew(Ranks& ranks)
    : ranks_(ranks), free_seats_(static_cast<size_t>(ranks.count)), descriptions_(free_seats_.size()) {}

Crew::~Crew() {
  for (int rank = 1; rank < ranks_.count; ++rank) ranks_.send({rank, kFarewell});
  for (int left = ranks_.count - 1; left > 0;) left -= await_letter(ranks_).text == kFarewell ? 1 : 0;
}

void Crew::assemble(Opening own) {
  workshop_ = std::move(own.workshop);
  free_seats_[0] = workshop_->seats();
  descriptions_[0] = workshop_->description();
  for (int left = ranks_.count - 1; left > 0; --left) {
    const Ranks::Letter letter = await_letter(ranks_);
    const Json greeting = content_of(letter);
    if (greeting.at("inputs").get<std::string>() != own.inputs)
      throw InputError(
          fmt::format("rank {} has another scenario, other flags or another crowdsim than rank 0", letter.rank));
    greeting.at("seats").get_to(free_seats_[letter.rank]);
    greeting.at("description").get_to(descriptions_[letter.rank]);
  }
}

std::vector<Outcome> Crew::exchange(std::deque<Job>& jobs) {
  for (; !jobs.empty(); jobs.pop_front()) {
    const auto idlest = std::ranges::max_element(free_seats_);
    if (*idlest == 0) break;
    --*idlest;
    if (idlest == free_seats_.begin()) {
      workshop_->give(jobs.front());
    } else {
      ranks_.send({static_cast<int>(idlest - free_seats_.begin()), text_of(jobs.front())});
    }
  }
  std::vector<Outcome> outcomes = workshop_->take();
  free_seats_[0] += outcomes.size();
  while (const std::optional<Ranks::Letter> letter = ranks_.receive()) {
    outcomes.push_back(content_of(*letter).get<Outcome>());
    ++free_seats_[letter->rank];
  }
  return outcomes;
}

}  // namespace crowdsim::study
