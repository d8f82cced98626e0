/// @file
/// Arithmetic on half and bfloat16, alone and in pairs. It is done in floats, and rounded once.
#include <array>
#include <cmath>

#include "emulator/exec/instructions/float_modes.hpp"
#include "emulator/exec/instructions/opcodes.hpp"
#include "emulator/exec/step.hpp"

namespace warpbook::emu {
namespace {

using ptx::Type;
using std::uint32_t;

enum Mode : std::uint8_t { is_bfloat16 = mixes_signs + 1, element_count };

using Floats = Lanes<float>;
using Inputs = std::array<Floats, 3>;

/// The work on one element of every lane. It leaves its results in place of the first input.
using Operation = void (*)(const Instruction&, Inputs&);

/// `.ftz` spares a result that is within half a digit of the smallest normal.
FloatModes modes_of(const Instruction& instruction) {
    return FloatModes{instruction,
                      instruction.mode<bool>(is_bfloat16) ? 0x1.ffp-127F : 0x1.ffep-15F};
}

void widen(const Instruction& instruction, const Plane& __restrict bits, unsigned shift,
           Floats& __restrict values) {
    const FloatModes modes = modes_of(instruction);
    if (instruction.mode<bool>(is_bfloat16)) {
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            values[lane] = modes.input(bfloat16_to_float(bits[lane] >> shift));
        }
    } else {
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            values[lane] = modes.input(half_to_float(bits[lane] >> shift));
        }
    }
}

void narrow(const Instruction& instruction, const Floats& __restrict values, unsigned shift,
            Plane& __restrict bits) {
    const FloatModes modes = modes_of(instruction);
    if (instruction.mode<bool>(is_bfloat16)) {
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            bits[lane] |= float_to_bfloat16(modes.output(values[lane])) << shift;
        }
    } else {
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            bits[lane] |= float_to_half(modes.output(values[lane])) << shift;
        }
    }
}

void run_elements(Step& step, Operation operation) {
    const Instruction& instruction = *step.instruction;
    Result<uint32_t> result{};
    for (unsigned element = 0; element < instruction.mode<unsigned>(element_count); ++element) {
        Inputs values;
        for (std::size_t index = 0; index < instruction.inputs.size(); ++index) {
            widen(instruction, *step.input(index), 16 * element, values[index]);
        }
        operation(instruction, values);
        narrow(instruction, values[0], 16 * element, result.low);
    }
    step.write(0, result);
}

template <auto function>
[[gnu::flatten]] void on_each_lane(const Instruction& instruction, Inputs& values) {
    Floats results;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        results[lane] = function(instruction, values, lane);
    }
    values[0] = results;
}

template <auto function>
void on_elements(Step& step) {
    run_elements(step, on_each_lane<function>);
}

// A float has over twice the digits, so a sum or a product may be rounded to it first.

float add(const Instruction& /*unused*/, const Inputs& in, unsigned lane) {
    return in[0][lane] + in[1][lane];
}

float subtract(const Instruction& /*unused*/, const Inputs& in, unsigned lane) {
    return in[0][lane] - in[1][lane];
}

float multiply(const Instruction& /*unused*/, const Inputs& in, unsigned lane) {
    return in[0][lane] * in[1][lane];
}

float multiply_add(const Instruction& /*unused*/, const Inputs& in, unsigned lane) {
    return Truncated{odd_multiply_add(in[0][lane], in[1][lane], in[2][lane])}.odd();
}

float absolute(const Instruction& /*unused*/, const Inputs& in, unsigned lane) {
    return std::abs(in[0][lane]);
}

float negate(const Instruction& /*unused*/, const Inputs& in, unsigned lane) {
    return -in[0][lane];
}

float extreme_of(const Instruction& instruction, const Inputs& in, unsigned lane) {
    return extreme(instruction, in[0][lane], in[1][lane]);
}

float power_of_two(const Instruction& /*unused*/, const Inputs& in, unsigned lane) {
    return std::exp2(in[0][lane]);
}

float hyperbolic_tangent(const Instruction& /*unused*/, const Inputs& in, unsigned lane) {
    return std::tanh(in[0][lane]);
}

void bind_elements(Decoding& decoding, Handler handler, unsigned inputs) {
    const Type type = decoding.take_type();
    if (!is_narrow(type)) {
        return;
    }
    decoding.instruction.set_mode(is_bfloat16, type == Type::bf16 || type == Type::bf16x2);
    decoding.instruction.set_mode(element_count, is_pair(type) ? 2 : 1);
    decoding.instruction.flow = Flow::halves;
    decoding.bind(handler, type, {type});
    for (unsigned input = 1; input < inputs; ++input) {
        decoding.input(type);
    }
}

template <auto function, unsigned inputs>
void decode_arithmetic(Decoding& decoding) {
    take_float_modes(decoding);
    if (decoding.instruction.mode<Rounding>(rounding_mode) == Rounding::nearest) {
        bind_elements(decoding, on_elements<function>, inputs);
    }
}

void decode_extreme(Decoding& decoding) {
    take_extreme_modes(decoding);
    bind_elements(decoding, on_elements<extreme_of>, 2);
}

template <auto function>
void decode_approximate(Decoding& decoding) {
    if (decoding.take("approx")) {
        Instruction& instruction = decoding.instruction;
        instruction.set_mode(flush_mode, decoding.take("ftz"));
        bind_elements(decoding, on_elements<function>, 1);
        instruction.cost =
            static_cast<std::uint8_t>(special_function_cost * instruction.modes[element_count]);
    }
}

constexpr auto opcodes = std::to_array<Opcode>({
    {"add", decode_arithmetic<add, 2>},
    {"sub", decode_arithmetic<subtract, 2>},
    {"mul", decode_arithmetic<multiply, 2>},
    {"fma", decode_arithmetic<multiply_add, 3>},
    {"abs", decode_arithmetic<absolute, 1>},
    {"neg", decode_arithmetic<negate, 1>},
    {"min", decode_extreme},
    {"max", decode_extreme},
    {"ex2", decode_approximate<power_of_two>},
    {"tanh", decode_approximate<hyperbolic_tangent>},
});

}  // namespace

Opcodes half_opcodes() {
    return opcodes;
}

}  // namespace warpbook::emu
