#include "emulator/runtime/findings/hazards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string_view>

namespace warpbook::emu::runtime {
namespace {

/// Operations further apart than this are not compared.
constexpr std::size_t most_records = 512;
/// Old ones go many at a time, since the host's pages must then be protected afresh.
constexpr std::size_t spare_records = 128;

bool has_strong_accesses(const Footprint& footprint) {
    return !footprint.strong_read.empty() || !footprint.strong_written.empty();
}

bool signals(const Footprint& speaker, const Footprint& listener) {
    return find_overlap(speaker.strong_written, listener.strong_read) ||
           find_overlap(speaker.strong_written, listener.read) ||
           find_overlap(speaker.written, listener.strong_read);
}

/// Whether a flag or a counter may have passed between two operations.
bool talk(const Footprint& one, const Footprint& other) {
    return signals(one, other) || signals(other, one);
}

/// Whether it raises a flag for the host or watches one of the host's. The host may then take the
/// data that a flag announces, with no other wait.
bool talks_with_host(const Footprint& footprint) {
    const auto is_hosts = [](ByteRange range) { return !is_device_address(range.first); };
    const auto is_watched = [&](ByteRange range) {
        return is_hosts(range) && !find_overlap(footprint.strong_written, {range});
    };
    const bool writes_to_host = std::ranges::any_of(footprint.written, is_hosts) ||
                                std::ranges::any_of(footprint.strong_written, is_hosts);
    return (footprint.system_scope && writes_to_host) ||
           std::ranges::any_of(footprint.strong_read, is_watched);
}

/// Atomics may meet each other, but not a plain write such as the fill that zeroes their total.
std::optional<ByteRange> find_two_writes(const Footprint& one, const Footprint& other) {
    if (const auto range = find_overlap(one.written, other.written)) {
        return range;
    }
    if (const auto range = find_overlap(one.written, other.strong_written)) {
        return range;
    }
    return find_overlap(one.strong_written, other.written);
}

bool holds(const ByteRanges& ranges, Address address) {
    return find_overlap(ranges, {{address, address + 1}}).has_value();
}

std::string describe_operation(const Operation& operation) {
    const std::string stream =
        operation.stream == 0 ? "the default stream" : fmt::format("stream {}", operation.stream);
    const bool is_kernel = std::string_view(operation.kind) == "kernel";
    return fmt::format("{}{} ({}, in {})", is_kernel ? "kernel " : "", operation.name,
                       describe_line(operation.site), stream);
}

std::string kernel_of(const Operation& operation) {
    return std::string_view(operation.kind) == "kernel" ? operation.name : "";
}

}  // namespace

void Hazards::add(const OperationPtr& finished, Footprint footprint) {
    if (talks_with_host(footprint)) {
        ordering_.mark_known(*finished);
    }
    if (records_.size() == most_records + spare_records) {
        const auto kept = records_.begin() + spare_records;
        guard_.needs_reset |= std::any_of(records_.begin(), kept, std::mem_fn(&Record::is_guarded));
        records_.erase(records_.begin(), kept);
    }
    records_.push_back({finished, std::move(footprint)});
}

void Hazards::compare() {
    for (auto next = std::ranges::partition_point(records_, &Record::is_compared);
         next != records_.end(); ++next) {
        next->is_compared = true;
        for (auto other = records_.begin(); other != next; ++other) {
            const bool came_first = other->operation->serial < next->operation->serial;
            compare(came_first ? *other : *next, came_first ? *next : *other);
        }
    }
}

void Hazards::compare(const Record& earlier, const Record& later) {
    const Operation& first = *earlier.operation;
    const Operation& second = *later.operation;
    if (comes_before(first, second)) {
        return;
    }
    const auto read_after_write = find_overlap(earlier.footprint.written, later.footprint.read);
    const auto two_writes = find_two_writes(earlier.footprint, later.footprint);
    const auto write_after_read = find_overlap(earlier.footprint.read, later.footprint.written);
    const auto range = read_after_write ? read_after_write
                       : two_writes     ? two_writes
                                        : write_after_read;
    if (!range || !judged_.emplace(first.site, second.site).second || hears_of(later, earlier) ||
        hears_of(earlier, later)) {
        return;
    }
    const auto verb = [](const Operation& operation, bool writes) {
        const std::string_view kind = operation.kind;
        return kind == "allocate" ? "allocates"
               : kind == "free"   ? "frees"
               : writes           ? "writes"
                                  : "reads";
    };
    log_.report(
        {.kind = "stream_hazard",
         .message = fmt::format(
             "Nothing orders two operations on {}: {} {} them, and {} {} them. On a GPU either "
             "may come first.",
             describe(*range), describe_operation(first),
             verb(first, read_after_write || two_writes), describe_operation(second),
             verb(second, !read_after_write)),
         .advice = "Put both in one stream, or record an event after the first and make the "
                   "second's stream wait for it with cudaStreamWaitEvent. If they are meant to "
                   "overlap, give each a buffer of its own.",
         .other = line_of(first.site),
         .kernel = kernel_of(second)},
        second.site);
}

/// Whether some chain of flags and streams leads from the speaker to the listener.
bool Hazards::hears_of(const Record& listener, const Record& speaker) const {
    VectorClock heard = listener.operation->clock;
    std::vector<const Record*> reached;
    std::vector<const Record*> others;
    others.reserve(records_.size());
    for (const Record& record : records_) {
        others.push_back(&record);
    }
    const auto take_in = [&] {
        std::erase_if(others, [&](const Record* record) {
            const bool is_reached = record->operation->is_within(heard);
            if (is_reached) {
                reached.push_back(record);
            }
            return is_reached;
        });
    };
    for (take_in(); !reached.empty() && !speaker.operation->is_within(heard); take_in()) {
        const Record& next = *reached.back();
        reached.pop_back();
        for (const Record* other : others) {
            if (!comes_before(*other->operation, *next.operation) &&
                !comes_before(*next.operation, *other->operation) &&
                talk(next.footprint, other->footprint)) {
                heard.join(other->operation->clock);
            }
        }
    }
    return speaker.operation->is_within(heard);
}

/// A host that knows of one operation knows of those that it talked with, as when it polls a
/// kernel's flag by copying it.
void Hazards::spread_news() {
    for (Record& record : records_) {
        if (!record.operation->is_known_to_host() || std::exchange(record.has_spread_news, true)) {
            continue;
        }
        for (const Record& other : records_) {
            if (!other.operation->is_known_to_host() && has_strong_accesses(other.footprint) &&
                !comes_before(*record.operation, *other.operation) &&
                talk(record.footprint, other.footprint)) {
                ordering_.mark_known(*other.operation);
            }
        }
    }
}

void Hazards::guard_host_memory() {
    spread_news();
    for (const Record& record : records_) {
        guard_.needs_reset |= record.is_guarded && record.operation->is_known_to_host();
    }
    const bool was_reset = guard_.reset_if_needed();
    for (Record& record : records_) {
        const bool is_open = !record.operation->is_known_to_host();
        if (is_open && (was_reset || !record.is_guarded)) {
            guard_.protect(record.footprint);
        }
        record.is_guarded = is_open;
    }
}

void Hazards::forget_known() {
    std::erase_if(records_, [](const Record& record) {
        return record.has_spread_news && record.is_compared && !record.is_guarded;
    });
}

bool Hazards::catch_host_access(Address address, bool is_write, Site site) {
    if (!guard_.open_page(address)) {
        return false;
    }
    for (auto record = records_.rbegin(); record != records_.rend(); ++record) {
        const Footprint& footprint = record->footprint;
        const Operation& operation = *record->operation;
        const bool is_written =
            holds(footprint.written, address) || holds(footprint.strong_written, address);
        if (operation.is_known_to_host() ||
            !(is_written || (is_write && holds(footprint.read, address)))) {
            continue;
        }
        const Region& region = *allocations_.space.find(address);
        log_.report(
            {.kind = "stream_hazard",
             .message = fmt::format(
                 "The host {} byte {} of {} without waiting for {}, which {} it. On a GPU that "
                 "work may not have run yet.",
                 is_write ? "writes" : "reads", address - region.base,
                 describe_memory(allocations_, region), describe_operation(operation),
                 is_written ? "writes" : "reads"),
             .advice = "Launches and asynchronous copies return before they have run. Wait first, "
                       "with cudaStreamSynchronize, cudaEventSynchronize or cudaDeviceSynchronize.",
             .other = line_of(operation.site),
             .kernel = kernel_of(operation)},
            site);
        break;
    }
    return true;
}

std::string Hazards::describe(ByteRange range) {
    const Region* region = allocations_.space.find(range.first);
    if (region == nullptr) {
        return fmt::format("{} bytes of device memory", range.end - range.first);
    }
    return fmt::format("bytes {} to {} of {}", range.first - region->base,
                       range.end - region->base - 1, describe_memory(allocations_, *region));
}

}  // namespace warpbook::emu::runtime
