// Logic, shifts by any count, fields and permutations, and the intrinsics that are made of them.
#include "trials.cuh"

#define LOGIC(width, x)             \
    BINARY("and.b" width, x, x, x); \
    BINARY("or.b" width, x, x, x);  \
    BINARY("xor.b" width, x, x, x); \
    UNARY("not.b" width, x, x);     \
    UNARY("cnot.b" width, x, x);    \
    BINARY("shl.b" width, x, x, r); \
    BINARY("shr.b" width, x, x, r); \
    BINARY("shr.u" width, x, x, r); \
    BINARY("shr.s" width, x, x, r)

// PTX defines a field only for a start and a length of up to 255.
#define FIELD(opcode, operands, x)                                                               \
    SEQUENCE(opcode,                                                                             \
             ".reg .b32 start, length; and.b32 start, %2, 255; and.b32 length, %3, 255; " opcode \
             " %0, " operands ", start, length",                                                 \
             x, x, r, r)

#define FIELDS(width, x)                   \
    UNARY("popc.b" width, r, x);           \
    UNARY("clz.b" width, r, x);            \
    UNARY("brev.b" width, x, x);           \
    UNARY("bfind.u" width, r, x);          \
    UNARY("bfind.s" width, r, x);          \
    UNARY("bfind.shiftamt.u" width, r, x); \
    UNARY("bfind.shiftamt.s" width, r, x); \
    FIELD("bfe.u" width, "%1", x);         \
    FIELD("bfe.s" width, "%1", x);         \
    FIELD("bfi.b" width, "%1, 0x12345678", x)

#define OF_PREDICATES(text)                                                                      \
    SEQUENCE(text, "setp.lt.s32 p, %1, 9; setp.lt.s32 q, %2, 9; " text "; selp.u32 %0, 1, 0, p", \
             r, r, r, r)

#define LOOK_UP(table) SEQUENCE("lop3.b32 " table, "lop3.b32 %0, %1, %2, %3, " table, r, r, r, r)

struct Of16 {
    static __host__ __device__ void run(Trial& trial) { LOGIC("16", h); }
};

struct Of32 {
    static __host__ __device__ void run(Trial& trial) {
        LOGIC("32", r);
        FIELDS("32", r);
        OF_PREDICATES("and.pred p, p, q");
        OF_PREDICATES("or.pred p, p, q");
        OF_PREDICATES("xor.pred p, p, q");
        OF_PREDICATES("not.pred p, q");
        LOOK_UP("0x1e");
        LOOK_UP("0xca");
        LOOK_UP("0x69");
        TERNARY("shf.l.clamp.b32", r, r, r, r);
        TERNARY("shf.l.wrap.b32", r, r, r, r);
        TERNARY("shf.r.clamp.b32", r, r, r, r);
        TERNARY("shf.r.wrap.b32", r, r, r, r);
        TERNARY("prmt.b32", r, r, r, r);
        TERNARY("prmt.b32.f4e", r, r, r, r);
        TERNARY("prmt.b32.b4e", r, r, r, r);
        TERNARY("prmt.b32.rc8", r, r, r, r);
        TERNARY("prmt.b32.ecl", r, r, r, r);
        TERNARY("prmt.b32.ecr", r, r, r, r);
        TERNARY("prmt.b32.rc16", r, r, r, r);
        BINARY("szext.clamp.s32", r, r, r);
        BINARY("szext.clamp.u32", r, r, r);
        BINARY("szext.wrap.s32", r, r, r);
        BINARY("szext.wrap.u32", r, r, r);
        BINARY("bmsk.clamp.b32", r, r, r);
        BINARY("bmsk.wrap.b32", r, r, r);
    }
};

struct Of64 {
    static __host__ __device__ void run(Trial& trial) {
        LOGIC("64", l);
        FIELDS("64", l);
    }
};

struct Intrinsics {
    static __host__ __device__ void run(Trial& trial) {
        [[maybe_unused]] const auto [a, b, c] = trial.as<unsigned>();
        EXACT(__fns(a, b % 32, static_cast<int>(c % 41) - 20));
        EXACT(__ffs(a));
        EXACT(__ffsll(trial.in.a));
        EXACT(__byte_perm(a, b, c));
        EXACT(__funnelshift_lc(a, b, c));
        EXACT(__hadd(static_cast<int>(a), static_cast<int>(b)));
        EXACT(__urhadd(a, b));
        EXACT(__usad(a, b, c));
        EXACT(__umul24(a, b));
        EXACT(__vabsss4(a));
        EXACT(__vaddss2(a, b));
        EXACT(__vaddus4(a, b));
        EXACT(__vavgs4(a, b));
        EXACT(__vcmpgts4(a, b));
        EXACT(__vsetleu2(a, b));
        EXACT(__vmaxs2(a, b));
        EXACT(__vminu4(a, b));
        EXACT(__vnegss2(a));
        EXACT(__vsads2(a, b));
        EXACT(__vsadu4(a, b));
        EXACT(__vabsdiffs4(a, b));
        EXACT(__vsubus2(a, b));
        EXACT(__vimax3_s16x2_relu(a, b, c));
        EXACT(__viaddmin_u16x2(a, b, c));
        EXACT(static_cast<std::uint64_t>(__int128_t{a} * trial.in.b * c / (trial.in.c | 1)));
    }
};

int main() {
    run_trials<Of16>("16 bits", integer_inputs(16));
    run_trials<Of32>("32 bits", integer_inputs(32));
    run_trials<Of64>("64 bits", integer_inputs(64));
    run_trials<Intrinsics>("intrinsics", integer_inputs(64));
}
