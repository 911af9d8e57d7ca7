// Which mutants are made, and what becomes of each.
#include "base/text.h"
#include "mutate/packages.h"

namespace assay::test {
namespace {

using ::testing::Contains;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

class RecordedCase : public ::testing::TestWithParam<const char*> {
 protected:
  static fs::path folder() { return source_root() / "tests/cases/mutate" / GetParam(); }
};

TEST_P(RecordedCase, AgreesWithTheRealToolchain) {
  const Reply reply = Workspace().run({"mutate", "--json", folder()});
  ASSERT_EQ(reply.status, 0) << reply.err;
  std::map<std::string, std::string> statuses;
  for (const Json& one : reply.json.at("mutants")) {
    statuses[fmt::format("{}\t{}\t{}\t{}\t{}", one.at("file").get<std::string>(),
                         one.at("line").get<int>(), one.at("column").get<int>(),
                         one.at("original").get<std::string>(),
                         one.at("replacement").get<std::string>())] = one.at("status");
  }
  const std::string table = read_file(folder() / "mutants.tsv");
  std::size_t rows = 0;
  for (const std::string_view row : split_lines(table)) {
    if (row.starts_with("sources/")) {
      const auto cells = split(row, "\t");
      const std::string status =
          statuses[fmt::format("{}", fmt::join(std::span(cells).first(5), "\t"))];
      EXPECT_EQ(status == "uncovered" ? "survived" : status, cells.at(5)) << row;
      ++rows;
    }
  }
  EXPECT_GT(rows, 20);
}

TEST_P(RecordedCase, ShortcutsAndThreadsChangeNothing) {
  const Workspace work;
  const Reply plain = work.run({"mutate", "--json", "-j1", folder()});
  EXPECT_EQ(mutants_in(plain),
            mutants_in(work.run({"mutate", "--json", "--exhaustive", folder()})));
  EXPECT_EQ(plain.out, work.run({"mutate", "--json", "-j4", "--no-cache", folder()}).out);
}

INSTANTIATE_TEST_SUITE_P(Mutate, RecordedCase, ::testing::Values("vesting", "order_queue"));

std::vector<std::string> replacements(std::string_view function, const std::string& name) {
  const MovePackage work(fmt::format("module 0x42::m {{ const ZERO: u64 = 0; {} }}", function));
  const Reply reply = work.mutate({"--no-run", "--operators", name});
  std::vector<std::string> all;
  for (const Json& mutant : reply.status == 0 ? reply.json.at("mutants") : Json::array()) {
    all.push_back(mutant.at("replacement"));
  }
  EXPECT_THAT(reply.err, ::testing::AnyOf(IsEmpty(), HasSubstr("no mutants")));
  return all;
}

TEST(Operators, FollowMoveMutatorsRules) {
  const std::string binary = "binary_operator_replacement";
  EXPECT_THAT(replacements("fun f(a: u8) { a += 2; }", binary),
              UnorderedElementsAre("-=", "*=", "/=", "%="));
  EXPECT_THAT(replacements("fun f(a: u64): bool { a == ZERO }", binary),
              UnorderedElementsAre("!=", "<", ">", ">="));
  EXPECT_THAT(replacements("fun f(a: u8): bool { 0 < a }", binary),
              UnorderedElementsAre("==", ">", "<=", ">="));
  EXPECT_THAT(replacements("fun f(a: i8): bool { a > 0 }", binary), Contains("!="));
  EXPECT_THAT(replacements("fun f(a: bool): bool { a == a }", binary), ElementsAre("!="));
  EXPECT_THAT(replacements("fun f(a: u8, b: u8): u8 { (a + b) - (b - b) }", "binary_operator_swap"),
              ElementsAre("(b - b) - (a + b)"));
  EXPECT_THAT(replacements("fun f(): u8 { 1 }", "literal_replacement"),
              UnorderedElementsAre("0", "2", "255"));
  EXPECT_THAT(replacements("fun f(): u64 { ZERO }", "literal_replacement"),
              UnorderedElementsAre("1", "18446744073709551615"));
  EXPECT_THAT(replacements("fun f(): address { @0x0 }", "literal_replacement"),
              ElementsAre("@0x" + std::string(64, 'F')));
  EXPECT_THAT(replacements("fun f(a: bool) { while (a) break }", "if_else_replacement"),
              UnorderedElementsAre("true", "false", "!(a)"));
  EXPECT_THAT(replacements("fun f(a: bool): bool { ((!a)) }", "unary_operator_replacement"),
              ElementsAre(" "));
  EXPECT_THAT(
      replacements("fun f() { 'a: loop { loop break; break 'a } }", "break_continue_replacement"),
      UnorderedElementsAre("continue", "{}"));
  EXPECT_THAT(replacements("fun f(n: u8) { for (i in n..n) {}; spec { assert n > 0; } }", binary),
              IsEmpty());
  EXPECT_THAT(replacements("fun f(a: u8): (u8, bool) { (a, true) }", "replace_body"),
              ElementsAre("{ (0, false) }"));
  EXPECT_THAT(replacements("fun f(): bool { false }", "replace_body"), ElementsAre("{ true }"));
}

TEST(Operators, HeavyIsMoveMutatorsSeven) {
  const MovePackage work(vault);
  EXPECT_THAT(values_of(work.mutate({"--mode", "heavy"}), "operator"),
              ElementsAre("binary_operator_replacement", "binary_operator_swap", "delete_statement",
                          "if_else_replacement", "literal_replacement"));
  EXPECT_THAT(values_of(work.mutate({"--mode", "light"}), "operator"),
              ElementsAre("binary_operator_swap", "delete_statement"));
}

TEST(Verdicts, ADroppedAccessCheckSurvivesAndComesFirst) {
  const Reply reply = MovePackage(vault).mutate();
  EXPECT_EQ(reply.status, 0);
  EXPECT_THAT(mutants_in(reply, 11),
              Contains("require_admin(who) => { if (false) { require_admin(who); } }: survived"));
  EXPECT_THAT(reply.json.at("findings").at(0).at("message"), HasSubstr("`assert!(borrow_global"));
  EXPECT_THAT(reply.json.at("findings").at(1).at("message"),
              HasSubstr("`require_admin(who)` is deleted"));
  EXPECT_EQ(reply.json.at("findings").at(0).at("level"), "warning");
}

TEST(Verdicts, AddUpToTheScore) {
  const Reply reply = MovePackage(vault).mutate();
  const Json& killed = mutant_at(reply, 13, "+");
  EXPECT_EQ(killed.at("killed_by"), "0x42::vault::pays");
  EXPECT_EQ(killed.at("column"), 17);
  EXPECT_EQ(killed.at("function"), "vault::withdraw");
  EXPECT_EQ(mutant_at(reply, 12, ">=").at("status"), "survived");
  EXPECT_EQ(mutant_at(reply, 5, "8").at("status"), "uncovered");
  EXPECT_EQ(mutant_at(reply, 15, "-").at("status"), "uncovered");
  std::map<std::string, double> counts;
  for (const Json& mutant : reply.json.at("mutants")) {
    ++counts[mutant.at("status")];
  }
  EXPECT_DOUBLE_EQ(
      reply.json.at("score"),
      counts["killed"] / (counts["killed"] + counts["survived"] + counts["uncovered"]));
}

TEST(Verdicts, WhatDoesNotCompileIsInvalid) {
  const Reply reply = MovePackage(R"(module 0x42::m {
    struct Coin has key { value: u64 }
    fun keep(s: &signer, coin: Coin) { move_to(s, coin) }
    fun more(a: u64, b: u64): bool { a>b }
    fun read(): u64 acquires Coin { if (true) 1 else abort Coin[@0x1].value }
    #[test(s = @0x1)] fun t(s: signer) acquires Coin { keep(&s, Coin { value: read() }); assert!(more(2, 1)); }
})")
                          .mutate();
  EXPECT_THAT(mutants_in(reply, 3), Contains("move_to(s, coin) => {}: invalid"));
  EXPECT_THAT(mutants_in(reply, 4), Contains("> => <: invalid"));
  EXPECT_THAT(mutant_at(reply, 3, "{}").at("reason"), HasSubstr("drop"));
  EXPECT_EQ(mutant_at(reply, 3, "{}").at("killed_by"), "");
}

TEST(Verdicts, ACallersNeedlessAcquiresIsInvalid) {
  const Reply reply = MovePackage(R"(module 0x42::m {
    struct R has key, drop {}
    inline fun take() { if (exists<R>(@0x2) || move_from<R>(@0x1) == R {}) (); }
    fun outer() acquires R { take() }
    #[test, expected_failure] fun t() acquires R { outer() }
})")
                          .mutate({"--mutate-functions", "take"});
  EXPECT_THAT(mutant_at(reply, 3, "true").at("reason"), HasSubstr("`outer` does not acquire"));
  EXPECT_THAT(mutants_in(reply, 3), Contains(::testing::EndsWith("== R {}) (); } }: killed")));
}

