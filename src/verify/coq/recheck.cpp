#include "verify/coq/recheck.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace assay::verify::coq {
namespace {

bool is_impredicative(const Workshop& shop, const Member& member) {
  return std::ranges::count(shop.target(member.unit).group->project.arguments,
                            "-impredicative-set") > 0;
}

class Recheck {
 public:
  Recheck(const Workshop& shop, const Graph& graph) : shop_(shop), graph_(graph) {}

  /// One process for all, since loading their imports is most of its work.
  void run(std::span<Member* const> members) {
    const process::Outcome outcome = run_checker(members);
    if (outcome.succeeded()) {
      return;
    }
    if (members.size() > 1) {
      for (Member* const& member : members) {
        run({&member, 1});
      }
      return;
    }
    const std::string name = shop_.coq.name_of(Program::Checker);
    Problem problem = no_answer(name, outcome, shop_.context.options().limits);
    if (outcome.exited() && contains(outcome.err, "Error")) {
      problem = prover_error(name + " refuses the compiled file: " + outcome.err);
      problem.rule = "kernel-refused";
    }
    members[0]->problems.push_back(std::move(problem));
  }

 private:
  bool came_with_project(const Library& library) const {
    return is_within(library.file, shop_.tree.path()) && !shop_.tree.unit_of(library.file);
  }

  /// The group's key covers Coq and every compiled file that came with the project.
  Digest receipt_for(const Member& member, const Library& library) const {
    return digest_parts({"rechecked", shop_.target(member.unit).group->key, library.name});
  }

  process::Outcome run_checker(std::span<Member* const> members) const {
    const bool use_cache = shop_.context.options().use_cache;
    // Linked under their logical names, so that coqchk reads the very files that were audited.
    const process::Scratch scratch;
    const Root shelf{scratch.path(), ""};
    std::vector<std::string> words{"-silent", "-Q", scratch.path(), ""};
    std::set<std::size_t> linked;
    std::vector<Digest> receipts;
    for (const Member* member : members) {
      words.insert(words.end(), {"-norec", graph_.libraries[member->libraries.at(0)].name});
      for (const std::size_t index : member->libraries) {
        const Library& library = graph_.libraries[index];
        const auto link =
            linked.insert(index).second ? library_under(shelf, library.name) : std::nullopt;
        if (!link) {
          continue;
        }
        fs::create_directories(link->parent_path());
        fs::create_symlink(library.file, *link);
        if (came_with_project(library) &&
            !(use_cache && shop_.context.store().get(receipt_for(*member, library)))) {
          words.insert(words.end(), {"-norec", library.name});
          receipts.push_back(receipt_for(*member, library));
        }
      }
    }
    if (is_impredicative(shop_, *members[0])) {
      words.emplace_back("-impredicative-set");
    }
    const process::Scratch folder;
    process::Command command = shop_.coq.command(Program::Checker, std::move(words), folder.path());
    command.readable.insert(command.readable.end(), {shop_.tree.path(), scratch.path()});
    process::Outcome outcome = shop_.context.sandbox().run(command);
    if (use_cache && outcome.succeeded()) {
      for (const Digest& receipt : receipts) {
        shop_.context.store().put(receipt, "");
      }
    }
    return outcome;
  }

  const Workshop& shop_;
  const Graph& graph_;
};

}  // namespace

void recheck(const Workshop& shop, Graph& graph) {
  for (const bool impredicative : {false, true}) {
    std::vector<Member*> members;
    for (Member& member : graph.members) {
      if (!member.libraries.empty() && is_impredicative(shop, member) == impredicative) {
        members.push_back(&member);
      }
    }
    if (!members.empty()) {
      Recheck(shop, graph).run(members);
    }
  }
}

}  // namespace assay::verify::coq
