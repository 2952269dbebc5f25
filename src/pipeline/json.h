// Results as JSON, for the bindings and the native tool. An absent index is left out.

#pragma once

#include <string>

#include "pipeline/optimize.h"

namespace whittle {

// {report, warnings, dumps}
std::string toJson(const Result& result);
// {error: {code, message, offset, functionIndex, functionName}}
std::string toJson(const Error& error);

std::string_view nameOf(Subject subject);

}  // namespace whittle