TEST(Verdicts, AKillByTheStepLimitSaysSo) {
  const std::string_view source = R"(module 0x42::m {
    fun spin(n: u64) { let i = 0; while (i < n) i = i + 1; abort 1 }
    #[test, expected_failure(abort_code = 1)] fun t() { spin(3) }
})";
  const Reply reply = MovePackage(source).mutate();
  EXPECT_EQ(mutant_at(reply, 2, "*").at("status"), "killed");
  EXPECT_THAT(mutant_at(reply, 2, "*").at("reason"), HasSubstr("steps"));
  EXPECT_EQ(mutant_at(reply, 2, "-").at("reason"), "");
  // The toolchain's own limit would satisfy this test.
  EXPECT_EQ(mutant_at(MovePackage(replaced(source, "(abort_code = 1)", "")).mutate(), 2, "*")
                .at("status"),
            "survived");
}

TEST(Verdicts, ALongLoopIsNotAnEndlessOne) {
  const Reply reply = MovePackage(R"(module 0x42::m {
    fun idle() { let i: u16 = 0; while (i < 10) { for (j in 0..20) {}; i = i + 1 } }
    #[test] fun t() { idle() }
})")
                          .mutate({"--operators", "literal_replacement", "--max-steps", "8000000"});
  EXPECT_THAT(mutants_in(reply), Contains("10 => 65535: survived"));
}

