#include "verify/metamath/database.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cctype>
#include <deque>
#include <set>
#include <utility>

#include "base/text.h"
#include "verify/metamath/scanner.h"
#include "verify/prover.h"

namespace assay::verify::metamath {
namespace {

/// No proof has 10^9 steps, and metamath's arithmetic overflows on longer numbers.
constexpr int most_step_digits = 12;
constexpr std::size_t most_notes = 10;
constexpr std::size_t longest_quote = 80;

bool is_label(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  });
}

class Reader {
 public:
  explicit Reader(const fs::path& root) { open({root.filename().string(), root}); }

  Database read() && {
    while (advance()) {
      read_statement();
    }
    for (const auto& [index, typecode] : axiom_typecodes_) {
      if (syntax_typecodes_.contains(typecode)) {
        database_.assertions[index].kind = Assertion::Kind::Syntax;
      }
    }
    return std::move(database_);
  }

 private:
  struct OpenFile {
    OpenFile(const fs::path& path, std::uint32_t file) : scanner(path), index(file) {}
    Scanner scanner;
    std::uint32_t index;
  };

  const std::string& word() const { return token_->text; }

  Place here() const {
    return {database_.files[open_.back().index].path.string(), token_->line, token_->column};
  }

  void fail(std::string_view message) { database_.fault = prover_error(message, here()); }

  void note(std::string message) {
    if (database_.notes.size() < most_notes) {
      database_.notes.push_back(
          {.verdict = Verdict::Proved,
           .rule = "nonstandard-input",
           .message = std::move(message),
           .place = here(),
           .next_step = "metamath accepts this, but other verifiers may not"});
    }
  }

  void open(SourceFile file) {
    open_.emplace_back(file.path, static_cast<std::uint32_t>(database_.files.size()));
    database_.files.push_back(std::move(file));
  }

  /// Moves to the next word, through includes. False at the end, or after a fault.
  bool advance() {
    while (!open_.empty() && !database_.fault) {
      token_ = &open_.back().scanner.next();
      switch (token_->kind) {
        case Token::Kind::Word:
          return true;
        case Token::Kind::Include:
          include();
          break;
        case Token::Kind::Inlined:
          mark_inlined();
          break;
        case Token::Kind::Fault:
          fail(word());
          break;
        case Token::Kind::End:
          open_.pop_back();
          break;
      }
    }
    return false;
  }

  bool advance_before(std::string_view closer) {
    return advance() && word() != closer && word() != "$.";
  }

  void include() {
    if (depth_ > 0 || in_statement_) {
      note("the specification allows `$[ $]` only between statements of the outermost block");
    }
    if (!included_.insert(word()).second) {
      return;
    }
    const SourceFile root = database_.files.front();
    if (word() == root.name) {
      database_.includes_root = true;
    } else if (const auto path = find_included(root.path, word())) {
      open({word(), *path});
    } else {
      fail(fmt::format(
          "the included file `{}` was not found; it must be in the folder of {}, or end in .mm",
          shorten(word(), longest_quote), root.name));
    }
  }

  void mark_inlined() {
    if (included_.insert(word()).second) {
      return;
    }
    database_.fault = {
        .verdict = Verdict::Incomplete,
        .rule = "unchecked-part",
        .message = fmt::format("metamath skips this section, since `{}` was included before",
                               shorten(word(), longest_quote)),
        .place = here(),
        .next_step = "remove the section, or its Begin and End comments"};
  }

  void read_statement() {
    if (word() == "${" || word() == "$}") {
      depth_ += word() == "${" ? 1 : -1;
      return;
    }
    in_statement_ = true;
    if (word().starts_with('$')) {
      skip_statement();
    } else {
      read_labelled_statement();
    }
    in_statement_ = false;
  }

  void skip_statement() {
    while (advance_before("$.")) {
    }
  }

