#include "pipeline/json.h"

namespace whittle {
namespace {

std::string jsonString(std::string_view text) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string json = "\"";
  for (const char letter : text) {
    if (static_cast<u8>(letter) < ' ') {
      json += "\\u00";
      json += {kHexDigits[letter >> 4], kHexDigits[letter & 15]};
      continue;
    }
    if (letter == '"' || letter == '\\') json += '\\';
    json += letter;
  }
  return json + '"';
}

template <typename Item, typename Convert>
std::string jsonArray(const std::vector<Item>& items, Convert convert) {
  std::string json = "[";
  for (const Item& item : items) json += (json.size() > 1 ? "," : "") + convert(item);
  return json + ']';
}

class JsonObject {
 public:
  JsonObject& json(std::string_view key, std::string_view value) {
    fields_ += fields_.empty() ? "\"" : ",\"";
    fields_.append(key).append("\":").append(value);
    return *this;
  }
  JsonObject& text(std::string_view key, std::string_view value) {
    return json(key, jsonString(value));
  }
  JsonObject& number(std::string_view key, u32 value) {
    return value == kNone ? *this : json(key, std::to_string(value));
  }
  // Lines and columns count from 1 here, as editors do.
  JsonObject& location(std::string_view key, Location value) {
    if (value.source == kNone) return *this;
    JsonObject object;
    object.number("source", value.source).number("line", value.line + 1);
    return json(key, object.number("column", value.column + 1).close());
  }
  std::string close() const { return '{' + fields_ + '}'; }

 private:
  std::string fields_;
};

std::string countsToJson(const std::array<u32, kSubjectCount>& counts) {
  JsonObject object;
  for (size_t i = 0; i < kSubjectCount; ++i)
    object.number(nameOf(static_cast<Subject>(i)), counts[i]);
  return object.close();
}

std::string passToJson(const PassReport& pass) {
  const auto microseconds = static_cast<u64>(pass.milliseconds * 1000);
  return JsonObject()
      .text("name", pass.name)
      .json("milliseconds", std::to_string(microseconds) + "e-3")
      .json("bytes", std::to_string(pass.bytes))
      .close();
}

std::string subjectToJson(Subject subject) { return jsonString(nameOf(subject)); }

std::string remarkToJson(const RemarkReport& remark) {
  return JsonObject()
      .text("subject", nameOf(remark.subject))
      .json("inLoop", remark.inLoop ? "true" : "false")
      .text("reason", remark.reason)
      .location("location", remark.location)
      .close();
}

std::string costToJson(const CostReport& cost) {
  JsonObject object;
  object.text("subject", nameOf(cost.subject)).text("reason", cost.reason);
  if (!cost.advice.empty()) object.text("advice", cost.advice);
  return object.text("function", cost.function)
      .number("loopDepth", cost.loopDepth)
      .location("location", cost.location)
      .location("calledAt", cost.calledAt)
      .close();
}

std::string exportToJson(const ExportReport& exported) {
  return JsonObject()
      .text("name", exported.name)
      .json("params", jsonArray(exported.params, jsonString))
      .json("results", jsonArray(exported.results, jsonString))
      .close();
}

std::string functionToJson(const FunctionReport& function) {
  return JsonObject()
      .text("name", function.name)
      .number("inputIndex", function.inputIndex)
      .number("outputIndex", function.outputIndex)
      .number("bytesBefore", function.bytesBefore)
      .number("bytesAfter", function.bytesAfter)
      .json("removed", countsToJson(function.removed))
      .json("remarks", jsonArray(function.remarks, remarkToJson))
      .close();
}

std::string reportToJson(const Report& report) {
  return JsonObject()
      .text("runtime", report.runtime)
      .json("features", jsonArray(report.features, jsonString))
      .json("exports", jsonArray(report.exports, exportToJson))
      .json("removed", countsToJson(report.removed))
      .json("passes", jsonArray(report.passes, passToJson))
      .json("functions", jsonArray(report.functions, functionToJson))
      .json("costs", jsonArray(report.costs, costToJson))
      .json("unexamined", jsonArray(report.unexamined, subjectToJson))
      .close();
}

std::string dumpToJson(const Dump& dump) {
  return JsonObject()
      .text("pass", dump.pass)
      .text("function", dump.function)
      .text("text", dump.text)
      .close();
}

}  // namespace

std::string_view nameOf(Subject subject) {
  constexpr std::array<std::string_view, kSubjectCount> kNames = {
      "retain", "release", "root", "barrier", "check", "allocation", "budget"};
  return kNames[static_cast<size_t>(subject)];
}

std::string toJson(const Result& result) {
  return JsonObject()
      .json("report", reportToJson(result.report))
      .json("warnings", jsonArray(result.warnings, jsonString))
      .json("dumps", jsonArray(result.dumps, dumpToJson))
      .close();
}

std::string toJson(const Error& error) {
  constexpr std::string_view kCodes[] = {"not-wasm",       "malformed",     "invalid",
                                         "unsupported",    "limit",         "bad-option",
                                         "bad-source-map", "out-of-memory", "internal"};
  JsonObject object;
  object.text("code", kCodes[static_cast<size_t>(error.code)])
      .text("message", error.message)
      .number("offset", error.offset)
      .number("functionIndex", error.functionIndex);
  if (!error.functionName.empty()) object.text("functionName", error.functionName);
  return JsonObject().json("error", object.close()).close();
}

}  // namespace whittle
