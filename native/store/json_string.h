#pragma once

#include <string_view>

#include "platform/growing.h"

namespace numen {

// Appends, in UTF-8, exactly what JSON.stringify gives for the text.
void appendJsonString(std::u16string_view text, Growing<uint8_t>& json);

}  // namespace numen