  // statement = label ("$f" | "$e" | "$a") symbol* "$." | label "$p" symbol* "$=" proof "$."
  void read_labelled_statement() {
    if (!is_label(word())) {
      fail(fmt::format("`{}` is not a label: only letters, digits and `-_.` are allowed",
                       shorten(word(), longest_quote)));
      return;
    }
    Assertion assertion{.label = word(),
                        .file = open_.back().index,
                        .line = token_->line,
                        .column = token_->column,
                        .uses = {}};
    if (!advance()) {
      return;
    }
    if (word() == "$f") {
      read_floating_hypothesis();
    } else if (word() == "$a") {
      read_axiom(std::move(assertion));
    } else if (word() == "$p") {
      read_theorem(std::move(assertion));
    } else {
      skip_statement();
    }
  }

  void read_floating_hypothesis() {
    if (!advance_before("$.")) {
      return;
    }
    const std::string typecode = word();
    syntax_typecodes_.insert(typecode);
    while (advance_before("$.")) {
      const std::string& first = variable_types_.try_emplace(word(), typecode).first->second;
      if (first != typecode) {
        note(fmt::format("`{}` had the type `{}` before; the specification allows it only one",
                         word(), first));
      }
    }
  }

  void read_axiom(Assertion axiom) {
    if (advance_before("$.")) {
      axiom_typecodes_.emplace_back(database_.assertions.size(), word());
      skip_statement();
    }
    add(std::move(axiom));
  }

  // proof = step* | "(" label* ")" letters*
  void read_theorem(Assertion theorem) {
    theorem.kind = Assertion::Kind::Theorem;
    while (advance_before("$=")) {
    }
    const bool has_proof = !open_.empty() && word() == "$=";
    while (has_proof && advance_before("$.")) {
      if (word() == ")") {
        read_compressed_steps(theorem);
        break;
      }
      read_step(theorem);
    }
    std::ranges::sort(theorem.uses);
    const auto repeats = std::ranges::unique(theorem.uses);
    theorem.uses.erase(repeats.begin(), repeats.end());
    theorem.uses.shrink_to_fit();
    add(std::move(theorem));
  }

  /// metamath also takes `hypothesis=label` and `local:label`, so each part may name something.
  void read_step(Assertion& theorem) {
    theorem.has_gap = theorem.has_gap || contains(word(), "?");
    for (const std::string_view part : split(word(), "=:")) {
      if (const auto used = by_label_.find(std::string(part)); used != by_label_.end()) {
        theorem.uses.push_back(used->second);
      }
    }
  }

  void read_compressed_steps(Assertion& theorem) {
    int digits = 0;
    while (advance_before("$.")) {
      for (const char letter : word()) {
        theorem.has_gap = theorem.has_gap || letter == '?';
        digits = letter >= 'U' && letter <= 'Y' ? digits + 1 : 0;
        if (digits > most_step_digits) {
          fail(
              fmt::format("{}: a step number in the compressed proof is too large", theorem.label));
          return;
        }
      }
    }
  }

  void add(Assertion assertion) {
    by_label_.emplace(assertion.label, static_cast<std::uint32_t>(database_.assertions.size()));
    database_.assertions.push_back(std::move(assertion));
  }

  Database database_;
  std::deque<OpenFile> open_;
  const Token* token_ = nullptr;
  int depth_ = 0;
  bool in_statement_ = false;
  std::set<std::string> included_;
  std::set<std::string> syntax_typecodes_;
  std::vector<std::pair<std::size_t, std::string>> axiom_typecodes_;
  boost::unordered_flat_map<std::string, std::string> variable_types_;
  boost::unordered_flat_map<std::string, std::uint32_t> by_label_;
};

}  // namespace

Database read_database(const fs::path& root) { return Reader(root).read(); }

std::optional<fs::path> find_included(const fs::path& root, const std::string& name) {
  const fs::path named = root.parent_path() / name;
  std::error_code error;
  const fs::path real = fs::canonical(named, error);
  if (error || !fs::is_regular_file(real, error)) {
    return std::nullopt;
  }
  if (!is_within(real, root.parent_path()) && lower_case(real.extension().string()) != ".mm") {
    return std::nullopt;
  }
  return absolute_path(named);
}

}  // namespace assay::verify::metamath
