// The merged result is a single run's.
#include <numeric>

#include "shard/support.h"
#include "support/formats.h"

namespace assay::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::Le;

class Merged : public ::testing::Test {
 protected:
  /// With no cache, so that nothing passes from one run to another but by the shards.
  Reply compare(const Words& arguments, unsigned count = 4) {
    const Words job = arguments + Words{"--no-cache"};
    fs::remove_all(work.outside() / "shards");
    shards = run_shards(work, job, count);
    Reply merged = work.run({"report", "--merge", "../shards", "--json"});
    expect_same(merged, work.run(job + Words{"--json"}));
    return merged;
  }

  std::vector<std::size_t> sizes_of(const char* list) const {
    std::vector<std::size_t> sizes;
    std::ranges::transform(shards, std::back_inserter(sizes),
                           [&](const Reply& shard) { return shard.json.at(list).size(); });
    return sizes;
  }

  Workspace work;
  std::vector<Reply> shards;
};

TEST_F(Merged, ProofsOfSeveralKinds) {
  REQUIRE_TOOL("z3");
  for (int at = 0; at < 6; ++at) {
    work.write(fmt::format("good {}.smt2", at), "(assert (not true))\n(check-sat)\n");
  }
  work.write("bad é.smt2", "(declare-const p Bool)\n(assert p)\n(check-sat)\n");
  work.write("empty.smt2", "");
  EXPECT_EQ(compare({"verify", "--min-trust", "3"}).verdict(), "refuted");
  EXPECT_THAT(sizes_of("results"), Each(2));
  EXPECT_EQ(faults_against(work, source_root() / "docs/result.schema.json", "../shards/1.json"),
            "");
}

TEST_F(Merged, AProjectWhoseFilesImportOneAnother) {
  REQUIRE_TOOL("coqc");
  work.write("a/_CoqProject", "-Q . A\n");
  work.write("a/Base.v", "Definition one := 1.\nLemma hole : one = 2. Admitted.\n");
  work.write("a/Plain.v", "Definition two := 2.\n");
  work.write("a/Left.v", "Require Import A.Base.\nTheorem left : one = 2. exact hole. Qed.\n");
  work.write("a/Right.v", "Require Import A.Base.\nTheorem right : one = 1. reflexivity. Qed.\n");
  const Reply reply = compare({"verify"}, 3);
  EXPECT_EQ(reply.claim("left").at("verdict"), "incomplete");
  EXPECT_FALSE(reply.file("a/Plain.v").at("counted"));
  EXPECT_THAT(sizes_of("results"), Each(Ge(1)));
}

TEST_F(Merged, AProjectThatClaimsNothingThoughNoShardCanTell) {
  REQUIRE_TOOL("coqc");
  work.write("_CoqProject", "-Q . A\n");
  work.write("One.v", "Definition one := 1.\n");
  work.write("Two.v", "Definition two := 2.\n");
  const Reply reply = compare({"verify"}, 2);
  EXPECT_EQ(reply.verdict(), "vacuous");
  EXPECT_EQ(reply.status, 1);
  EXPECT_EQ(shards[0].verdict(), "unknown");
}

TEST_F(Merged, SolutionsOfAChallenge) {
  REQUIRE_TOOL("coqc");
  work.write("Problem.v", "Theorem t : 1 = 1. Admitted.\n");
  work.write("in/Honest.v", "Theorem t : 1 = 1. reflexivity. Qed.\n");
  work.write("in/Sly.v", "Theorem t : True. trivial. Qed.\n");
  EXPECT_EQ(compare({"verify", "in", "--challenge", "Problem.v"}, 2).verdict(), "rejected");
  EXPECT_THAT(sizes_of("results"), Each(1));
}

TEST_F(Merged, MoveTestsAndTheirCoverage) {
  copy_in(work, "examples/move", "move");
  const Reply reply = compare({"test", "move", "--coverage"});
  const std::size_t tests = reply.json.at("tests").size();
  EXPECT_THAT(sizes_of("tests"), Each(AllOf(Ge(tests / 4), Le(tests / 4 + 1))));
  work.run({"test", "move", "--lcov", "single.info"});
  work.run({"report", "--merge", "../shards", "--lcov", "merged.info"});
  EXPECT_EQ(read_file(work.path() / "merged.info"), read_file(work.path() / "single.info"));
  EXPECT_EQ(compare({"test", source_root() / "tests/cases/move/failing"}, 3).status, 1);
}

/// One schedule in about 200 fails `tcRare`, and no schedule enters `Never`.
constexpr std::string_view rare_bug = R"(
machine Rare { start state S { entry { assert choose(200) != 7, "unlucky"; } } }
machine Shared {
  start state S { entry (way: int) { if (way == 1) { goto One; } if (choose(40) == 5) { goto Two; } } }
  state One {}
  state Two {}
  state Never {}
}
machine First { start state S { entry { new Shared(1); } } }
machine Second { start state S { entry { new Shared(2); } } }
test tcRare [main=Rare]: { Rare };
test tcFirst [main=First]: { First, Shared };
test tcSecond [main=Second]: { Second, Shared };
)";

TEST_F(Merged, EachPTestsSchedules) {
  work.write("Model.p", rare_bug);
  const Reply reply = compare({"test", "--schedules", "201"}, 10);
  // A later shard than the first found it.
  EXPECT_GT(reply.json.at("tests").at(0).at("schedules"), 21);
  EXPECT_EQ(reply.json.at("tests").at(0).at("result"), "fail");
  EXPECT_EQ(reply.json.at("tests").at(1).at("reason"), "no bug in 201 schedules");
  EXPECT_EQ(shards[1].json.at("tests").at(1).at("schedules"), 20);
  EXPECT_EQ(reply.finding("unreached-state").at("message"), "no schedule enters Shared.Never");
}

