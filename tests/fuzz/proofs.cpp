// The provers' languages, and what the provers print.
#include <cassert>
#include <numeric>

#include "../support/small_formulas.h"
#include "base/text.h"
#include "lang/move/mutation/toolchain.h"
#include "mutate/proofs/outline.h"
#include "targets.h"
#include "verify/agda/claims.h"
#include "verify/agda/code.h"
#include "verify/agda/groups.h"
#include "verify/agda/messages.h"
#include "verify/agda/pragmas.h"
#include "verify/context.h"
#include "verify/coq/graph.h"
#include "verify/coq/sites.h"
#include "verify/dafny/flaws.h"
#include "verify/dimacs/cnf.h"
#include "verify/dimacs/model.h"
#include "verify/languages.h"
#include "verify/lean/outline.h"
#include "verify/metamath/claims.h"
#include "verify/metamath/kernel.h"
#include "verify/metamath/reader.h"
#include "verify/metamath/transcript.h"
#include "verify/smt/scripts.h"
#include "verify/why3/lexer.h"
#include "verify/why3/task.h"

namespace assay::fuzz {
namespace {

verify::Unit unit_of(const std::string& text) {
  const fs::path file = as_file("input", text);
  return {.path = file, .digest = digest_bytes(text), .project = file.parent_path()};
}

/// Reads it as `verify` does, and then finds the edits that `mutate` would make.
void outline(std::string_view language, const Source& source, const verify::Unit& unit) {
  static const verify::Options options{.sandbox = process::SandboxKind::None};
  static verify::Context context(options);
  const std::string_view text = source.text();
  for (const auto& part :
       mutate::proofs::find_logic(language)->outline({source, unit, context}).parts) {
    for (const auto& edit : part.edits) {
      assert(edit.original.begin() >= text.begin() && edit.original.end() <= text.end() &&
             edit.original.begin() <= edit.original.end());
    }
  }
}

}  // namespace

void take_agda(const std::string& text) {
  using namespace verify::agda;
  const std::string_view extension =
      text.size() % 2 == 0 ? extensions[0] : extensions.at(text.size() / 2 % extensions.size());
  const Page page{.outline = read_outline(text, extension), .highlighting = Highlighting("")};
  PlainTypes plain = standard_plain_types();
  update_plain_types(page.outline, plain);
  find_claims(page.outline, plain);
  find_groups(page);
  std::ranges::for_each(page.outline.tokens, as_unsafe_pragma);
}

/// The first line gives a small formula, a letter to a literal; the rest is taken as a certificate
/// of each format. None may be accepted if the formula is satisfiable.
void take_certificate(const std::string& text) {
  using namespace verify::dimacs;
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  test::Clauses clauses;
  for (const std::string_view word : split(std::string_view(text).substr(0, line_end))) {
    std::vector<int>& clause = clauses.emplace_back();
    for (const unsigned char letter : word) {
      clause.push_back(((letter + 31) % 32 % test::small_variables + 1) * (letter >= 'a' ? 1 : -1));
    }
  }
  const std::string_view bytes = std::string_view(text).substr(std::min(line_end + 1, text.size()));
  for (const Format format :
       {format_of("input", bytes), Format::Drat, Format::Lrat, Format::Frat}) {
    try {
      test::check(clauses, {bytes, format, text.size() % 2 == 0, true});
      assert(!test::is_satisfiable(clauses));
    } catch (const Flaw& flaw) {
      assert(flaw.offset <= bytes.size() &&
             !flaw.message.starts_with("this clause does not follow"));
    }
  }
}

void take_coq(const std::string& text) {
  verify::coq::read_script(text);
  verify::coq::count_tactics_only(text);
  outline("coq", {"/nonexistent/input.v", text}, {.project = "/nonexistent"});
}

void take_dafny(const std::string& text) {
  using namespace verify;
  const Source source("input", text);
  const rows::StagedFile file{&source, scan(text, find_prover("dafny").language->row->syntax)};
  const std::vector<std::string_view> tokens = dafny::tokens_of(file.scanned.code);
  for (const dafny::Declaration& declaration : dafny::declarations_of(tokens)) {
    flaws_in(declaration, file);
  }
  outline("dafny", source, unit_of(text));
}

void take_dimacs(const std::string& text) {
  using namespace verify::dimacs;
  constexpr std::int64_t variables = 100;
  const fs::path file = as_file("input", text);
  const Model model = parse_model(text, variables);
  is_model(text);
  if (const Summary summary = read_cnf(file, [](std::span<const int>) {});
      !summary.fault && summary.variables <= variables) {
    first_false_clause(model, file);
  }
}

void take_lean(const std::string& text) {
  using namespace verify::lean;
  const Source source("input", text);
  read_header(text);
  to_text(parse_module_name(text));
  find_statements(source);
  has_code_after_exit(source, source.place(text.size() / 2));
  outline("lean", source, {});
}

void take_metamath(const std::string& text) {
  using namespace verify::metamath;
  Workers workers(1);
  const Workers::Slot slot(workers);
  verify::Budget budget("the verifier",
                        {.time = process::Seconds(1), .memory = 64 * process::mebibyte});
  try {
    Database database = read_database("/nonexistent/input.mm", text, budget);
    if (!database.fault && verify_proofs(database, workers, budget).empty()) {
      claims_of(database);
    }
  } catch (const verify::OverBudget&) {
    return;
  }
}

void take_replies(const std::string& text) {
  using namespace verify;
  agda::refused_options(agda::read_messages(text));
  agda::Highlighting(text).agrees_with(agda::tokenize("module A where"));
  metamath::parse_transcript(text);
  const smt::Reply reply{text, true};
  reply.model_excerpt();
  why3::response_to({.labels = {{"assay!0", "a"}}}, {.replies = {reply}});
  move::read_transcript(text);
  move::read_prover_transcript(text);
  coq::parse_graphs(text, std::array<UnitId, 2>{});
}

void take_smt(const std::string& text) {
  using namespace verify::smtlib;
  const verify::Unit unit = unit_of(text);
  outline("smt", {"input", text}, unit);
  verify::Includes includes(unit, {});
  const auto read = read_statements(includes);
  if (const auto* const statements = std::get_if<0>(&read)) {
    const Outline known = outline_of(*statements);
    std::vector<std::size_t> queries(known.queries.size());
    std::iota(queries.begin(), queries.end(), 0);
    main_run(*statements, known, std::vector(queries.size(), smt::Answer::Unsat));
    plain_run(*statements, known, queries);
    premises_run(*statements, known, queries);
  }
  smt::Script script;
  add_task(script, "z3", text,
           verify::why3::Question{.tracked = {""}, .target = verify::why3::Target::Hypotheses});
}

void take_tptp(const std::string& text) { outline("tptp", {"input", text}, unit_of(text)); }

void take_why3(const std::string& text) {
  verify::why3::without_locations(text);
  outline("why3", {"input", text}, {});
}

}  // namespace assay::fuzz
