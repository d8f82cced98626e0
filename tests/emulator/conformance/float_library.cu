// The maths library for floats. A function that uses an approximate instruction may differ from the
// card's by as many units in the last place as NVIDIA states for its error.
// An older toolkit has another library, whose last bits and NaNs differ from the recording.
// Needs CUDA 13
#include "trials.cuh"

#define ULPS(count, ...) CLOSE((count) * 0x1p-23, (count) * 0x1p-149, __VA_ARGS__)

struct Exact {
    static __host__ __device__ void run(Trial& trial) {
        [[maybe_unused]] const auto [a, b, c] = trial.as<float>();
        [[maybe_unused]] int part = 0;
        EXACT(sinf(a));
        EXACT(cosf(b));
        EXACT(sinpif(a));
        EXACT(logf(a));
        EXACT(log2f(b));
        EXACT(log1pf(a));
        EXACT(fmodf(a, b));
        EXACT(remainderf(a, b));
        EXACT(roundf(a));
        EXACT(llroundf(a));
        EXACT(lrintf(a));
        EXACT(frexpf(a, &part));
        EXACT(ldexpf(b, part));
        EXACT(ilogbf(a));
        EXACT(nextafterf(a, b));
        EXACT(fdimf(a, b));
        EXACT(__saturatef(a));
        EXACT(__frsqrt_rn(a));
        EXACT(isfinite(a) + 2 * isnan(b) + 4 * signbit(c));
    }
};

struct Approximate {
    static __host__ __device__ void run(Trial& trial) {
        [[maybe_unused]] const auto [a, b, c] = trial.as<float>();
        ULPS(2, expf(a));
        ULPS(2, exp2f(a));
        ULPS(2, exp10f(a));
        ULPS(1, expm1f(a));
        ULPS(4, powf(a, b));
        ULPS(4, powf(a, 2.5F));
        ULPS(4, tanf(a));
        ULPS(2, asinf(a));
        ULPS(2, acosf(a));
        ULPS(2, atanf(a));
        ULPS(3, atan2f(a, b));
        ULPS(3, sinhf(a));
        ULPS(2, coshf(a));
        ULPS(2, tanhf(a));
        ULPS(3, asinhf(a));
        ULPS(3, atanhf(a));
        ULPS(1, cbrtf(a));
        ULPS(2, rsqrtf(a));
        ULPS(3, hypotf(a, b));
        ULPS(3, norm3df(a, b, c));
        ULPS(2, erff(a));
        ULPS(4, erfcf(a));
        ULPS(2, erfinvf(a));
        ULPS(5, normcdff(a));
        ULPS(6, lgammaf(a));
        ULPS(5, tgammaf(a));
    }
};

int main() {
    run_trials<Exact>("exact", float_inputs());
    run_trials<Approximate>("approximate", inputs_of_every_size<float>());
}
