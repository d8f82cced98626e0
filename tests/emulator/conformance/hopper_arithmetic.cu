// Architecture: 90
// Needs CUDA 12.1
// The exact arithmetic and conversions that came after compute capability 8.0.
#include "trials.cuh"

struct Integers {
    static __host__ __device__ void run(Trial& trial) {
        BINARY("add.u16x2", r, r, r);
        BINARY("add.s16x2", r, r, r);
        BINARY("min.u16x2", r, r, r);
        BINARY("max.s16x2", r, r, r);
        BINARY("min.relu.s16x2", r, r, r);
        BINARY("min.relu.s32", r, r, r);
        BINARY("max.relu.s32", r, r, r);
        EACH_ROUNDING(UNARY, "cvt", ".bf16.s32", h, r);
        EACH_ROUNDING(UNARY, "cvt", ".bf16.u64", h, l);
        UNARY("cvt.rn.bf16.s16", h, h);
        UNARY("cvt.rn.f16x2.e4m3x2", r, h);
        UNARY("cvt.rn.f16x2.e5m2x2", r, h);
        UNARY("cvt.rn.relu.f16x2.e4m3x2", r, h);
    }
};

#define MIXED_SIGNS(type, x)                 \
    BINARY("min.xorsign.abs" type, x, x, x); \
    BINARY("max.NaN.xorsign.abs" type, x, x, x)

#define BFLOATS(type, x)                 \
    BINARY("add.rn" type, x, x, x);      \
    BINARY("sub.rn" type, x, x, x);      \
    BINARY("mul.rn" type, x, x, x);      \
    BINARY("set.ltu.u32" type, r, x, x); \
    MIXED_SIGNS(type, x)

struct Bfloats {
    static __host__ __device__ void run(Trial& trial) {
        BFLOATS(".bf16", h);
        BFLOATS(".bf16x2", r);
        BINARY("set.ge.bf16x2.bf16x2", r, r, r);
        PREDICATE("setp.lt.bf16", "%1, %2", h);
        UNARY("cvt.f32.bf16", r, h);
        UNARY("cvt.ftz.f32.bf16", r, h);
        UNARY("cvt.f64.bf16", l, h);
        UNARY("cvt.rn.f16.bf16", h, h);
        UNARY("cvt.rni.bf16.bf16", h, h);
        UNARY("cvt.rmi.bf16.bf16", h, h);
        UNARY("cvt.rzi.s16.bf16", h, h);
        UNARY("cvt.rni.s32.bf16", r, h);
        UNARY("cvt.rpi.u64.bf16", l, h);
    }
};

struct Halves {
    static __host__ __device__ void run(Trial& trial) {
        MIXED_SIGNS(".f16", h);
        MIXED_SIGNS(".f16x2", r);
        UNARY("cvt.rn.bf16.f16", h, h);
        UNARY("cvt.rn.satfinite.e4m3x2.f16x2", h, r);
        UNARY("cvt.rn.satfinite.relu.e5m2x2.f16x2", h, r);
    }
};

struct Floats {
    static __host__ __device__ void run(Trial& trial) {
        MIXED_SIGNS(".f32", r);
        UNARY("cvt.rm.bf16.f32", h, r);
        UNARY("cvt.rp.bf16.f32", h, r);
        UNARY("cvt.rn.ftz.bf16.f32", h, r);
        UNARY("cvt.rn.satfinite.f16.f32", h, r);
        BINARY("cvt.rz.relu.satfinite.bf16x2.f32", r, r, r);
        BINARY("cvt.rn.satfinite.e4m3x2.f32", h, r, r);
        BINARY("cvt.rn.satfinite.e5m2x2.f32", h, r, r);
        BINARY("cvt.rn.satfinite.relu.e4m3x2.f32", h, r, r);
        UNARY("cvt.rna.satfinite.tf32.f32", r, r);
        UNARY("cvt.rn.tf32.f32", r, r);
        UNARY("cvt.rz.relu.tf32.f32", r, r);
    }
};

struct Doubles {
    static __host__ __device__ void run(Trial& trial) {
        EACH_ROUNDING(UNARY, "cvt", ".bf16.f64", h, l);
    }
};

int main() {
    run_trials<Integers>("integers", integer_inputs(64));
    run_trials<Bfloats>("bfloat16", bfloat16_inputs());
    run_trials<Halves>("half", half_inputs());
    run_trials<Floats>("float", float_inputs());
    run_trials<Doubles>("double", double_inputs());
}
