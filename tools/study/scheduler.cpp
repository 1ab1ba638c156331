#include "tools/study/scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace crowdsim::study {
namespace {

/// This is the last message either way. The others are a greeting, jobs and outcomes, in JSON.
constexpr const char* kFarewell = "farewell";

Ranks::Message await_message(Ranks& ranks) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (std::optional<Ranks::Message> message = ranks.receive()) return *message;
  }
}

/// Throws what the sender could not cope with.
Json content_of(const Ranks::Message& message) {
  Json content = Json::parse(message.text);
  if (!content.contains("trouble")) return content;
  const std::string text = fmt::format("rank {}: {}", message.rank, content["trouble"].get<std::string>());
  if (content["of_input"].get<bool>()) throw InputError(text);
  throw MachineError(text);
}

void do_jobs(Ranks& ranks, WorkerPool& pool) {
  for (;;) {
    while (const std::optional<Ranks::Message> message = ranks.receive()) {
      if (message->text == kFarewell) return;
      pool.give(Json::parse(message->text).get<Job>());
    }
    for (const Outcome& outcome : pool.take()) ranks.send({0, text_of(outcome)});
  }
}

}  // namespace

void serve(Ranks& ranks, const std::function<WorkerInfo()>& open) {
  try {
    const auto [pool, inputs] = open();
    ranks.send({0, text_of({{"seats", pool->slots()}, {"description", pool->description()}, {"inputs", inputs}})});
    do_jobs(ranks, *pool);
  } catch (const std::exception& error) {
    ranks.send(
        {0, text_of({{"trouble", error.what()}, {"of_input", dynamic_cast<const InputError*>(&error) != nullptr}})});
    while (await_message(ranks).text != kFarewell) {
    }
  }
  ranks.send({0, kFarewell});
}

Scheduler::Scheduler(Ranks& ranks)
    : ranks_(ranks), free_slots_(static_cast<size_t>(ranks.count)), descriptions_(free_slots_.size()) {}

Scheduler::~Scheduler() {
  for (int rank = 1; rank < ranks_.count; ++rank) ranks_.send({rank, kFarewell});
  for (int left = ranks_.count - 1; left > 0;) left -= await_message(ranks_).text == kFarewell ? 1 : 0;
}

void Scheduler::assemble(WorkerInfo own) {
  pool_ = std::move(own.pool);
  free_slots_[0] = pool_->slots();
  descriptions_[0] = pool_->description();
  for (int left = ranks_.count - 1; left > 0; --left) {
    const Ranks::Message message = await_message(ranks_);
    const Json greeting = content_of(message);
    if (greeting.at("inputs").get<std::string>() != own.inputs)
      throw InputError(
          fmt::format("rank {} has another scenario, other flags or another crowdsim than rank 0", message.rank));
    greeting.at("seats").get_to(free_slots_[message.rank]);
    greeting.at("description").get_to(descriptions_[message.rank]);
  }
}

std::vector<Outcome> Scheduler::exchange(std::deque<Job>& jobs) {
  for (; !jobs.empty(); jobs.pop_front()) {
    const auto idlest = std::ranges::max_element(free_slots_);
    if (*idlest == 0) break;
    --*idlest;
    if (idlest == free_slots_.begin()) {
      pool_->give(jobs.front());
    } else {
      ranks_.send({static_cast<int>(idlest - free_slots_.begin()), text_of(jobs.front())});
    }
  }
  std::vector<Outcome> outcomes = pool_->take();
  free_slots_[0] += outcomes.size();
  while (const std::optional<Ranks::Message> message = ranks_.receive()) {
    outcomes.push_back(content_of(*message).get<Outcome>());
    ++free_slots_[message->rank];
  }
  return outcomes;
}

}  // namespace crowdsim::study
