#include "mutate/proofs/slice.h"

#include <algorithm>

#include "base/text.h"

namespace assay::mutate::proofs {
namespace {

/// A slice costs a control as well, and a survivor needs the whole file after all.
constexpr std::size_t least_saving = 3;

/// Empty if the proof is too short to hold the mark.
std::string blanked(std::string_view proof, std::string_view mark) {
  std::string text;
  for (const char byte : proof) {
    if (starts_character(byte)) {
      text += byte == '\n' ? '\n' : ' ';
    }
  }
  const std::size_t room = std::min(text.find('\n'), text.size());
  return room == text.size() && room < mark.size()
             ? ""
             : text.replace(0, std::min(room, mark.size()), mark);
}

/// The errors but for the one that ends every slice, on this line.
std::vector<verify::Problem> errors_before(int line, const verify::FileResult& result) {
  std::vector<verify::Problem> errors = result.checked.problems;
  std::erase_if(errors, [&](const verify::Problem& one) {
    return one.verdict != verify::Verdict::Rejected ||
           (one.place.file == result.path && one.place.line >= line);
  });
  return errors;
}

int lines_in(std::string_view text) { return 1 + static_cast<int>(std::ranges::count(text, '\n')); }

}  // namespace

std::optional<Slice> Slice::of(const File& file, const Part& edited, bool changes_statement) {
  const std::string_view text = file.source.text();
  const std::span<const Part> parts = file.outline.parts;
  const auto own = parts.begin() + (&edited - parts.data());
  const auto last = changes_statement ? own : std::find_if(own, parts.end(), [&](const Part& one) {
    return one.is_claim && contains(one.text, edited.name);
  });
  if (file.logic->trusting.empty() || last == parts.end()) {
    return std::nullopt;
  }
  const auto offset_of = [&](const char* at) { return static_cast<std::size_t>(at - text.data()); };
  Slice slice(file, edited);
  slice.end_ = std::min(text.find('\n', offset_of(last->text.end())), text.size());
  std::size_t left_out = 0;
  for (const Part& part : std::span(parts.begin(), own)) {
    const bool may_show = part.proof_shows_at != nullptr && part.proof_shows_at < last->text.end();
    if (const std::string blank = blanked(part.proof, file.logic->trusting);
        !blank.empty() && !may_show) {
      slice.head_ += text.substr(slice.begin_, offset_of(part.proof.begin()) - slice.begin_);
      slice.head_ += blank;
      slice.begin_ = offset_of(part.proof.end());
      left_out += part.proof.size();
    }
  }
  const auto proofs_in = [](std::span<const Part> some) {
    std::size_t size = 0;
    for (const Part& part : some) {
      size += part.proof.size();
    }
    return size;
  };
  left_out += file.logic->goes_on_after_errors ? proofs_in({last + 1, parts.end()}) : 0;
  const std::size_t kept = std::max<std::size_t>(proofs_in({own, last + 1}), 100);
  return left_out >= least_saving * kept ? std::optional(std::move(slice)) : std::nullopt;
}

std::string Slice::text(const Mutant* mutant) const {
  std::string rest(file_->source.text().substr(begin_, end_ - begin_));
  if (mutant != nullptr) {
    rest.replace(mutant->span.begin - begin_, mutant->span.text().size(), mutant->replacement);
  }
  // A file with an error needs no audit.
  return fmt::format("{}{}\n{}", head_, rest, file_->logic->failing);
}

bool Slice::passes(const verify::FileResult& control) const {
  return control.verdict == verify::Verdict::Rejected &&
         errors_before(lines_in(text(nullptr)), control).empty();
}

std::optional<Judgement> Slice::judge(const Mutant& mutant, verify::FileResult result) const {
  result.checked.problems = errors_before(lines_in(text(&mutant)), result);
  if (result.checked.problems.empty()) {
    return std::nullopt;
  }
  Judgement judgement = judge_own(mutant, *file_, *edited_, result);
  return judgement.status == Status::Killed || judgement.status == Status::Invalid
             ? std::optional(std::move(judgement))
             : std::nullopt;
}

}  // namespace assay::mutate::proofs
