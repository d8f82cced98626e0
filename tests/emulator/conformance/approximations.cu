// Architecture: 90
// The approximate instructions and the fast intrinsics, within the bounds that NVIDIA states.
#include "trials.cuh"

[[maybe_unused]] constexpr double ulp = 0x1p-23;
[[maybe_unused]] constexpr double tiny = 0x1p-149;

#define OF_FLOAT(relative, absolute, opcode, operands)                                             \
    WITHIN(relative, absolute,                                                                     \
           SEQUENCE(opcode, ".reg .f32 x; " opcode " x, " operands "; cvt.f64.f32 %0, x", l, r, r, \
                    r))

#define WITH_AND_WITHOUT_SUBNORMALS(relative, absolute, opcode, operands) \
    OF_FLOAT(relative, absolute, opcode ".f32", operands);                \
    OF_FLOAT(relative, absolute, opcode ".ftz.f32", operands)

// The result shown is the upper one of a pair.
#define OF_PAIR(relative, absolute, opcode, type)                                                 \
    WITHIN(                                                                                       \
        relative, absolute,                                                                       \
        SEQUENCE(opcode type "x2",                                                                \
                 ".reg .b32 x; .reg .b16 low, high; cvt.rn" type "x2.f32 x, %1, %2; " opcode type \
                 "x2 x, x; mov.b32 {low, high}, x; cvt.f64" type " %0, high",                     \
                 l, r, r, r))

struct OfAnyFloat {
    static __host__ __device__ void run(Trial& trial) {
        WITH_AND_WITHOUT_SUBNORMALS(ulp, tiny, "rcp.approx", "%1");
        WITH_AND_WITHOUT_SUBNORMALS(ulp, 0, "sqrt.approx", "%1");
        WITH_AND_WITHOUT_SUBNORMALS(2 * ulp, 0, "rsqrt.approx", "%1");
        WITH_AND_WITHOUT_SUBNORMALS(2 * ulp, tiny, "ex2.approx", "%1");
        WITH_AND_WITHOUT_SUBNORMALS(0x1p-22, 0x1p-22, "lg2.approx", "%1");
        WITH_AND_WITHOUT_SUBNORMALS(2 * ulp, tiny, "div.approx", "%1, %2");
        WITH_AND_WITHOUT_SUBNORMALS(2 * ulp, tiny, "div.approx", "%2, %1");
        WITH_AND_WITHOUT_SUBNORMALS(2 * ulp, tiny, "div.full", "%1, %2");
        WITH_AND_WITHOUT_SUBNORMALS(2 * ulp, tiny, "div.full", "%2, %1");
        OF_FLOAT(0x1p-11, 0, "tanh.approx.f32", "%1");
        OF_PAIR(0x1p-10, 0x1p-24, "ex2.approx", ".f16");
        OF_PAIR(0, 4.927e-4, "tanh.approx", ".f16");  // 2^-10.987
        OF_PAIR(0x1p-7, 0, "ex2.approx.ftz", ".bf16");
        OF_PAIR(0, 0x1p-8, "tanh.approx", ".bf16");
    }
};

struct OfAngles {
    static __host__ __device__ void run(Trial& trial) {
        [[maybe_unused]] const auto [a, b, c] = trial.as<float>();
        WITH_AND_WITHOUT_SUBNORMALS(0, 6.75e-7, "sin.approx", "%1");  // 2^-20.5
        WITH_AND_WITHOUT_SUBNORMALS(0, 6.75e-7, "cos.approx", "%1");
        CLOSE(5 * ulp, 0, __expf(a));
        CLOSE(11 * ulp, 0, __exp10f(a));
        CLOSE(3 * ulp, 3.6e-7, __logf(a));
        CLOSE(2 * ulp, tiny, __fdividef(a, b));
    }
};

struct OfDoubles {
    static __host__ __device__ void run(Trial& trial) {
        // The first two keep 20 bits of the fraction.
        WITHIN(0x1p-19, 0, UNARY("rcp.approx.ftz.f64", l, l));
        WITHIN(0x1p-19, 0, UNARY("rsqrt.approx.ftz.f64", l, l));
        WITHIN(0x1p-52, 0, UNARY("rsqrt.approx.f64", l, l));
    }
};

int main() {
    run_trials<OfAnyFloat>("floats", inputs_of_every_size<float>());
    run_trials<OfAngles>("floats from -pi to pi",
                         listed_inputs<float>({0, -0.0, 1e-40, 1e-6, 0.01, 0.4, -0.8, 1, 1.57, -2,
                                               2.6, 3.14, -3.1, INFINITY, NAN}));
    run_trials<OfDoubles>("doubles", inputs_of_every_size<double>());
}
