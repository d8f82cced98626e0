// Awkward inputs for the programs about tensor cores.
#pragma once

#include <cstdint>
#include <cstring>
#include <random>
#include <string>

#include "show_words.cuh"

/// The bits of one element. An integer has no exponent.
struct Format {
    int exponent_bits;
    int fraction_bits;

    [[nodiscard]] int bytes() const { return (1 + exponent_bits + fraction_bits) / 8; }
};
constexpr Format f16{5, 10};
constexpr Format bf16{8, 7};
constexpr Format f32{8, 23};
constexpr Format f64{11, 52};
constexpr Format i8{0, 7};
constexpr Format i32{0, 31};

/// Each block of a launch multiplies values of one of these kinds.
enum Values : int {
    alike,
    spread,
    wide,
    subnormal,
    underflowing,
    overflowing,
    zeros,
    special,
    kinds
};
constexpr const char* value_names[] = {"alike",        "spread",      "wide",  "subnormal",
                                       "underflowing", "overflowing", "zeros", "special"};

/// Each lane has this much room for each matrix.
constexpr int lane_bytes = 64;
constexpr int block_bytes = 32 * lane_bytes;

enum Role : int { left, right, addend };

inline std::uint64_t random_element(Format format, int values, Role role) {
    static std::mt19937_64 random(1);
    const std::uint64_t sign = random() % 2 << (format.exponent_bits + format.fraction_bits);
    const std::uint64_t ones = (std::uint64_t{1} << format.fraction_bits) - 1;
    std::uint64_t fraction = random() & ones;
    if (format.exponent_bits == 0) {
        const bool is_extreme = values == overflowing && role == addend;
        return is_extreme ? (sign != 0 ? sign : ones) ^ fraction % 20'000 : sign | fraction;
    }
    const int top = (1 << format.exponent_bits) - 1;
    const int bias = top / 2;
    const auto between = [](int low, int high) {
        return low + static_cast<int>(random() % static_cast<unsigned>(high - low + 1));
    };
    int exponent = between(bias - 1, bias + 1);
    if (values == spread) {
        exponent = between(bias - 8, bias + 5);
    } else if (values == wide) {
        exponent = between(0, top * 3 / 4);
    } else if ((values == subnormal && role != right) ||
               (values == underflowing && role == addend)) {
        exponent = 0;
        fraction >>= between(0, format.fraction_bits);
    } else if (values == underflowing) {
        exponent = between(bias / 2 - 7, bias / 2 - 3);
    } else if (values == overflowing) {
        exponent = role == addend ? top - 1 : between(top * 3 / 4 - 2, top * 3 / 4 - 1);
    } else if (values == zeros && (role != right || random() % 2 == 0) && random() % 32 != 0) {
        return sign;
    } else if (values == special && random() % 24 == 0) {
        exponent = random() % 3 == 0 ? 0 : top;
        fraction = random() % 4 == 0 ? fraction : 0;
    }
    return sign | static_cast<std::uint64_t>(exponent) << format.fraction_bits | fraction;
}

/// The registers of every lane of every block, in managed memory.
struct Registers {
    unsigned char bytes[kinds][32][lane_bytes];

    void fill(Format format, Role role) {
        for (int values = 0; values < kinds; ++values) {
            for (auto& lane : bytes[values]) {
                for (int at = 0; at < lane_bytes; at += format.bytes()) {
                    const std::uint64_t element = random_element(format, values, role);
                    std::memcpy(lane + at, &element, static_cast<std::size_t>(format.bytes()));
                }
            }
        }
    }

    template <typename T>
    __device__ T* mine() {
        return reinterpret_cast<T*>(bytes[blockIdx.x][threadIdx.x]);
    }
};

struct Product {
    Registers a, b, c, d;

    void fill(Format factors, Format sums) {
        a.fill(factors, left);
        b.fill(factors, right);
        c.fill(sums, addend);
        d = {};
    }
    void print(const std::string& label) const {
        for (int values = 0; values < kinds; ++values) {
            show(label + " " + value_names[values], d.bytes[values], block_bytes);
        }
    }
};
