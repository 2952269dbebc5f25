// The core as a native program, for debuggers, profilers and sanitizers. Users get js/cli.

#include <getopt.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <sstream>

#include "pipeline/json.h"

namespace whittle {
namespace {

struct Command {
  Options options;
  std::string input, output, json;
  bool explain = false;
};

std::vector<std::string> splitList(const char* list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

Command parseCommand(int argc, char** argv) {
  constexpr option kFlags[] = {{"passes", required_argument, nullptr, 'p'},
                               {"skip", required_argument, nullptr, 'k'},
                               {"dump", required_argument, nullptr, 'd'},
                               {"dump-function", required_argument, nullptr, 'f'},
                               {"threads", required_argument, nullptr, 't'},
                               {"json", required_argument, nullptr, 'j'},
                               {"features", required_argument, nullptr, 'F'},
                               {"mappings", required_argument, nullptr, 'm'},
                               {"keep-allocator", no_argument, nullptr, 'a'},
                               {"zero-filled-memory", no_argument, nullptr, 'z'},
                               {"stats", no_argument, nullptr, 's'},
                               {"explain", no_argument, nullptr, 'e'},
                               {"verify", no_argument, nullptr, 'v'},
                               {}};
  Command command;
  Options& options = command.options;
  for (int flag = 0; (flag = getopt_long(argc, argv, "o:O:gS", kFlags, nullptr)) != -1;) {
    switch (flag) {
      case 'o': command.output = optarg; break;
      case 'O': options.level = std::string("O") + optarg; break;
      case 'g': options.debugNames = true; break;
      case 'S': options.text = true; break;
      case 'p': options.passes = splitList(optarg); break;
      case 'k': options.skip = splitList(optarg); break;
      case 'd': options.dump = splitList(optarg); break;
      case 'f': options.dumpFunction = optarg; break;
      case 't': options.threads = std::stoul(optarg); break;
      case 'j': command.json = optarg; break;
      case 'F': options.features = splitList(optarg); break;
      case 'm': options.mappings = optarg; break;
      case 'a': options.keepAllocator = true; break;
      case 'z': options.zeroFilledMemory = true; break;
      case 's': options.stats = true; break;
      case 'e': command.explain = options.stats = true; break;
      case 'v': options.verify = true; break;
      default: throw Error(ErrorCode::BadOption, "see test/native/main.cpp for the flags");
    }
  }
  if (optind + 1 != argc) throw Error(ErrorCode::BadOption, "name one input file");
  command.input = argv[optind];
  return command;
}

std::vector<u8> readFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error(ErrorCode::BadOption, "cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

void writeFile(const std::string& path, std::string_view contents) {
  std::ofstream(path, std::ios::binary) << contents;
}

void printReport(const Report& report, bool explain) {
  for (const PassReport& pass : report.passes) {
    std::printf("%-30s %9.2f ms %+10lld bytes\n", pass.name.c_str(), pass.milliseconds,
                static_cast<long long>(pass.bytes));
  }
  for (size_t i = 0; i < kSubjectCount && !report.passes.empty(); ++i) {
    if (report.removed[i] == 0) continue;
    std::printf("removed %s: %u\n", std::string(nameOf(static_cast<Subject>(i))).c_str(),
                report.removed[i]);
  }
  for (const FunctionReport& function : report.functions) {
    if (explain) {
      std::printf("%7u -> %7u %s\n", function.bytesBefore, function.bytesAfter,
                  function.name.c_str());
    }
    for (const RemarkReport& remark : function.remarks) {
      if (!explain && remark.subject != Subject::Budget) continue;
      std::printf("    %s%s in %s: %s\n", std::string(nameOf(remark.subject)).c_str(),
                  remark.inLoop ? " (loop)" : "", function.name.c_str(), remark.reason.c_str());
    }
  }
}

void run(const Command& command) {
  const Result result = optimize(readFile(command.input), command.options);
  const std::string binary(result.binary.begin(), result.binary.end());
  if (!command.output.empty())
    writeFile(command.output, command.options.text ? result.text : binary);
  if (result.mappings) writeFile(command.output + ".mappings", *result.mappings);
  if (!command.json.empty()) {
    writeFile(command.json, toJson(result));
    return;
  }
  for (const Dump& dump : result.dumps) {
    std::printf(";; %s after %s\n%s\n", dump.function.c_str(), dump.pass.c_str(),
                dump.text.c_str());
  }
  if (command.output.empty()) std::printf("%s", result.text.c_str());
  for (const std::string& warning : result.warnings) std::printf("warning: %s\n", warning.c_str());
  printReport(result.report, command.explain);
}

}  // namespace
}  // namespace whittle

int main(int argc, char** argv) {
  whittle::Command command;
  try {
    command = whittle::parseCommand(argc, argv);
    whittle::run(command);
    return 0;
  } catch (const whittle::Error& error) {
    const std::string json = whittle::toJson(error);
    if (!command.json.empty()) whittle::writeFile(command.json, json);
    std::fprintf(stderr, "%s\n", json.c_str());
    return 1;
  }
}