TEST(Verdicts, ALiteralWithNoDefaultTypeIsInvalid) {
  const Reply reply = MovePackage(R"(module 0x42::m {
    fun bit(a: u8): u128 { ((1u128 << a) as u128) }
    #[test] fun t() { assert!(bit(1) == 2) }
})")
                          .mutate();
  EXPECT_EQ(mutant_at(reply, 2, "340282366920938463463374607431768211455").at("status"), "invalid");
}

TEST(Verdicts, WhatOnlyATestThatCannotRunCouldJudgeIsUnknown) {
  const MovePackage work(R"(module 0x42::m {
    native fun exotic();
    fun before(x: u8): u8 { x + 2 }
    fun after(x: u8): u8 { x + 2 }
    fun guarded(x: u8): u8 { if (x > 5) exotic(); x }
    #[test] fun stops() { assert!(before(1) == 3); exotic(); assert!(after(1) == 3); }
    #[test] fun runs() { assert!(guarded(1) == 1); }
})");
  const Reply reply = work.mutate();
  EXPECT_EQ(mutant_at(reply, 3, "*").at("status"), "unknown");
  EXPECT_EQ(mutant_at(reply, 4, "*").at("status"), "unknown");
  EXPECT_EQ(mutant_at(reply, 5, "true").at("status"), "unknown");
  EXPECT_THAT(mutant_at(reply, 4, "*").at("reason"), HasSubstr("m::exotic"));

  const Reply none = work.mutate({"--mutate-functions", "after"});
  EXPECT_EQ(none.status, 1);
  EXPECT_TRUE(none.json.at("score").is_null());
  const Reply gated = work.mutate({"--operators", "replace_body", "--min-score", "50"});
  EXPECT_EQ(gated.json.at("score"), 1.0);
  EXPECT_THAT(gated.finding("low-score").at("message"), HasSubstr("33.3%"));
}

