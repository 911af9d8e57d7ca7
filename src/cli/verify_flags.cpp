#include "cli/verify_flags.h"

#include "cli/language_flags.h"

namespace assay::cli {
namespace {

void add_assistant_flags(CLI::App& app, verify::Options& options) {
  app.add_option("--challenge", options.challenge,
                 "Lean or Coq statements that each file must prove, or comparator's JSON")
      ->type_name("FILE");
  app.add_option_function<std::vector<std::string>>(
         "--allow-axiom",
         [&](const std::vector<std::string>& names) {
           for (const std::string& name : names) {
             options.allowances.push_back({name, {}});
           }
         },
         "Let proofs rest on this axiom (repeatable)")
      ->allow_extra_args(false)
      ->type_name("NAME");
  app.add_flag("--suggest", options.suggests, "Look for tactics that close each open goal");
  add_agent_flags(app, options.agent);
}

}  // namespace

void add_proof_flags(CLI::App& app, Arguments& arguments) {
  add_number(app, "--min-trust", "N", arguments.flags.min_trust, 1, settings::highest_trust,
             "Fail a proof with less trust than this, 1 to 5");
  app.add_flag("--cross-check", arguments.proofs.cross_check,
               "Ask every installed solver or kernel that can read a file");
  const auto keep = [&](const std::string& folder) {
    // The value is optional, so a file that follows the flag is one to check.
    const bool is_input = folder == "-" || fs::is_regular_file(folder);
    if (is_input) {
      arguments.paths.push_back(folder);
    }
    arguments.proofs.certificates =
        absolute_path(is_input || folder.empty() ? "assay-certificates" : folder);
  };
  app.add_option_function<std::string>(
         "--keep-certificates", keep,
         "Keep certificates, models and proof objects (default: in assay-certificates)")
      ->expected(0, 1)
      ->type_name("[FOLDER]");
}

void add_verify_flags(CLI::App& app, Arguments& arguments) {
  app.add_option("PATH", arguments.paths, "Files, folders, or - for standard input (default: .)");
  app.add_option("-p,--prover", arguments.prover, "A language or tool, such as coq, lean or cvc5")
      ->type_name("NAME");
  app.add_option_function<std::string>(
         "--expect",
         [&](const std::string& answer) {
           arguments.proofs.expect =
               answer == "sat" ? verify::Expectation::Sat : verify::Expectation::Unsat;
         },
         "The answer that proves an SMT-LIB or DIMACS query (default: unsat)")
      ->transform(CLI::IsMember({"unsat", "sat"}, CLI::ignore_case));
  app.add_option_function<std::string>(
         "--certificate",
         [&](const std::string& file) { arguments.proofs.certificate = existing_path(file); },
         "Check this DRAT, LRAT or FRAT proof, or this model, of a DIMACS file")
      ->type_name("FILE");
  add_job_flags(app, arguments);
  add_proof_flags(app, arguments);
  add_assistant_flags(app, arguments.proofs);
  add_move_flags(app, arguments);
}

}  // namespace assay::cli
