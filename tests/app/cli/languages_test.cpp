// Names in any script, and locales that write numbers in another way.

#include <clocale>

#include "app/session/session_file.hpp"
#include "tests/app/cli/command_line.hpp"
#include "tests/support/file_builders.hpp"
#include "tests/support/locale.hpp"
#include "tests/support/pipelines.hpp"

namespace warplight::testing {
namespace {

namespace fs = std::filesystem;

class Languages : public CommandLine {
 protected:
  static Answer succeed(const std::vector<std::string>& arguments) {
    Answer answer = call(arguments);
    EXPECT_EQ(answer.status, 0) << answer.messages;
    return answer;
  }

  /// With `name` for both the folder and the files.
  void work_on(const std::string& name) {
    SCOPED_TRACE(name);
    fs::create_directory(name);
    const std::string stem = name + "/" + name;
    write_image(stem + ".png", {10, 20});
    const std::string with = "add:with=\"" + stem + ".png\"";
    for (const char* extension : {".jpg", ".tif", ".exr", ".webp", ".npy", ".mtx", ".csv"}) {
      io::write_file(stem + extension, matrix_of({{1, 0}}));
      EXPECT_NO_THROW(succeed({"info", stem + extension, "--json"}).json());
      fs::remove(stem + extension);
    }
    // matio opens the file by itself.
    EXPECT_EQ(rows_in(folder.write(name + ".mat", matlab_file(matlab_doubles({1, 1}, "x", {7})))),
              Rows{{7}});

    EXPECT_NO_THROW(
        succeed({"run", stem + ".png", "--op", with, "-o", name + ".tif", "--json"}).json());
    EXPECT_EQ(rows_in(name + ".tif"), (Rows{{20, 40}}));

    session::save_session(stem + ".warplight",
                          {{.sources = {{name + ".tif"}}, .steps = steps_of({with})}});
    succeed({"run", stem + ".warplight", "-o", name + ".npy"});
    EXPECT_EQ(rows_in(name + ".npy"), (Rows{{30, 60}}));

    succeed({"batch", name, "--op", "threshold:value=0.05", "--op", "label", "--op", "regions",
             "--table", name + ".csv"});
    EXPECT_NO_THROW(succeed({"batch", name, "--session", stem + ".warplight", "--out-dir",
                             name + " out", "--json"})
                        .json());
    EXPECT_EQ(rows_in(name + " out/" + name + ".png"), (Rows{{20, 40}}));
    EXPECT_THAT(contents_of(name + ".csv"), HasSubstr(name + ".png"));
    EXPECT_THAT(call({"info", name + ".gone"}).messages, HasSubstr(name + ".gone: no such file"));
  }

  void work_on_every_name() {
    for (const char* name : {"two words, and a comma", "Zürich été", "e\u0301te\u0301", "写真 행렬",
                             "صورة מטריצה", "🙂", "caf\xe9 \xff"})
      work_on(name);
  }
};

TEST_F(Languages, AnyNameWorksInThePlainLocale) {
  const ScopedLocale locale("C");
  work_on_every_name();
}

TEST_F(Languages, AnyNameWorksInLatin1) {
  const ScopedLocale locale("de_DE.ISO-8859-1");
  work_on_every_name();
}

TEST_F(Languages, ADecimalCommaChangesNoNumberAndNoName) {
  folder.write("a.csv", "0.5,1234.25\n");
  folder.write("my.cu",
               "float gain = 0.5f;  // @slider 0.25 1.5\nfloat pixel(int x, int y, Texture a) { "
               "return gain * 1.5f * a.at(x, y).x; }");
  folder.write(
      "s.warplight",
      R"({"warplight": 1, "inputs": [{"path": "a.csv"}], "steps": [{"op": "add", "parameters": {"value": 0.25}}]})");
  const auto outputs = [] {
    std::vector<std::string> texts;
    for (const char* name : {"out.csv", "out.mtx"}) {
      succeed({"run", "s.warplight", "--op", "multiply:value=1.5", "-o", name});
      texts.push_back(contents_of(name));
    }
    succeed({"run", "a.csv", "--op", "kernel:file=my.cu,gain=0.25", "-o", "out.csv"});
    texts.push_back(contents_of("out.csv"));
    // XGBoost is handed its settings as text.
    succeed({"run", "--op", "blobs:rows=200,spread=2.5", "--op",
             "boost:target=1,trees=3,rate=0.25,lambda=0.5,row_share=0.75,variant=cpu", "-o",
             "out.csv"});
    texts.push_back(contents_of("out.csv"));
    texts.push_back(succeed({"info", "a.csv"}).out);
    texts.push_back(succeed({"info", "a.csv", "--json"}).out);
    texts.push_back(succeed({"ops", "--json"}).out);
    return texts;
  };
  const std::vector<std::string> plain = outputs();
  EXPECT_EQ(plain[0], "1.125,1851.75\n");
  EXPECT_EQ(plain[2], "0.1875,462.84375\n");

  const ScopedLocale locale("de_DE.UTF-8");
  ASSERT_STREQ(std::localeconv()->decimal_point, ",");
  const std::vector<std::string> german = outputs();
  for (std::size_t i = 0; i < plain.size(); ++i)
    EXPECT_TRUE(german[i] == plain[i]) << german[i].substr(0, 300);
  work_on_every_name();
}

}  // namespace
}  // namespace warplight::testing