TEST_F(Merged, WholePTestsWhereTheSearchCannotBeDivided) {
  work.write("Model.p", rare_bug);
  const Reply reply = compare({"test", "--strategy", "exhaustive"});
  EXPECT_THAT(sizes_of("tests"), Each(Le(1)));
  // The shards' own copies may be on other machines.
  fs::remove_all(work.outside() / "cache/assay/schedules");
  work.run({"report", "--merge", "../shards"});
  const Reply replayed =
      work.run({"test", "--replay", reply.json.at("tests").at(0).at("schedule_file")});
  EXPECT_THAT(replayed.out, HasSubstr("unlucky"));
}

TEST_F(Merged, MutantsWithTheirAcceptancesAndScores) {
  copy_in(work, "examples/move", "one");
  copy_in(work, "examples/move", "two");
  const fs::path file = work.path() / "one/sources/house.move";
  std::string text = read_file(file);
  const std::size_t line = text.find("assert!(bidder != seller");
  text.insert(line, "// assay-accept delete_assert\n// assay-accept no_such_operator\n");
  write_file(file, text);

  const Reply reply = compare({"mutate", "--matrix", "--min-score", "99"});
  EXPECT_EQ(reply.json.at("scores").size(), 2);
  EXPECT_EQ(reply.finding("low-score").at("level"), "error");
  EXPECT_EQ(std::ranges::count(reply.json.at("mutants"), true,
                               [](const Json& one) { return one.at("accepted").get<bool>(); }),
            1);
  EXPECT_THAT(sizes_of("mutants"), Each(Le(reply.json.at("mutants").size() / 4 + 1)));
  // A share has no score to fall short of.
  EXPECT_EQ(shards[0].status, 0);
  EXPECT_EQ(work.run({"report", "--merge", "../shards", "--min-score", "50"}).status, 0);

  work.run({"mutate", "--matrix", "--output", "single.txt"});
  work.run({"report", "--merge", "../shards", "--output", "merged.txt", "--html", "page.html"});
  EXPECT_EQ(read_file(work.path() / "merged.txt"), read_file(work.path() / "single.txt"));
  EXPECT_THAT(read_file(work.path() / "page.html"), HasSubstr("house.move"));
}

TEST_F(Merged, MutantsOfModelsProofsAndSpecs) {
  REQUIRE_TOOL("z3");
  write_small_model(work);
  EXPECT_GT(compare({"mutate", "model", "--schedules", "20"}, 2).json.at("killed"), 0);
  copy_in(work, "tests/cases/proofs/weak.smt2", "weak.smt2");
  EXPECT_GT(compare({"mutate", "weak.smt2"}, 2).json.at("survived"), 0);
  work.write("spec/Move.toml", "[package]\nname = \"Spec\"\nversion = \"1.0.0\"\n");
  work.write("spec/sources/m.move", R"(module 0x42::m {
    public fun least(a: u64, b: u64): u64 { if (a < b) a else b }
    spec least { ensures result <= a; }
    public fun same(a: bool): bool { !a }
    spec same { ensures result == !a; }
  })");
  EXPECT_GT(compare({"mutate", "spec", "--against", "specs", "--explain"}, 2).json.at("equivalent"),
            0);
}

TEST_F(Merged, GivenCandidates) {
  copy_in(work, "tests/cases/p/ticket_lock", "lock");
  copy_in(work, "tests/cases/mine/ticket_lock/candidates.p", "candidates.p");
  const Words job{"mine", "lock", "--candidates", "candidates.p", "--schedules", "20"};
  const Reply reply = compare(job, 3);
  EXPECT_GT(reply.json.at("candidates").at(0).at("kills"), 0);
  const std::vector<std::size_t> sizes = sizes_of("candidates");
  EXPECT_EQ(std::reduce(sizes.begin(), sizes.end()), reply.json.at("candidates").size());
  compare(job + Words{"--no-rank"}, 3);
}

TEST_F(Merged, LearnedInvariantsWithNoSourcesAtHand) {
  write_small_model(work);
  const Words job{"mine", "model", "--schedules", "50", "--top", "4", "--json", "--no-cache"};
  const Reply single = work.run(job + Words{"--emit", "single.p"});
  run_shards(work, job, 2);
  fs::remove_all(work.path() / "model");
  expect_same(work.run({"report", "--merge", "../shards", "--json", "--emit", "merged.p"}), single);
  EXPECT_EQ(single.json.at("candidates").size(), 4);
  EXPECT_EQ(read_file(work.path() / "merged.p"), read_file(work.path() / "single.p"));
}

TEST_F(Merged, ShardsFromCheckoutsAtDifferentPlaces) {
  Words files;
  for (const std::string place : {"first", "second é"}) {
    copy_in(work, "examples/move", place + "/move");
    work.write(place + "/.git/info/exclude", "# " + place);
    const std::string shard = fmt::format("{}/2", files.size() + 1);
    work.write(files.emplace_back(place + ".json"),
               work.run({"mutate", place + "/move", "--json", "--shard", shard}).out);
  }
  expect_same(work.run({"report", "--merge", files[1], files[0], "--json"}),
              work.run({"mutate", "first/move", "--json"}));
  expect_same(work.run(Words{"report", "--json", "--root", "second é/move", "--merge"} + files),
              work.run({"mutate", "second é/move", "--json"}));
}

}  // namespace
}  // namespace assay::test
