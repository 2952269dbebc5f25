#include "wasm/sections/names.h"

namespace whittle {
namespace {

// By subsection id.
enum class NameSpace : u8 {
  Module,
  Function,
  Local,
  Label,
  Type,
  Table,
  Memory,
  Global,
  Element,
  Data,
  Field,
  Tag
};

constexpr bool isNested(NameSpace space) {
  return space == NameSpace::Local || space == NameSpace::Field;
}

// Calls `visit` with the vector of things that a subsection is indexed by, if Module has it.
template <typename SomeModule, typename Visit>
void withItemsOf(SomeModule& module, NameSpace space, Visit visit) {
  switch (space) {
    case NameSpace::Function:
    case NameSpace::Local: return visit(module.functions);
    case NameSpace::Type:
    case NameSpace::Field: return visit(module.types);
    case NameSpace::Table: return visit(module.tables);
    case NameSpace::Memory: return visit(module.memories);
    case NameSpace::Global: return visit(module.globals);
    case NameSpace::Element: return visit(module.elements);
    case NameSpace::Data: return visit(module.data);
    case NameSpace::Tag: return visit(module.tags);
    default: return;
  }
}

void readNameMap(ByteReader& in, FunctionRef<void(u32, std::string_view)> assign) {
  for (u32 left = in.count("names"); left > 0; --left) {
    const u32 index = in.varU32();
    assign(index, in.name());
  }
}

// Null unless the owner has a local or field of that index.
std::string* nestedName(Module& module, NameSpace space, u32 owner, u32 index) {
  const bool isLocal = space == NameSpace::Local;
  if (owner >= (isLocal ? module.functions.size() : module.types.size())) return nullptr;
  const size_t count =
      isLocal ? module.functions[owner].code.locals.size() : module.types[owner].fields.size();
  if (index >= count) return nullptr;
  std::vector<std::string>& names =
      isLocal ? module.functions[owner].localNames : module.types[owner].fieldNames;
  if (names.size() <= index) names.resize(index + 1);
  return &names[index];
}

void readNameSubsection(ByteReader in, NameSpace space, Module& module) {
  if (space == NameSpace::Module) {
    module.name = in.name();
  } else if (isNested(space)) {
    for (u32 left = in.count("names"); left > 0; --left) {
      const u32 owner = in.varU32();
      readNameMap(in, [&](u32 index, std::string_view name) {
        if (std::string* slot = nestedName(module, space, owner, index)) *slot = name;
      });
    }
  } else {
    withItemsOf(module, space, [&](auto& items) {
      readNameMap(in, [&](u32 index, std::string_view name) {
        if (index < items.size()) items[index].name = name;
      });
    });
  }
}

// Collects the entries of a map from indices, leaving out the empty ones.
class NameMapWriter {
 public:
  void add(u32 index, std::string_view name) {
    if (name.empty()) return;
    startEntry(index);
    entries_.name(name);
  }
  void addNested(u32 index, std::span<const std::string> names) {
    NameMapWriter inner;
    for (u32 i = 0; i < names.size(); ++i) inner.add(i, names[i]);
    if (inner.empty()) return;
    startEntry(index);
    inner.moveTo(entries_);
  }
  bool empty() const { return count_ == 0; }
  void moveTo(ByteWriter& out) {
    out.varU32(count_);
    out.bytes(entries_.take());
  }

 private:
  void startEntry(u32 index) {
    ++count_;
    entries_.varU32(index);
  }

  u32 count_ = 0;
  ByteWriter entries_;
};

NameMapWriter collectNames(const Module& module, NameSpace space) {
  NameMapWriter map;
  withItemsOf(module, space, [&](const auto& items) {
    for (u32 i = 0; i < items.size(); ++i) {
      if (space == NameSpace::Local) {
        map.addNested(i, module.functions[i].localNames);
      } else if (space == NameSpace::Field) {
        map.addNested(i, module.types[i].fieldNames);
      } else {
        map.add(i, items[i].name);
      }
    }
  });
  return map;
}

}  // namespace

bool readNames(ByteReader in, Module& module) {
  try {
    while (!in.atEnd()) {
      const NameSpace space{in.byte()};
      readNameSubsection(in.sized("list of names"), space, module);
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::vector<u8> encodeNames(const Module& module) {
  ByteWriter out;
  if (!module.name.empty()) {
    out.byte(static_cast<u8>(NameSpace::Module));
    out.sized([&] { out.name(module.name); });
  }
  for (u8 id = 0; id <= static_cast<u8>(NameSpace::Tag); ++id) {
    NameMapWriter map = collectNames(module, NameSpace{id});
    if (map.empty()) continue;
    out.byte(id);
    out.sized([&] { map.moveTo(out); });
  }
  return out.take();
}

}  // namespace whittle
