#include "verify/tptp/formulas.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"
#include "verify/tptp/lexer.h"

namespace assay::verify::tptp {
namespace {

std::optional<Role> role_named(std::string_view word) {
  static const std::map<std::string_view, Role> roles{
      {"assumption", Role::Premise},    {"axiom", Role::Premise},
      {"conjecture", Role::Conjecture}, {"corollary", Role::Premise},
      {"definition", Role::Premise},    {"hypothesis", Role::Premise},
      {"lemma", Role::Premise},         {"negated_conjecture", Role::NegatedConjecture},
      {"plain", Role::Premise},         {"question", Role::Conjecture},
      {"theorem", Role::Premise},       {"type", Role::Type},
      {"unknown", Role::Premise},
  };
  const auto found = roles.find(word);
  return found == roles.end() ? std::nullopt : std::optional(found->second);
}

std::string_view extended(std::string_view text, const Token& last) {
  return text.empty() ? last.text : std::string_view(text.begin(), last.text.end());
}

/// `keyword(argument, ...).`
struct Entry {
  std::string_view keyword;
  std::vector<std::string_view> arguments;
  std::string_view text;
};

std::optional<std::set<std::string_view>> selection_of(const Entry& include) {
  if (include.arguments.size() < 2) {
    return std::nullopt;
  }
  std::set<std::string_view> names;
  Lexer lexer(include.arguments[1]);
  for (Token token = lexer.next(); token.kind != Token::Kind::End; token = lexer.next()) {
    if (token.kind != Token::Kind::Mark) {
      names.insert(token.name());
    }
  }
  return names;
}

/// One file that is being read.
struct Frame {
  const Source* source = nullptr;
  Lexer lexer;
  /// The names that its `include` selects, if it lists any.
  std::optional<std::set<std::string_view>> selection;
  Place directive;
  std::size_t first_formula = 0;
};

class Reader {
 public:
  Reader(Includes& includes, const std::optional<fs::path>& library)
      : includes_(includes), library_(library) {
    frames_.push_back({.source = &includes.root(), .lexer = Lexer(includes.root().text())});
  }

  std::variant<std::vector<Formula>, Problem> finish() && {
    while (!frames_.empty() && !problem_) {
      const Token keyword = frames_.back().lexer.next();
      if (keyword.kind == Token::Kind::End) {
        close_frame();
      } else if (const auto entry = read_entry(keyword); entry && keyword.text == "include") {
        open_frame(*entry);
      } else if (entry) {
        add_formula(*entry);
      }
    }
    if (problem_) {
      return *problem_;
    }
    return std::move(formulas_);
  }

 private:
  std::nullopt_t fail(std::string_view message, std::string_view where) {
    problem_ = prover_error(message, place_of(*frames_.back().source, where));
    return std::nullopt;
  }

  std::optional<Entry> read_entry(const Token& keyword) {
    static constexpr std::array<std::string_view, 6> keywords{"fof", "cnf", "tff",
                                                              "tcf", "thf", "include"};
    Lexer& lexer = frames_.back().lexer;
    if (std::ranges::count(keywords, keyword.text) == 0 || lexer.next().text != "(") {
      return fail("expected `fof(`, `cnf(`, `tff(` or `include(`", keyword.text);
    }
    Entry entry{.arguments = {{}}};
    for (std::size_t depth = 1; depth > 0;) {
      const Token token = lexer.next();
      if (token.kind == Token::Kind::End) {
        return fail("a bracket in this formula is never closed", keyword.text);
      }
      if (token.kind == Token::Kind::Fault) {
        return fail("an unclosed quote or comment, or a character that TPTP lacks", token.text);
      }
      depth += token.text == "(" || token.text == "[" ? 1U : 0U;
      depth -= token.text == ")" || token.text == "]" ? 1U : 0U;
      if (depth == 1 && token.text == ",") {
        entry.arguments.emplace_back();
      } else if (depth > 0) {
        entry.arguments.back() = extended(entry.arguments.back(), token);
      }
    }
    const Token stop = lexer.next();
    if (stop.text != ".") {
      return fail("expected `.` after the formula before this", stop.text);
    }
    entry.keyword = keyword.text;
    entry.text = extended(keyword.text, stop);
    return entry;
  }

  void add_formula(const Entry& entry) {
    if (entry.arguments.size() < 3 || std::ranges::count(entry.arguments, "") > 0) {
      fail(fmt::format("expected `{}(name, role, formula).`", entry.keyword), entry.text);
      return;
    }
    const std::string_view word = entry.arguments[1];
    const auto role = role_named(word);
    if (!role) {
      fail(fmt::format("`{}` is not a role of TPTP", shorten(word, 40)), word);
    } else if (role == Role::Conjecture && entry.keyword == "cnf") {
      fail("a clause cannot be a conjecture; negate it and call it `negated_conjecture`", word);
    } else if (role == Role::Type && (entry.keyword == "cnf" || entry.keyword == "fof")) {
      fail(fmt::format("`{}` has no types; use `tff`", entry.keyword), word);
    } else {
      formulas_.push_back({.source = frames_.back().source,
                           .text = entry.text,
                           .language = entry.keyword,
                           .name = Lexer(entry.arguments[0]).next().name(),
                           .role_word = word,
                           .body = entry.arguments[2],
                           .role = *role});
    }
  }

  void open_frame(const Entry& entry) {
    const Token file = Lexer(entry.arguments[0]).next();
    if (file.kind != Token::Kind::Quoted || file.text != entry.arguments[0] ||
        entry.arguments.size() > 2) {
      fail("expected `include('file').` or `include('file', [names]).`", entry.text);
      return;
    }
    const Source& includer = *frames_.back().source;
    std::vector folders{fs::path(includer.file()).parent_path(),
                        fs::path(includes_.root().file()).parent_path()};
    if (library_) {
      folders.push_back(*library_);
    }
    const Place place = place_of(includer, entry.text);
    const auto opened = includes_.open(file.name(), folders, place);
    if (const auto* problem = std::get_if<Problem>(&opened)) {
      problem_ = *problem;
      problem_->next_step = "an include is sought beside the file, then in the folder $TPTP";
      return;
    }
    const Source* source = std::get<const Source*>(opened);
    frames_.push_back({.source = source,
                       .lexer = Lexer(source->text()),
                       .selection = selection_of(entry),
                       .directive = place,
                       .first_formula = formulas_.size()});
  }

  void close_frame() {
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    if (!frame.selection) {
      return;
    }
    std::set<std::string_view> missing = *frame.selection;
    const auto first = formulas_.begin() + static_cast<std::ptrdiff_t>(frame.first_formula);
    const auto unselected = [&](const Formula& formula) {
      missing.erase(formula.name);
      return formula.role != Role::Type && !frame.selection->contains(formula.name);
    };
    formulas_.erase(std::remove_if(first, formulas_.end(), unselected), formulas_.end());
    if (!missing.empty()) {
      problem_ = prover_error(
          fmt::format("the included file has no formula `{}`", *missing.begin()), frame.directive);
    }
  }

  Includes& includes_;
  const std::optional<fs::path>& library_;
  std::vector<Frame> frames_;
  std::vector<Formula> formulas_;
  std::optional<Problem> problem_;
};

}  // namespace

std::variant<std::vector<Formula>, Problem> read_formulas(Includes& includes,
                                                          const std::optional<fs::path>& library) {
  return Reader(includes, library).finish();
}

}  // namespace assay::verify::tptp
