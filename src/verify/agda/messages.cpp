#include "verify/agda/messages.h"

#include <re2/re2.h>

#include "base/text.h"

namespace assay::verify::agda {
namespace {

constexpr std::size_t longest_message = 1200;

bool starts_unplaced_message(std::string_view line) {
  return line.starts_with("Unsolved ") || line.starts_with("Failed to solve the following");
}

bool is_progress(std::string_view line) {
  static const RE2 progress(R"( *(Checking|Loading|Finished) +\S+( \(.*\))?\.)");
  return RE2::FullMatch(line, progress);
}

bool read_place(std::string_view text, const RE2& pattern, Place& place) {
  return RE2::PartialMatch(text, pattern, &place.file, &place.line, &place.column);
}

}  // namespace

bool Message::is_unsolved() const { return starts_unplaced_message(text); }

bool Message::is_missing_definition() const {
  return text.starts_with("The following names are declared but not accompanied");
}

bool Message::is_unsafe_feature() const {
  static const RE2 refusal(R"(^(Cannot|Using|Unsafe).*(with|The) (the )?safe flag)");
  return RE2::PartialMatch(text, refusal) || text.starts_with("Cannot use primEraseEquality");
}

std::vector<Message> read_messages(std::string_view output) {
  static const RE2 heading(R"(^(/.*?):(\d+)[,.](\d+)(?:-[\d,.]+)?(?:: (?:error|warning).*)?$)");
  static const RE2 repeated_place(R"(^/.*?:\d+[,.]\d+: )");
  static const RE2 inner_place(R"((?:^ +|at )(/.*?):(\d+)[,.](\d+))");
  std::vector<Message> messages;
  for (const std::string_view line : split_lines(output)) {
    if (trim(line).empty() || is_progress(line)) {
      continue;
    }
    if (Place place; read_place(line, heading, place)) {
      messages.push_back({place, ""});
      continue;
    }
    if (messages.empty() || (starts_unplaced_message(line) && !messages.back().text.empty())) {
      messages.emplace_back();
    }
    Message& message = messages.back();
    if (message.place.line == 0) {
      read_place(line, inner_place, message.place);
    }
    if (message.text.size() < longest_message) {
      std::string words(trim(line));
      RE2::Replace(&words, repeated_place, "");
      message.text += (message.text.empty() ? "" : " ") + shorten(words, longest_message);
    }
  }
  return messages;
}

std::vector<std::string> refused_options(const std::vector<Message>& messages) {
  std::vector<std::string> options;
  for (const Message& message : messages) {
    for (const std::string_view word : split(message.text, " ,")) {
      if (message.text.starts_with("Cannot set OPTIONS") && word.starts_with("--")) {
        options.emplace_back(word);
      }
    }
  }
  return options;
}

}  // namespace assay::verify::agda
