/// @file
/// Changes one cell of memory in a way that the host's own atomic operations respect.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "emulator/exec/access.hpp"

namespace warpbook::emu {

template <typename T, typename Change>
Cell update_as(std::byte* memory, bool is_shared_with_host, Change change) {
    const std::atomic_ref<T> cell(*reinterpret_cast<T*>(memory));
    T before = cell.load(std::memory_order_relaxed);
    if (is_shared_with_host) {
        while (!cell.compare_exchange_weak(before, static_cast<T>(change(Cell{before, 0})[0]))) {
        }
    } else {
        cell.store(static_cast<T>(change(Cell{before, 0})[0]), std::memory_order_relaxed);
    }
    return {before, 0};
}

/// Returns the old value.
template <typename Change>
Cell update_cell(std::byte* memory, std::uint32_t bytes, bool is_shared_with_host, Change change) {
    switch (bytes) {
        case 2:
            return update_as<std::uint16_t>(memory, is_shared_with_host, change);
        case 4:
            return update_as<std::uint32_t>(memory, is_shared_with_host, change);
        case 8:
            return update_as<std::uint64_t>(memory, is_shared_with_host, change);
        default:
            Cell before{};
            std::memcpy(before.data(), memory, bytes);
            std::memcpy(memory, change(before).data(), bytes);
            return before;
    }
}

}  // namespace warpbook::emu
