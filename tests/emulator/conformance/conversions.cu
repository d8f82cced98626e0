// cvt between every pair of integer and floating-point types.
#include "trials.cuh"

#define TO_EACH_INTEGER(SHAPE, head, from, x) \
    SHAPE(head ".s8" from, r, x);             \
    SHAPE(head ".u8" from, h, x);             \
    SHAPE(head ".s16" from, h, x);            \
    SHAPE(head ".u16" from, r, x);            \
    SHAPE(head ".s32" from, r, x);            \
    SHAPE(head ".u32" from, r, x);            \
    SHAPE(head ".s64" from, l, x);            \
    SHAPE(head ".u64" from, l, x)

#define FROM_INTEGER(from, x)                       \
    TO_EACH_INTEGER(UNARY, "cvt", from, x);         \
    EACH_ROUNDING(UNARY, "cvt", ".f16" from, h, x); \
    EACH_ROUNDING(UNARY, "cvt", ".f32" from, r, x); \
    UNARY("cvt.rn.f64" from, l, x)

#define EACH_INTEGER_ROUNDING(tail, d, x) \
    UNARY("cvt.rni" tail, d, x);          \
    UNARY("cvt.rzi" tail, d, x);          \
    UNARY("cvt.rmi" tail, d, x);          \
    UNARY("cvt.rpi" tail, d, x)

#define FROM_REAL(from, x)                      \
    TO_EACH_INTEGER(UNARY, "cvt.rzi", from, x); \
    TO_EACH_INTEGER(UNARY, "cvt.rni", from, x); \
    UNARY("cvt.rmi.s32" from, r, x);            \
    UNARY("cvt.rpi.u64" from, l, x);            \
    EACH_INTEGER_ROUNDING(from from, x, x);     \
    UNARY("cvt.sat" from from, x, x);           \
    UNARY("cvt.rni.sat" from from, x, x)

struct FromNarrowIntegers {
    static __host__ __device__ void run(Trial& trial) {
        FROM_INTEGER(".s8", r);
        FROM_INTEGER(".u8", h);
        FROM_INTEGER(".s16", h);
        FROM_INTEGER(".u16", r);
        UNARY("cvt.sat.u8.s16", h, h);
        UNARY("cvt.sat.u64.s8", l, h);
        UNARY("cvt.s16.s8", l, r);
        UNARY("cvt.u16.s8", l, r);
    }
};

struct FromWords {
    static __host__ __device__ void run(Trial& trial) {
        FROM_INTEGER(".s32", r);
        FROM_INTEGER(".u32", r);
        UNARY("cvt.sat.u8.s32", r, r);
        UNARY("cvt.sat.s16.s32", r, r);
        UNARY("cvt.sat.u32.s32", r, r);
        UNARY("cvt.sat.s32.u32", r, r);
        UNARY("cvt.rn.sat.f32.s32", r, r);
        BINARY("cvt.pack.sat.u16.s32", r, r, r);
        BINARY("cvt.pack.sat.s16.s32", r, r, r);
        TERNARY("cvt.pack.sat.u8.s32.b32", r, r, r, r);
        TERNARY("cvt.pack.sat.s8.s32.b32", r, r, r, r);
        TERNARY("cvt.pack.sat.s4.s32.b32", r, r, r, r);
        TERNARY("cvt.pack.sat.u2.s32.b32", r, r, r, r);
    }
};

struct FromLongs {
    static __host__ __device__ void run(Trial& trial) {
        FROM_INTEGER(".s64", l);
        FROM_INTEGER(".u64", l);
        UNARY("cvt.rz.f64.s64", l, l);
        UNARY("cvt.rm.f64.s64", l, l);
        UNARY("cvt.rp.f64.u64", l, l);
        UNARY("cvt.sat.s32.s64", r, l);
        UNARY("cvt.sat.s64.u64", l, l);
        UNARY("cvt.s64.s32", l, l);
        UNARY("cvt.s32.u64", l, l);
    }
};

struct FromHalves {
    static __host__ __device__ void run(Trial& trial) {
        FROM_REAL(".f16", h);
        UNARY("cvt.f32.f16", r, h);
        UNARY("cvt.ftz.f32.f16", r, h);
        UNARY("cvt.sat.f32.f16", r, h);
        UNARY("cvt.f64.f16", l, h);
    }
};

#define NARROWINGS(head)                \
    UNARY(head ".f16.f32", h, r);       \
    UNARY(head ".bf16.f32", h, r);      \
    BINARY(head ".f16x2.f32", r, r, r); \
    BINARY(head ".bf16x2.f32", r, r, r)

// Scales by 2^-126 first, so that values next to 1 land next to the smallest normal float.
#define SCALED_DOWN(opcode, x)                                                              \
    SEQUENCE(opcode " scaled",                                                              \
             ".reg .f64 d; cvt.f64.f32 d, %1; mul.rn.f64 d, d, 0d3810000000000000; " opcode \
             " %0, d",                                                                      \
             x, x, x, x)

struct FromFloats {
    static __host__ __device__ void run(Trial& trial) {
        FROM_REAL(".f32", r);
        EACH_INTEGER_ROUNDING(".ftz.f32.f32", r, r);
        EACH_INTEGER_ROUNDING(".ftz.s32.f32", r, r);
        NARROWINGS("cvt.rn");
        NARROWINGS("cvt.rz");
        NARROWINGS("cvt.rn.relu");
        NARROWINGS("cvt.rz.relu");
        UNARY("cvt.rm.f16.f32", h, r);
        UNARY("cvt.rp.f16.f32", h, r);
        UNARY("cvt.rp.ftz.f16.f32", h, r);
        UNARY("cvt.rn.sat.f16.f32", h, r);
        UNARY("cvt.rna.tf32.f32", r, r);
        UNARY("cvt.f32.f32", r, r);
        UNARY("cvt.ftz.f32.f32", r, r);
        UNARY("cvt.ftz.sat.f32.f32", r, r);
        UNARY("cvt.f64.f32", l, r);
        UNARY("cvt.ftz.f64.f32", l, r);
        EACH_ROUNDING(SCALED_DOWN, "cvt", ".ftz.f32.f64", r);
    }
};

struct FromDoubles {
    static __host__ __device__ void run(Trial& trial) {
        FROM_REAL(".f64", l);
        EACH_ROUNDING(UNARY, "cvt", ".f32.f64", r, l);
        EACH_ROUNDING(UNARY, "cvt", ".ftz.f32.f64", r, l);
        EACH_ROUNDING(UNARY, "cvt", ".f16.f64", h, l);
        UNARY("cvt.rn.sat.f32.f64", r, l);
    }
};

int main() {
    run_trials<FromNarrowIntegers>("from 8 and 16 bits", integer_inputs(32));
    run_trials<FromWords>("from 32 bits", integer_inputs(32));
    run_trials<FromLongs>("from 64 bits", integer_inputs(64));
    run_trials<FromHalves>("from half", half_inputs());
    run_trials<FromFloats>("from float", float_inputs());
    run_trials<FromDoubles>("from double", double_inputs());
}
