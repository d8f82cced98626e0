/// @file
/// Double-precision arithmetic. Unlike that of floats, it hands a NaN's payload on.
#include <algorithm>
#include <array>
#include <cmath>

#include "emulator/exec/instructions/float_modes.hpp"
#include "emulator/exec/instructions/lanewise.hpp"

namespace warpbook::emu {
namespace {

using ptx::Type;
using std::uint64_t;

constexpr uint64_t quiet_bit = uint64_t{1} << 51U;
constexpr uint64_t invalid_result = 0xfff8'0000'0000'0000;

/// Puts the card's NaN for the host's: the first among the inputs, or else its own.
double with_nan_of(double result, double first, double second = 0, double third = 0) {
    auto nan = std::bit_cast<double>(invalid_result);
    nan = std::isnan(third) ? third : nan;
    nan = std::isnan(second) ? second : nan;
    nan = std::isnan(first) ? first : nan;
    return std::isnan(result) ? std::bit_cast<double>(std::bit_cast<uint64_t>(nan) | quiet_bit)
                              : result;
}

Rounding rounding_of(const Instruction& instruction) {
    return instruction.mode<Rounding>(rounding_mode);
}

double add(double a, double b) {
    return with_nan_of(a + b, b, a);
}

double add_rounded(const Instruction& instruction, double a, double b) {
    return with_nan_of(fused_multiply_add(a, 1, b, rounding_of(instruction)), b, a);
}

double subtract(double a, double b) {
    return with_nan_of(a - b, b, a);
}

double subtract_rounded(const Instruction& instruction, double a, double b) {
    return with_nan_of(fused_multiply_add(b, -1, a, rounding_of(instruction)), b, a);
}

double multiply(double a, double b) {
    return with_nan_of(a * b, b, a);
}

double multiply_rounded(const Instruction& instruction, double a, double b) {
    const double zero = std::copysign(0.0, a * b);
    return with_nan_of(fused_multiply_add(a, b, zero, rounding_of(instruction)), b, a);
}

double multiply_add(double a, double b, double c) {
    return with_nan_of(std::fma(a, b, c), b, c, a);
}

double multiply_add_rounded(const Instruction& instruction, double a, double b, double c) {
    return with_nan_of(fused_multiply_add(a, b, c, rounding_of(instruction)), b, c, a);
}

double quotient(double a, double b) {
    return with_nan_of(a / b, a, b);
}

double quotient_rounded(const Instruction& instruction, double a, double b) {
    return with_nan_of(divide(a, b, rounding_of(instruction)), a, b);
}

double reciprocal(double a) {
    return with_nan_of(1 / a, a);
}

double reciprocal_rounded(const Instruction& instruction, double a) {
    return with_nan_of(divide(1, a, rounding_of(instruction)), a);
}

double root(double a) {
    return with_nan_of(std::sqrt(a), a);
}

double root_rounded(const Instruction& instruction, double a) {
    return with_nan_of(square_root(a, rounding_of(instruction)), a);
}

double reciprocal_root(double a) {
    return with_nan_of(1 / std::sqrt(a), a);
}

/// A first guess, which reads and writes only the upper 32 bits, and knows no subnormals.
template <auto function>
uint64_t estimate(uint64_t a) {
    constexpr uint64_t upper = 0xffff'ffff'0000'0000;
    constexpr FloatFormat format{11, 52};
    const double result = function(std::bit_cast<double>(format.flushed(a & upper)));
    return (std::isnan(result) ? format.nan() : format.flushed(std::bit_cast<uint64_t>(result))) &
           upper;
}

double absolute(double a) {
    return with_nan_of(std::abs(a), a);
}

double negate(double a) {
    return with_nan_of(-a, a);
}

/// -0 is less than +0, and a number beats a NaN.
template <bool wants_max>
double extreme_of(double a, double b) {
    const bool a_is_less = a == b ? std::signbit(a) : a < b;
    const bool takes_a = !std::isnan(a) && (std::isnan(b) || a_is_less != wants_max);
    return with_nan_of(takes_a ? a : b, b);
}

double copy_sign(double from, double to) {
    return std::copysign(to, from);
}

struct Operation {
    std::string_view name;
    unsigned inputs;
    std::uint8_t cost;  ///< On a data-centre card, where doubles have half the rate of floats.
    Handler to_nearest;
    Handler directed = nullptr;
};

constexpr auto operations = std::to_array<Operation>({
    {"add", 2, 2, on_all_lanes<add>, on_active_lanes<add_rounded>},
    {"sub", 2, 2, on_all_lanes<subtract>, on_active_lanes<subtract_rounded>},
    {"mul", 2, 2, on_all_lanes<multiply>, on_active_lanes<multiply_rounded>},
    {"fma", 3, 2, on_all_lanes<multiply_add>, on_active_lanes<multiply_add_rounded>},
    {"mad", 3, 2, on_all_lanes<multiply_add>, on_active_lanes<multiply_add_rounded>},
    {"div", 2, 24, on_all_lanes<quotient>, on_active_lanes<quotient_rounded>},
    {"rcp", 1, 18, on_active_lanes<reciprocal>, on_active_lanes<reciprocal_rounded>},
    {"sqrt", 1, 24, on_active_lanes<root>, on_active_lanes<root_rounded>},
    {"rsqrt", 1, 18, on_active_lanes<reciprocal_root>},
    {"abs", 1, 0, on_all_lanes<absolute>},
    {"neg", 1, 0, on_all_lanes<negate>},
    {"min", 2, 4, on_active_lanes<extreme_of<false>>},
    {"max", 2, 4, on_active_lanes<extreme_of<true>>},
    {"copysign", 2, 1, on_all_lanes<copy_sign>},
});

}  // namespace

void decode_double(Decoding& decoding) {
    const std::string_view name = decoding.opcode();
    const auto* operation = std::ranges::find(operations, name, &Operation::name);
    if (operation == operations.end() || !decoding.take("f64")) {
        return;
    }
    const unsigned rounding = decoding.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0);
    Handler handler = rounding == 0 ? operation->to_nearest : operation->directed;
    decoding.instruction.set_mode(rounding_mode, rounding);
    decoding.instruction.cost = operation->cost;
    if ((name == "rcp" || name == "rsqrt") && decoding.take("approx") && decoding.take("ftz")) {
        handler = name == "rcp" ? on_active_lanes<estimate<reciprocal>>
                                : on_active_lanes<estimate<reciprocal_root>>;
        decoding.instruction.cost = special_function_cost;
    }
    decoding.bind(handler, Type::f64, {Type::f64});
    for (unsigned input = 1; input < operation->inputs; ++input) {
        decoding.input(Type::f64);
    }
}

}  // namespace warpbook::emu
