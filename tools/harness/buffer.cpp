#include "harness/buffer.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "harness/cuda_call.hpp"
#include "harness/emulation.hpp"
#include "harness/kernels.hpp"

namespace warpbook {
namespace {

constexpr std::size_t guard_zone_words = 8192;
constexpr std::size_t word_bytes = sizeof(std::uint32_t);
constexpr std::align_val_t host_alignment{256};

/// Small arrays are made and checked by plain host code, and only huge ones by kernels, if
/// those are real.
bool suits_a_kernel(const Words& words) {
    return words.place != Place::pageable && words.count > (std::size_t{1} << 20U) &&
           !on_emulator();
}

void copy(void* to, const void* from, std::size_t count, Place place) {
    if (count == 0) {
        return;
    }
    if (place == Place::device) {
        must_succeed(cudaMemcpy(to, from, count * word_bytes, cudaMemcpyDefault), "copy an array");
    } else {
        std::memcpy(to, from, count * word_bytes);
    }
}

template <typename Predicate>
std::vector<std::size_t> find_on_host(const Words& words, std::size_t most, Predicate wanted) {
    const bool needs_copy = words.place == Place::device;
    const std::vector<std::uint32_t> copied = needs_copy ? words.read() : decltype(copied){};
    const std::uint32_t* data = needs_copy ? copied.data() : words.data;
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < words.count && found.size() < most; ++i) {
        if (wanted(i, data[i])) {
            found.push_back(i);
        }
    }
    return found;
}

std::uint32_t* allocate(std::size_t count, Place place) {
    const std::size_t bytes = std::max<std::size_t>(count * word_bytes, 1);
    void* memory = nullptr;
    switch (place) {
        case Place::device:
            must_succeed(cudaMalloc(&memory, bytes), "allocate device memory (a check needs 2 GB)");
            break;
        case Place::pinned:
            must_succeed(cudaMallocHost(&memory, bytes), "allocate pinned memory");
            break;
        case Place::pageable:
            memory = ::operator new(bytes, host_alignment);
            break;
    }
    return static_cast<std::uint32_t*>(memory);
}

}  // namespace

Words Words::slice(std::size_t first, std::size_t length) const {
    if (first > count || length > count - first) {
        throw std::out_of_range("a test read past the end of an array");
    }
    return {.data = data + first, .count = length, .place = place};
}

std::vector<std::uint32_t> Words::read() const {
    std::vector<std::uint32_t> values(count);
    copy(values.data(), data, count, place);
    return values;
}

std::vector<std::uint32_t> Words::read(const std::vector<std::size_t>& indices) const {
    if (place == Place::device) {
        return kernels::gather(data, indices);
    }
    std::vector<std::uint32_t> values(indices.size());
    std::ranges::transform(indices, values.begin(), [this](std::size_t i) { return data[i]; });
    return values;
}

void Words::write(const std::vector<std::uint32_t>& values) const {
    copy(data, values.data(), count, place);
}

void Words::fill(RandomWords values) const {
    if (suits_a_kernel(*this)) {
        kernels::fill(data, count, values);
        return;
    }
    std::vector<std::uint32_t> staged(place == Place::device ? count : 0);
    std::uint32_t* target = place == Place::device ? staged.data() : data;
    for (std::size_t i = 0; i < count; ++i) {
        target[i] = values(i);
    }
    if (place == Place::device) {
        write(staged);
    }
}

void Words::fill(std::uint32_t pattern) const {
    if (count == 0) {
        return;
    }
    const int byte = static_cast<int>(pattern & 0xffU);
    if (place == Place::device) {
        must_succeed(cudaMemset(data, byte, count * word_bytes), "clear an array");
    } else if (suits_a_kernel(*this)) {
        kernels::fill(data, count, {.first = pattern});
    } else {
        std::memset(data, byte, count * word_bytes);
    }
}

std::optional<std::size_t> Words::find_changed(RandomWords values) const {
    const auto changed = [values](std::size_t i, std::uint32_t word) { return word != values(i); };
    const auto found = suits_a_kernel(*this) ? kernels::find_changed(data, count, values)
                                             : find_on_host(*this, 1, changed);
    return found.empty() ? std::nullopt : std::optional(std::ranges::min(found));
}

std::vector<std::size_t> Words::find_poison() const {
    const auto poisoned = [](std::size_t, std::uint32_t word) { return word == poison; };
    return suits_a_kernel(*this) ? kernels::find_equal(data, count, poison)
                                 : find_on_host(*this, 64, poisoned);
}

Buffer::Buffer(std::size_t count, Place place, std::optional<std::uint32_t> guard_pattern)
    : guard_words_(guard_pattern ? guard_zone_words : 0),
      guard_pattern_(guard_pattern.value_or(0)),
      whole_{.data = allocate(count + 2 * guard_words_, place),
             .count = count + 2 * guard_words_,
             .place = place} {
    guard_before().fill(guard_pattern_);
    guard_after().fill(guard_pattern_);
}

Buffer::~Buffer() {
    // After a fault on the device every call fails, so there is nothing to learn from these.
    switch (whole_.place) {
        case Place::device:
            cudaFree(whole_.data);
            break;
        case Place::pinned:
            cudaFreeHost(whole_.data);
            break;
        case Place::pageable:
            ::operator delete(whole_.data, host_alignment);
            break;
    }
}

Words Buffer::words() const {
    return whole_.slice(guard_words_, whole_.count - 2 * guard_words_);
}

Words Buffer::guard_before() const {
    return whole_.slice(0, guard_words_);
}

Words Buffer::guard_after() const {
    return whole_.slice(whole_.count - guard_words_, guard_words_);
}

std::optional<std::ptrdiff_t> Buffer::find_overrun() const {
    const auto damaged = [this](std::uint32_t word) { return word != guard_pattern_; };
    const auto after = guard_after().read();
    if (const auto hit = std::ranges::find_if(after, damaged); hit != after.end()) {
        return static_cast<std::ptrdiff_t>(words().count) + (hit - after.begin());
    }
    const auto before = guard_before().read();
    if (const auto hit = std::find_if(before.rbegin(), before.rend(), damaged);
        hit != before.rend()) {
        return -1 - (hit - before.rbegin());
    }
    return std::nullopt;
}

}  // namespace warpbook
