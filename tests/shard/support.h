#pragma once

#include <fmt/format.h>

#include "support/assay.h"

namespace assay::test {

using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// Without what says how a run went, rather than what it found.
inline Json substance_of(Json value) {
  if (value.is_object()) {
    value.erase("seconds");
    value.erase("cached");
  }
  if (value.is_structured()) {
    for (Json& inner : value) {
      inner = substance_of(std::move(inner));
    }
  }
  return value;
}

inline void expect_same(const Reply& merged, const Reply& single) {
  ASSERT_TRUE(single.json.is_object()) << single.err;
  ASSERT_TRUE(merged.json.is_object()) << merged.out << merged.err;
  EXPECT_EQ(merged.status, single.status);
  EXPECT_THAT(Json::diff(substance_of(single.json), substance_of(merged.json)), IsEmpty());
}

/// Saves them as `folder`/1.json and so on.
inline std::vector<Reply> run_shards(const Workspace& work, const Words& job, unsigned count,
                                     const fs::path& folder = "../shards") {
  std::vector<Reply> shards;
  for (unsigned index = 1; index <= count; ++index) {
    const Reply& reply = shards.emplace_back(
        work.run(job + Words{"--json", "--shard", fmt::format("{}/{}", index, count)}));
    EXPECT_THAT(reply.status, ::testing::AnyOf(0, 1)) << reply.err;
    work.write(folder / fmt::format("{}.json", index), reply.out);
  }
  return shards;
}

inline void write_small_model(const Workspace& work) {
  work.write("model/Model.pproj",
             "<Project><InputFiles><PFile>Model.p</PFile></InputFiles></Project>");
  work.write("model/Model.p", R"(
event eAsk: (from: machine, id: int);
event eAnswer: (id: int, twice: int);
machine Server {
  start state S {
    on eAsk do (ask: (from: machine, id: int)) {
      send ask.from, eAnswer, (id = ask.id, twice = ask.id * 2);
    }
  }
}
machine Client {
  start state S {
    entry {
      var server: machine;
      server = new Server();
      send server, eAsk, (from = this, id = 1 + choose(9));
      send server, eAsk, (from = this, id = 10 + choose(9));
    }
    on eAnswer do (answer: (id: int, twice: int)) { assert answer.twice > answer.id; }
  }
}
test tcAsks [main=Client]: { Client, Server };
)");
}

inline void copy_in(const Workspace& work, const fs::path& source, const fs::path& name) {
  fs::create_directories((work.path() / name).parent_path());
  fs::copy(source_root() / source, work.path() / name, fs::copy_options::recursive);
}

}  // namespace assay::test
