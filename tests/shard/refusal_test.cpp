// Anything short of all the shards of one run is an error, never a result.
#include "shard/support.h"

namespace assay::test {
namespace {

class Shards : public ::testing::Test {
 protected:
  void SetUp() override {
    copy_in(work, "examples/move", "move");
    run_shards(work, job, 3, ".");
  }

  void expect_refusal(const Words& arguments, std::string_view cause) const {
    const Reply reply = work.run(arguments);
    EXPECT_EQ(reply.status, 2) << cause;
    EXPECT_THAT(reply.out, IsEmpty());
    EXPECT_THAT(reply.err, HasSubstr(cause));
  }

  /// With this in place of the third.
  void expect_misfit(const std::string& text, std::string_view cause) const {
    work.write("other.json", text);
    expect_refusal(merge + Words{"1.json", "2.json", "other.json"}, cause);
  }

  const Words job{"test", "move"};
  const Words third{"--json", "--shard", "3/3"};
  const Words merge{"report", "--json", "--merge"};
  Workspace work;
};

TEST_F(Shards, MustEachComeOnce) {
  EXPECT_EQ(work.run(merge + Words{"3.json", "1.json", "2.json"}).status, 0);
  expect_refusal(merge + Words{"1.json", "3.json"}, "shard 2 of 3 is missing");
  expect_refusal(merge + Words{"2.json"}, "shards 1, 3 of 3 are missing");
  expect_refusal(merge + Words{"1.json", "2.json", "3.json", "2.json"}, "shard 2 of 3 is repeated");
  expect_misfit(read_file(work.path() / "1.json"), "it is both 1.json and other.json");
  expect_refusal(merge, "there are no shards");
  expect_refusal({"report", "1.json"}, "is one shard of a run");
  expect_refusal({"report", "1.json", "2.json"}, "add --merge");
  expect_refusal(merge + Words{"1.json", "2.json", "3.json", "--min-score", "80"},
                 "--min-score is for `assay mutate`");
}

TEST_F(Shards, MustBeOfOneRun) {
  expect_misfit(work.run(job + Words{"--json"}).out, "other.json is not a shard");
  expect_misfit(work.run(job + Words{"--json", "--shard", "3/4"}).out, "the number of shards");
  expect_misfit(work.run(Words{"mutate", "move"} + third).out, "they differ in the job");
  expect_misfit(work.run(job + third + Words{"--seed", "1"}).out, "they differ in --seed");
  expect_misfit(work.run(job + third + Words{"-f", "bid"}).out, "they differ in --filter");
  work.write("3.json", work.run(job + third + Words{"-j", "1", "--no-cache"}).out);
  EXPECT_EQ(work.run(merge + Words{"1.json", "2.json", "3.json"}).status, 0);

  work.write("move/sources/added.move", "module 0x42::added {}");
  expect_misfit(work.run(job + third).out, "they differ in the file sources/added.move");
  fs::remove(work.path() / "move/sources/added.move");
  work.shell("echo '// later' >>move/sources/house.move");
  expect_misfit(work.run(job + third).out, "they differ in the file sources/house.move");
}

TEST_F(Shards, MustShareTheirDependenciesAndAllowances) {
  REQUIRE_TOOL("z3");
  fs::rename(work.path() / "move/std", work.path() / "std");
  work.shell("sed -i 's|\"\\(./\\)\\?std\"|\"../std\"|' move/Move.toml");
  run_shards(work, job, 3, ".");
  work.shell("for file in std/sources/*; do echo '// later' >>$file; done");
  expect_misfit(work.run(job + third).out, "they differ in the sources of a dependency");

  work.write("a.smt2", "(assert false)(check-sat)");
  run_shards(work, {"verify", "a.smt2"}, 3, ".");
  work.write("../config/assay/assay.toml", "[verify]\nallow_axioms = [\"magic\"]\n");
  expect_misfit(work.run(Words{"verify", "a.smt2"} + third).out, "they differ in allowed axioms");
}

TEST_F(Shards, DoNotOpenTheGate) {
  run_shards(work, {"mutate", "move", "--fail-on", "never"}, 3, ".");
  EXPECT_EQ(work.run(merge + Words{".", "--min-score", "99"}).status, 1);
  run_shards(work, {"mutate", "move", "--fail-on", "warning"}, 3, ".");
  EXPECT_EQ(work.run(merge + Words{"."}).status, 1);
  EXPECT_EQ(work.run(merge + Words{".", "--fail-on", "error"}).status, 0);
}

TEST_F(Shards, MustBeWholeAndUnchanged) {
  const std::string text = read_file(work.path() / "3.json");
  expect_misfit("", "other.json is empty");
  expect_misfit(text.substr(0, text.size() / 2), "it is not whole");
  Json edited = Json::parse(text);
  work.write("3.json", "\xEF\xBB\xBF" + edited.dump(2) + "\r\n");
  EXPECT_EQ(work.run(merge + Words{"1.json", "2.json", "3.json"}).status, 0);
  edited["shard"]["own"]["tests"].erase(0);
  expect_misfit(edited.dump(), "other.json has changed since assay wrote it");
  edited["shard"]["format"] = 2;
  expect_misfit(edited.dump(), "a newer assay");
}

TEST_F(Shards, AreRefusedWhereTheyMakeNoSense) {
  for (const char* text : {"0/3", "4/3", "3", "1/0", "-1/2", "a/b", "1/1001", "1/2/3"}) {
    expect_refusal(job + Words{fmt::format("--shard={}", text)}, "where I is from 1 to N");
  }
  expect_refusal(job + third + Words{"--lcov", "x.info"}, "excludes");
  expect_refusal(Words{"mutate", "move", "--write-tests", "x.diff"} + third, "excludes");
  expect_refusal(Words{"mine", "--agent", "true"} + third, "--candidates FILE");
  expect_refusal(Words{"verify", "-"} + third, "standard input");
  expect_refusal(job + third + Words{"--filter", "nothing"}, "no test's name holds");
  work.keep_only_tools({});
  expect_refusal({"test", "--slurm", "move"}, "--slurm needs `sbatch`");
}

TEST(StoredShards, OfFormatOneStillMerge) {
  const auto merged = [](const char* job) {
    return Workspace()
        .run({"report", "--merge", source_root() / "tests/shard/format1" / job, "--json"})
        .json;
  };
  EXPECT_EQ(merged("verify").at("verdict"), "refuted");
  EXPECT_EQ(merged("test").at("tests").at(0).at("result"), "fail");
  EXPECT_EQ(merged("mutate").at("survived"), 1);
  EXPECT_EQ(merged("mine").at("candidates").at(0).at("verdict"), "holds");
}

}  // namespace
}  // namespace assay::test
