// The maths library for doubles. A function that uses an approximate instruction may differ from
// the card's by as many units in the last place as NVIDIA states for its error.
// An older toolkit has another library, whose last bits and NaNs differ from the recording.
// Needs CUDA 13
#include "trials.cuh"

#define ULPS(count, ...) CLOSE((count) * 0x1p-52, (count) * 0x1p-1074, __VA_ARGS__)

// Which of two NaNs nextafter hands on depends on how the assembler orders their sum.
__device__ double with_one_nan(double value) {
    return isnan(value) ? bits_as<double>(~0ULL) : value;
}

struct Exact {
    static __host__ __device__ void run(Trial& trial) {
        [[maybe_unused]] const auto [a, b, c] = trial.as<double>();
        [[maybe_unused]] int part = 0;
        EXACT(sin(a));
        EXACT(cos(b));
        EXACT(cospi(a));
        EXACT(exp(a));
        EXACT(exp2(b));
        EXACT(expm1(a));
        EXACT(fmod(a, b));
        EXACT(remainder(a, b));
        EXACT(round(a));
        EXACT(llround(a));
        EXACT(frexp(a, &part));
        EXACT(ldexp(b, part));
        EXACT(with_one_nan(nextafter(a, b)));
        EXACT(isfinite(a) + 2 * isnan(b) + 4 * signbit(c));
    }
};

struct Approximate {
    static __host__ __device__ void run(Trial& trial) {
        [[maybe_unused]] const auto [a, b, c] = trial.as<double>();
        ULPS(1, log(a));
        ULPS(1, log1p(a));
        ULPS(2, pow(a, b));
        ULPS(2, pow(a, 2.5));
        ULPS(2, tan(a));
        ULPS(2, asin(a));
        ULPS(2, atan2(a, b));
        ULPS(2, sinh(a));
        ULPS(1, tanh(a));
        ULPS(1, cbrt(a));
        ULPS(1, rsqrt(a));
        ULPS(2, hypot(a, b));
        ULPS(2, erf(a));
        ULPS(5, erfc(a));
        ULPS(4, lgamma(a));
        ULPS(10, tgamma(a));
    }
};

int main() {
    run_trials<Exact>("exact", double_inputs());
    run_trials<Approximate>("approximate", inputs_of_every_size<double>());
}
