// A short way to print many results.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

/// Prints the first word, and a hash of them all.
inline void show(const std::string& label, const void* data, std::size_t bytes) {
    constexpr std::size_t shown = 1;
    std::printf("%s:", label.c_str());
    std::uint32_t hash = 0;
    for (std::size_t i = 0; i < bytes / 4; ++i) {
        std::uint32_t word = 0;
        std::memcpy(&word, static_cast<const char*>(data) + 4 * i, 4);
        hash = (hash ^ hash >> 15U ^ word) * 0x0100'0193U;
        if (i < shown) {
            std::printf(" %08x", word);
        }
    }
    std::printf(" hash %08x\n", hash);
}
