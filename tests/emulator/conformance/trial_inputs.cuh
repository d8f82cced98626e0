/// @file
/// Inputs for trials: every pair of edge values, then seeded random ones that favour hard cases.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <vector>

/// The bits of one thread's three inputs.
struct Inputs {
    std::uint64_t a;
    std::uint64_t b;
    std::uint64_t c;
};

/// One step of the SplitMix64 generator.
inline std::uint64_t scrambled(std::uint64_t bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

class Random {
public:
    std::uint64_t next() { return state_ = scrambled(state_); }
    int below(int limit) { return static_cast<int>(next() % limit); }

    /// Often with long runs of zeros or ones, which make ties and carries.
    std::uint64_t pattern(int width) {
        const std::uint64_t all = ~0ULL >> (64 - width);
        const std::uint64_t upper = all << below(width) & all;
        const std::uint64_t bits = next();
        const std::uint64_t choices[] = {bits,         bits,          bits & upper,
                                         bits & upper, bits | ~upper, upper};
        return choices[below(6)] & all;
    }

private:
    std::uint64_t state_ = 1;
};

template <typename Draw>
std::vector<Inputs> edges_then_random(const std::vector<std::uint64_t>& edges, Draw draw) {
    Random random;
    std::vector<Inputs> inputs;
    for (const std::uint64_t a : edges) {
        for (const std::uint64_t b : edges) {
            inputs.push_back({a, b, edges[random.below(static_cast<int>(edges.size()))]});
        }
    }
    // No multiple of 32, so that the last warp is a partial one.
    while (inputs.size() < 3001) {
        const std::uint64_t a = draw(random);
        const std::uint64_t b = random.below(8) == 0 ? a ^ random.below(4) : draw(random);
        inputs.push_back({a, b, draw(random)});
    }
    return inputs;
}

inline std::vector<Inputs> integer_inputs(int width) {
    const std::uint64_t all = ~0ULL >> (64 - width);
    std::vector<std::uint64_t> edges{0,  1,  2,   7,   15,  16,  31,  32,     33,     63,
                                     64, 65, 127, 128, 255, 256, 260, 0x7fff, 0x8000, 0xffff};
    edges.insert(edges.end(), {all, all - 1, all - 6, all / 2, all / 2 + 1, all / 2 + 2, all / 3,
                               all / 255 * 128, all / 255 * 127, all >> 8, all >> width / 2});
    return edges_then_random(edges, [=](Random& random) {
        const int kind = random.below(4);
        const std::uint64_t bits = random.pattern(kind == 0 ? 6 : width);
        const std::uint64_t magnitude = kind == 1 ? bits >> random.below(width) : bits;
        return (random.below(4) == 0 ? -magnitude : magnitude) & all;
    });
}

inline std::vector<Inputs> real_inputs(int exponent_bits, int fraction_bits) {
    const int top = (1 << exponent_bits) - 1;
    const std::uint64_t unit = 1ULL << fraction_bits;
    const std::uint64_t sign = unit << exponent_bits;
    const std::uint64_t one = top / 2 * unit;
    const std::uint64_t infinity = top * unit;
    std::vector<std::uint64_t> edges{infinity + unit / 2 + 5, sign + infinity + unit / 4 * 3,
                                     infinity + 1, sign + infinity + unit / 4};  // NaNs
    for (const std::uint64_t magnitude :
         {infinity, infinity - 1, std::uint64_t{0}, std::uint64_t{1}, unit - 1, unit, unit + 1,
          one - unit, one - 2, one - 1, one, one + 1, one + unit / 2, one + unit + unit / 4}) {
        edges.insert(edges.end(), {magnitude, sign + magnitude});
    }
    return edges_then_random(edges, [=](Random& random) {
        // Near 1; where integers and halves end; where floats do; the two ends; and anywhere.
        const int exponents[] = {top / 2 - 4 + random.below(16),
                                 top / 2 - 4 + random.below(16),
                                 top / 2 - 27 + random.below(93),
                                 top / 2 - 27 + random.below(93),
                                 top / 2 - 151 + random.below(27),
                                 top / 2 + 126 + random.below(3),
                                 -3 + random.below(6),
                                 random.below(top)};
        const std::uint64_t exponent = exponents[random.below(8)] & top;
        const std::uint64_t fraction = random.pattern(fraction_bits);
        return (random.next() & sign) + exponent * unit + fraction;
    });
}

inline std::vector<Inputs> float_inputs() {
    return real_inputs(8, 23);
}

inline std::vector<Inputs> double_inputs() {
    return real_inputs(11, 52);
}

/// Two 16-bit values in each input. An instruction on single values sees the lower.
inline std::vector<Inputs> in_pairs(const std::vector<Inputs>& singles) {
    std::vector<Inputs> pairs;
    for (std::size_t i = 0; i < singles.size(); ++i) {
        const Inputs& low = singles[i];
        const Inputs& high = singles[singles.size() - 1 - i];
        pairs.push_back({high.a << 16 | low.a, high.b << 16 | low.b, high.c << 16 | low.c});
    }
    return pairs;
}

inline std::vector<Inputs> half_inputs() {
    return in_pairs(real_inputs(5, 10));
}

inline std::vector<Inputs> bfloat16_inputs() {
    return in_pairs(real_inputs(8, 7));
}

/// For approximate entries, whose results are all printed. b and c are other values of the list.
template <typename T>
std::vector<Inputs> listed_inputs(const std::vector<double>& values) {
    using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
    const auto bits = [&](std::size_t index) {
        return std::bit_cast<Bits>(static_cast<T>(values[index % values.size()]));
    };
    std::vector<Inputs> inputs;
    inputs.reserve(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        inputs.push_back({bits(i), bits(7 * i + 5), bits(i + 3)});
    }
    return inputs;
}

template <typename T>
std::vector<Inputs> inputs_of_every_size() {
    return listed_inputs<T>({0,    -0.0, 1e-40,    -1e-39,    1e-20, 1e-3, 0.1,   0.3,
                             0.5,  -0.7, 0.99,     1,         -1,    1.5,  -1.75, 2,
                             3.1,  7.25, -10.3,    20.6,      80,    -100, -140,  1e4,
                             1e20, 2e38, INFINITY, -INFINITY, NAN});
}
