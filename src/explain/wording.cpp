#include "explain/wording.h"

#include "assemblyscript/source_names.h"
#include "support/concat.h"

namespace whittle {
namespace {

constexpr std::string_view kReuse = "Make one before the loop and reuse it, unless each is kept.";
constexpr std::string_view kJoinOnce =
    "If the loop builds one long string, collect the parts in an array and join them once.";

struct LibraryAllocation {
  std::string_view function, reason, advice;
  bool isAmortized = false;
};

// The library functions whose names do not say, or not in the user's words, why they allocate.
constexpr LibraryAllocation kLibraryAllocations[] = {
    {"__newArray", "An array literal makes a new array.", kReuse},
    {"__newBuffer", "An array literal makes a new array.", kReuse},
    {"String.__concat", "Joining strings makes a new string.", kJoinOnce},
    {"String#concat", "Joining strings makes a new string.", kJoinOnce},
    {"StaticArray#join", "A template string, or `join`, makes a new string.", kJoinOnce},
    {"String.fromCharCode", "Each character becomes a new string.",
     "To build a long string, fill a `Uint16Array` and decode it once."},
    {"String#charAt", "Each character that is read becomes a new string.",
     "`charCodeAt` reads it as a number."},
    {"Array#push", "`push` may have to grow the array.",
     "If the final length is known, create the array with it and assign to the elements.", true},
    {"Array#unshift", "`unshift` may have to grow the array.", {}, true},
    {"Array#__set", "Writing past the end would grow the array.", {}, true},
    {"Map#set", "`set` may have to grow the map.", {}, true},
    {"Map#delete", "`delete` may shrink the map.", {}, true},
    {"Set#add", "`add` may have to grow the set.", {}, true},
    {"Set#delete", "`delete` may shrink the set.", {}, true},
};

struct Remedy {
  std::string_view reasonStart, advice;
};

// By the reasons of explain-allocations.
constexpr Remedy kAllocationRemedies[] = {
    {"is returned", "If callers only read it, have the function fill an object that it is given."},
    {"is stored", "If it replaces an older object, update that one's fields instead."},
    {"is passed to a function value", "Call the function by its name, or pass the fields."},
    {"is passed", "If that function only reads it, pass the fields instead."},
    {"is written while", "Make a new object rather than changing a shared one."},
    {"shares a variable", "Use one variable for each class."},
    {"is compared", "Compare fields rather than references."},
    {"holds a varying", "Use fields in place of an array or a custom `__visit`."},
    {"is accessed other", "Use constant indices, and one type for each field."},
    {"has a size", kReuse},
    {"has too many", kReuse},
};

std::string_view remedyFor(std::string_view reason) {
  for (const Remedy& remedy : kAllocationRemedies) {
    if (reason.starts_with(remedy.reasonStart)) return remedy.advice;
  }
  return {};
}

// Empty unless the function is a constructor.
std::string_view classMadeBy(std::string_view name) {
  if (!name.ends_with(kConstructorSuffix)) return {};
  return name.substr(0, name.size() - kConstructorSuffix.size());
}

Wording wordLibraryAllocation(std::string_view name) {
  for (const LibraryAllocation& known : kLibraryAllocations) {
    if (name == known.function) return {std::string(known.reason), known.advice, known.isAmortized};
  }
  const std::string_view made = classMadeBy(name);
  if (!made.empty()) return {concat({"`new ", made, "` allocates."}), kReuse};
  return {concat({"`", name, "` allocates."}),
          "Call it before the loop if it gives the same each time, or work on the data in place."};
}

Wording wordAllocation(const Remark& remark, const Circumstances& circumstances) {
  const std::string name = shortName(circumstances.entry);
  if (isLibraryName(circumstances.entry)) return wordLibraryAllocation(name);
  const std::string_view made = classMadeBy(name);
  if (made.empty())
    return {concat({"A new object ", remark.reason, "."}), remedyFor(remark.reason)};
  if (!circumstances.isBehindCall)
    return {concat({"The new `", made, "` ", remark.reason, "."}), remedyFor(remark.reason)};
  return {concat({"`new ", made, "` allocates, in a constructor that is not inlined."}),
          favorsSize(circumstances.goal)
              ? "If the object does not outlive the iteration, -O3 can keep it off the heap."
              : kReuse};
}

Wording wordCheck(const Remark& remark, const Circumstances& circumstances) {
  if (!isLibraryName(circumstances.entry)) return {concat({"A check stays: ", remark.reason, "."})};
  const std::string name = shortName(circumstances.entry);
  if (!name.ends_with("Array#__get") && !name.ends_with("Array#__set"))
    return {concat({"`", name, "` makes a check that may abort."})};
  return {circumstances.isBehindCall ? "Indexing calls a function that checks the index."
                                     : concat({"Indexing is checked: ", remark.reason, "."}),
          "If the index is certain to be in range, write `unchecked(...)` around the access."};
}

}  // namespace

Wording wordCost(const Remark& remark, const Circumstances& circumstances) {
  switch (remark.subject) {
    case Subject::Allocation: return wordAllocation(remark, circumstances);
    case Subject::Check: return wordCheck(remark, circumstances);
    case Subject::Barrier: return {"Storing a reference in an object must tell the collector."};
    case Subject::Root:
      return {concat({"References are saved for the collector, because ", remark.reason, "."})};
    default: return {concat({"A reference is counted: ", remark.reason, "."})};
  }
}

}  // namespace whittle
