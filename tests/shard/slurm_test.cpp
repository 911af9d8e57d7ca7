#include "base/text.h"
#include "shard/support.h"
#include "support/full_run.h"

namespace assay::test {
namespace {

class OnSlurm : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_FULL_RUN();
    REQUIRE_TOOL("sbatch");
    copy_in(work, "examples/move", "my $(move)");
  }

  /// In the script, `job` mutates the package on Slurm, and `queued` waits for an array's id.
  Reply run(std::string_view script) const {
    work.write("../script", fmt::format(R"sh(
      job() {{ exec "$ASSAY" mutate --slurm 'my $(move)' --json "$@"; }}
      queued() {{ until squeue -h -o %F | grep -m1 .; do sleep 0.1; done; }}
      {})sh",
                                        script));
    const Reply reply = work.shell(
        shell_quoted((source_root() / "tests/shard/with-slurm").native()) + " bash ../script");
    for (const fs::path& left : fs::directory_iterator(work.outside() / "cache/assay")) {
      EXPECT_FALSE(fs::exists(left / "shard.sh"));
    }
    return reply;
  }

  Reply single() const { return work.run({"mutate", "my $(move)", "--json", "--min-score", "99"}); }

  Workspace work;
};

TEST_F(OnSlurm, GivesASingleRunsResultAndFiles) {
  const Reply reply = run("SQUEUE_STATES=PD job --min-score 99 --sarif out.sarif --output out.txt");
  EXPECT_THAT(reply.err, Not(HasSubstr("lost")));
  expect_same(reply, single());
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(read_file(work.path() / "out.sarif"), HasSubstr("low-score"));
  EXPECT_THAT(read_file(work.path() / "out.txt"), HasSubstr("house.move"));
}

TEST_F(OnSlurm, RunsTheOtherJobs) {
  REQUIRE_TOOL("z3");
  write_small_model(work);
  copy_in(work, "examples/smt", "smt");
  for (const std::string job : {"verify smt", "test model -s 500", "mine model -s 50 --top 3"}) {
    expect_same(run(fmt::format("\"$ASSAY\" {} --json --slurm 2 -j 1", job)),
                work.shell(fmt::format("\"$ASSAY\" {} --json", job)));
  }
}

TEST_F(OnSlurm, GivesAnotherHostACacheOfItsOwn) {
  expect_same(
      run(R"sh(export -f job; unshare --uts bash -c 'hostname login; job --min-score 99')sh"),
      single());
  const fs::path cache = work.outside() / "cache/assay";
  EXPECT_TRUE(fs::exists(cache / "nodes/localhost/assay/cache.sqlite"));
  EXPECT_TRUE(fs::equivalent(cache / "nodes/localhost/assay/git", cache / "git"));
}

TEST_F(OnSlurm, SubmitsALostShardAgain) {
  const Reply reply = run(R"sh(
    job --min-score 99 --sbatch=--hold &
    scancel "$(queued)_2"
    while kill -0 $! 2>/dev/null; do squeue -h -o %F | xargs -r scontrol release; sleep 0.2; done
    wait $!)sh");
  expect_same(reply, single());
  EXPECT_THAT(reply.err, HasSubstr("Slurm lost 1 shard (2); submitting again"));
}

TEST_F(OnSlurm, GivesNoResultIfAShardIsAlwaysLost) {
  const Reply reply = run(R"sh(
    job --sbatch=--hold &
    while kill -0 $! 2>/dev/null; do scancel --user=root; sleep 0.2; done
    wait $!)sh");
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.out, IsEmpty());
  EXPECT_THAT(reply.err, HasSubstr("Slurm lost shard 1 of 4 on each of 3 tries"));
}

TEST_F(OnSlurm, SaysWhyTheJobCouldNotBeDone) {
  const Reply reply = run("(job --sbatch=--partition=none); job --mutate-functions absent");
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.err, HasSubstr("Slurm did not take the job"));
  EXPECT_THAT(reply.err, HasSubstr("could not do the job"));
  EXPECT_THAT(reply.err, HasSubstr("absent"));
}

TEST_F(OnSlurm, CancelsTheArrayWhenInterrupted) {
  const Reply reply = run(R"sh(
    job --sbatch=--hold &
    queued >/dev/null; kill $!; wait $!
    echo "status $?, queue: $(squeue -h)")sh");
  EXPECT_EQ(reply.out, "status 143, queue: \n");
}

}  // namespace
}  // namespace assay::test
