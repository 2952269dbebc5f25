// The core's entry points for JavaScript. js/bindings.d.ts has their types.

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <new>
#include <stdexcept>

#include "pipeline/json.h"
#include "pipeline/optimize.h"

namespace whittle {
namespace {

using emscripten::typed_memory_view;
using emscripten::val;

std::vector<u8> toBytes(const val& array) {
  std::vector<u8> bytes(array["length"].as<size_t>());
  val(typed_memory_view(bytes.size(), bytes.data())).call<void>("set", array);
  return bytes;
}

val fromBytes(std::span<const u8> bytes) {
  return val(typed_memory_view(bytes.size(), bytes.data())).call<val>("slice");
}

template <typename T>
void assign(T& field, const val& value) {
  if (!value.isUndefined()) field = value.as<T>();
}

template <typename T>
void assign(std::vector<T>& field, const val& value) {
  if (!value.isUndefined()) field = emscripten::vecFromJSArray<T>(value);
}

template <typename T>
void assign(std::optional<T>& field, const val& value) {
  if (!value.isUndefined()) assign(field.emplace(), value);
}

Options toOptions(const val& object) {
  Options options;
  assign(options.level, object["level"]);
  assign(options.passes, object["passes"]);
  assign(options.skip, object["skip"]);
  assign(options.dump, object["dump"]);
  assign(options.dumpFunction, object["dumpFunction"]);
  assign(options.features, object["features"]);
  assign(options.stripSections, object["stripSections"]);
  assign(options.mappings, object["mappings"]);
  assign(options.librarySources, object["librarySources"]);
  assign(options.sourceMapUrl, object["sourceMapUrl"]);
  assign(options.debugNames, object["debugNames"]);
  assign(options.text, object["text"]);
  assign(options.stats, object["stats"]);
  assign(options.verify, object["verify"]);
  assign(options.keepAllocator, object["keepAllocator"]);
  assign(options.zeroFilledMemory, object["zeroFilledMemory"]);
  assign(options.threads, object["threads"]);
  if (const val callback = object["onProgress"]; !callback.isUndefined()) {
    options.onProgress = [callback](const Progress& progress) {
      const bool goesOn = callback(std::string(progress.stage), progress.fraction).isTrue();
      if (!goesOn) throw std::runtime_error("cancelled");
    };
  }
  return options;
}

// Runs `action`, which fills in a reply. A refusal becomes the reply's JSON.
template <typename Action>
val reply(const Action& action) {
  val object = val::object();
  try {
    action(object);
  } catch (const Error& error) {
    object.set("json", toJson(error));
  } catch (const std::bad_alloc&) {
    object.set("json", toJson(Error(ErrorCode::OutOfMemory, "Out of memory")));
  } catch (const std::exception& error) {
    object.set("json", toJson(Error(ErrorCode::Internal, error.what())));
  }
  return object;
}

val optimizeBytes(const val& input, const val& options) {
  return reply([&](val& object) {
    const Result result = optimize(toBytes(input), toOptions(options));
    object.set("json", toJson(result));
    object.set("binary", fromBytes(result.binary));
    object.set("text", result.text);
    if (result.mappings) object.set("mappings", *result.mappings);
  });
}

val validateBytes(const val& input) {
  return reply([&](val& /*object*/) { validate(toBytes(input)); });
}

val describePasses() {
  val passes = val::array();
  for (const auto& [name, summary] : listPasses()) {
    val pass = val::object();
    pass.set("name", std::string(name));
    pass.set("summary", std::string(summary));
    passes.call<void>("push", pass);
  }
  return passes;
}

val describeSchedule(const std::string& level) {
  val names = val::array();
  for (const std::string_view name : listSchedule(level)) {
    names.call<void>("push", std::string(name));
  }
  return names;
}

}  // namespace

EMSCRIPTEN_BINDINGS(whittle) {
  emscripten::function("optimize", &optimizeBytes);
  emscripten::function("validate", &validateBytes);
  emscripten::function("listPasses", &describePasses);
  emscripten::function("listSchedule", &describeSchedule);
}

}  // namespace whittle
