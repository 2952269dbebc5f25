#pragma once

#include <type_traits>
#include <utility>

namespace whittle {

template <typename Signature>
class FunctionRef;

// A borrowed callable: like C++26's std::function_ref, which our toolchain lacks.
template <typename Return, typename... Args>
class FunctionRef<Return(Args...)> {
 public:
  template <typename Callable>
    requires(!std::is_same_v<Callable, FunctionRef> &&
             std::is_invocable_v<const Callable&, Args...>)
  FunctionRef(const Callable& callable)
      : callable_(&callable), invoke_([](const void* target, Args... args) -> Return {
          return (*static_cast<const Callable*>(target))(std::forward<Args>(args)...);
        }) {}

  Return operator()(Args... args) const { return invoke_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  Return (*invoke_)(const void*, Args...);
};

}  // namespace whittle
