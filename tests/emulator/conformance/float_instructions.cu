// The exact instructions on floats and doubles, in every rounding.
#include "trials.cuh"

// Adding back the rounded product leaves only its error, so nearly everything cancels.
#define CANCELLING(opcode, type, x)                                                               \
    SEQUENCE(opcode " of its own product",                                                        \
             "mul.rn" type " %0, %1, %2; neg" type " %0, %0; " opcode " %0, %1, %2, %0", x, x, x, \
             x)

#define SUMS_AND_PRODUCTS(tail, x)               \
    EACH_ROUNDING(BINARY, "add", tail, x, x, x); \
    EACH_ROUNDING(BINARY, "sub", tail, x, x, x); \
    EACH_ROUNDING(BINARY, "mul", tail, x, x, x); \
    EACH_ROUNDING(TERNARY, "fma", tail, x, x, x, x)

#define ARITHMETIC(tail, x)                          \
    SUMS_AND_PRODUCTS(tail, x);                      \
    EACH_ROUNDING(CANCELLING, "fma", tail, tail, x); \
    EACH_ROUNDING(BINARY, "div", tail, x, x, x);     \
    EACH_ROUNDING(UNARY, "rcp", tail, x, x);         \
    EACH_ROUNDING(UNARY, "sqrt", tail, x, x);        \
    TERNARY("mad.rn" tail, x, x, x, x);              \
    UNARY("abs" tail, x, x);                         \
    UNARY("neg" tail, x, x);                         \
    BINARY("min" tail, x, x, x);                     \
    BINARY("max" tail, x, x, x)

// set's result is used as a float. Widened straight to 64 bits, the card's 1.0f came back as 1.
#define TESTS(type, x)                                                                        \
    PREDICATE("setp.eq" type, "%1, %2", x);                                                   \
    PREDICATE("setp.ne" type, "%1, %2", x);                                                   \
    PREDICATE("setp.lt" type, "%1, %2", x);                                                   \
    PREDICATE("setp.le" type, "%1, %2", x);                                                   \
    PREDICATE("setp.gt" type, "%1, %2", x);                                                   \
    PREDICATE("setp.ge" type, "%1, %2", x);                                                   \
    PREDICATE("setp.equ" type, "%1, %2", x);                                                  \
    PREDICATE("setp.neu" type, "%1, %2", x);                                                  \
    PREDICATE("setp.ltu" type, "%1, %2", x);                                                  \
    PREDICATE("setp.leu" type, "%1, %2", x);                                                  \
    PREDICATE("setp.gtu" type, "%1, %2", x);                                                  \
    PREDICATE("setp.geu" type, "%1, %2", x);                                                  \
    PREDICATE("setp.num" type, "%1, %2", x);                                                  \
    PREDICATE("setp.nan" type, "%1, %2", x);                                                  \
    PREDICATE("testp.finite" type, "%1", x);                                                  \
    PREDICATE("testp.infinite" type, "%1", x);                                                \
    PREDICATE("testp.number" type, "%1", x);                                                  \
    PREDICATE("testp.notanumber" type, "%1", x);                                              \
    PREDICATE("testp.normal" type, "%1", x);                                                  \
    PREDICATE("testp.subnormal" type, "%1", x);                                               \
    BINARY("set.leu.s32" type, r, x, x);                                                      \
    SEQUENCE("set.ne.f32" type,                                                               \
             ".reg .f32 x; set.ne.f32" type " x, %1, %2; add.rn.f32 %0, x, 0.5", r, x, x, x); \
    BINARY("copysign" type, x, x, x)

struct Floats {
    static __host__ __device__ void run(Trial& trial) {
        ARITHMETIC(".f32", r);
        TESTS(".f32", r);
        BINARY("min.NaN.f32", r, r, r);
        BINARY("max.NaN.f32", r, r, r);
        TERNARY("slct.f32.f32", r, r, r, r);
    }
};

struct FlushedFloats {
    static __host__ __device__ void run(Trial& trial) {
        ARITHMETIC(".ftz.f32", r);
        PREDICATE("setp.lt.ftz.f32", "%1, %2", r);
        BINARY("set.eq.ftz.u32.f32", r, r, r);
        TERNARY("slct.ftz.f32.f32", r, r, r, r);
    }
};

struct SaturatedFloats {
    static __host__ __device__ void run(Trial& trial) {
        SUMS_AND_PRODUCTS(".sat.f32", r);
        TERNARY("fma.rn.ftz.sat.f32", r, r, r, r);
    }
};

struct Doubles {
    static __host__ __device__ void run(Trial& trial) {
        ARITHMETIC(".f64", l);
        TESTS(".f64", l);
    }
};

int main() {
    run_trials<Floats>("floats", float_inputs());
    run_trials<FlushedFloats>("floats without subnormals", float_inputs());
    run_trials<SaturatedFloats>("floats from 0 to 1", float_inputs());
    run_trials<Doubles>("doubles", double_inputs());
}