TEST(Verdicts, TheTextIsWhatRuns) {
  // As a tree, (4 - 2) * 2 would pass.
  const Reply reply = MovePackage(R"(module 0x42::m {
    fun f(a: u64, b: u64, c: u64): u64 { a / b * c }
    #[test] fun t() { assert!(f(4, 2, 2) == 4); }
})")
                          .mutate();
  EXPECT_EQ(mutant_at(reply, 2, "-").at("status"), "killed");
}

TEST(Verdicts, AnEditThatNeverRunsCanStillChangeAType) {
  const Reply reply = MovePackage(R"(module 0x42::m {
    fun f(flag: bool) { let x = 255;
        if (flag) x = 7u8;
        x + 1; }
    #[test, expected_failure(arithmetic_error, location = Self)] fun t() { f(false) }
})")
                          .mutate();
  EXPECT_EQ(mutant_at(reply, 3, "8").at("status"), "killed");
}

TEST(Verdicts, InlinedCodeAndLambdasAreMutatedOnce) {
  const Reply reply = MovePackage(R"(module 0x42::m {
    inline fun twice(x: u64): u64 { x * 2 }
    fun a(): u64 { twice(2) }
    fun b(): u64 { twice(5) }
    fun adder(n: u64): |u64|u64 has drop { |x| x + n }
    inline fun never(x: u64): u64 { x * 2 }
    #[test] fun ta() { assert!(a() == 4); }
    #[test] fun tb() { assert!(b() == 10); }
    #[test] fun tc() { assert!(adder(2)(2) == 4); }
})")
                          .mutate({"--operators", "binary_operator_replacement"});
  EXPECT_EQ(mutants_in(reply, 2).size(), 4);
  EXPECT_EQ(mutant_at(reply, 2, "+").at("killed_by"), "0x42::m::tb");
  EXPECT_THAT(mutants_in(reply, 5), UnorderedElementsAre("+ => -: killed", "+ => *: survived",
                                                         "+ => /: killed", "+ => %: killed"));
  EXPECT_EQ(mutant_at(reply, 6, "+").at("status"), "uncovered");
}

TEST(Baseline, MustPassWhereItBearsOnTheSelection) {
  const MovePackage work(replaced(vault, "== 7", "== 8"));
  const Reply reply = work.mutate();
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.err,
              StartsWith("sources/m.move:20:9: error: the baseline fails: 0x42::vault::pays"));
  EXPECT_EQ(work.mutate({"--mutate-functions", "unused"}).json.at("score"), 0.0);
}

TEST(Baseline, NothingToJudgeGivesNoScore) {
  const Reply untested = MovePackage("module 0x42::m { fun f(): u8 { 1 } }").mutate();
  EXPECT_EQ(untested.status, 2);
  EXPECT_THAT(untested.err, HasSubstr("no score: this package has no tests"));
  const Reply empty = MovePackage("module 0x42::m { fun f() {} #[test] fun t() { f() } }").mutate();
  EXPECT_EQ(empty.status, 2);
  EXPECT_THAT(empty.err, HasSubstr("no mutants"));
}

TEST(Matrix, NamesTestsThatCanGoTogether) {
  const Reply reply = MovePackage(R"(module 0x42::m {
    fun f(x: u64): u64 { x + 1 }
    fun g(x: u64): u64 { x + 1 }
    #[test] fun idle() { }
    #[test] fun same() { assert!(f(5) == 6); }
    #[test] fun twin() { assert!(f(5) == 6); }
    #[test] fun sole() { assert!(g(5) == 6); }
})")
                          .mutate({"--matrix"});
  std::vector<std::string> rows;
  for (const Json& row : reply.json.at("matrix")) {
    rows.push_back(fmt::format("{} {} {} {}", row.at("name").get<std::string>(),
                               row.at("kills").dump(), row.at("sole_kills").dump(),
                               row.at("removable").dump()));
  }
  EXPECT_THAT(rows, ElementsAre("0x42::m::idle 0 0 true", "0x42::m::same 8 0 true",
                                "0x42::m::twin 8 0 false", "0x42::m::sole 8 8 false"));
}

}  // namespace
}  // namespace assay::test
