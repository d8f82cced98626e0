// Also with -G
// Branches, loops, jump tables, special registers and launch shapes.

#include "per_thread.cuh"

__global__ void nested_branches(Word* out) {
    const unsigned t = thread_number();
    unsigned x = scramble(t);
    if (x & 1) {
        if (x & 2) {
            out[t] = 1;
            x = x % 1000;
        } else if (x % 3 == 0 || (x & 16 && x % 5 != 0)) {
            x = scramble(x) % 777;
        } else {
            out[t] = 2;
            x /= t + 1;
        }
    } else if (t % 4 != 0) {
        x = x & 8 ? x % (t + 3) : scramble(x) / (t + 7);
    }
    out[t] = out[t] << 32 | x;
}

__global__ void collatz(Word* out) {
    const unsigned t = thread_number();
    unsigned steps = 0;
    for (Word n = t + 1; n != 1; ++steps) {
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    }
    out[t] = steps;
}

__global__ void break_and_continue(Word* out, int rounds) {
    const unsigned t = thread_number();
    Word digest = 0;
    for (int i = 0; i < rounds; ++i) {
        if (scramble(t * 64 + i) % 3 == 0) {
            continue;
        }
        unsigned j = 0;
        do {
            if (scramble(t + i * 7 + j) % 5 == 0) {
                break;
            }
            digest = mix(digest, i * 100 + j);
        } while (++j < t % 9);
        if (digest % 11 == 3) {
            break;
        }
    }
    out[t] = digest;
}

__global__ void leave_two_loops(Word* out) {
    const unsigned t = thread_number();
    for (unsigned row = 0; row < 8; ++row) {
        for (unsigned column = 0; column < 8; ++column) {
            if (scramble(t * 64 + row * 8 + column) % 40 == 0) {
                out[t] = row << 4 | column;
                return;
            }
        }
    }
    out[t] = 0xfff;
}

// The jump into the loop gives it two entries, which structured code never has.
__global__ void two_entries(Word* out) {
    const unsigned t = thread_number();
    unsigned left = t % 7;
    Word digest = t;
    if (t % 2 == 1) {
        goto middle;
    }
    while (left > 0) {
        --left;
        digest = mix(digest, 1);
    middle:
        digest = mix(digest, left);
    }
    out[t] = digest;
}

// A small interpreter: enough dense cases for a jump table.
__global__ void dense_switch(Word* out, int steps) {
    const unsigned t = thread_number();
    unsigned x = t;
    for (int step = 0; step < steps; ++step) {
        // clang-format off
        switch (scramble(t * 32 + step) % 14) {
            case 0: x += 17; break;
            case 1: x *= 3; [[fallthrough]];
            case 2: x ^= 0x55; break;
            case 3: x = x / (t + 1) + 9; break;
            case 4: continue;
            case 5: x = __brev(x); break;
            case 6: x = scramble(x); break;
            case 7: x %= 1009; break;
            case 8: x -= __popc(x); break;
            case 9: out[t] += x; break;
            case 10: x = x << 3 | 1; break;
            case 11: x = ~x; break;
            default: x += step;
        }
        // clang-format on
        ++x;
    }
    out[t] += x;
}

__global__ void sparse_switch(Word* out) {
    const unsigned t = thread_number();
    // clang-format off
    switch (static_cast<int>(t * t) - 50) {
        case -50: out[t] = 1; break;
        case -1: out[t] = scramble(t); break;
        case 14: case 31: out[t] = t * 3; break;
        case 974: return;
        default: out[t] = 7;
    }
    // clang-format on
    out[t] += 0x100;
}

// nvcc makes a table only where it pays, so this one is written out.
__global__ void jump_table(Word* out) {
    const unsigned t = thread_number();
    unsigned result = 0;
    asm volatile(
        "{ targets: .branchtargets first, second, third;\n"
        "  brx.idx %1, targets;\n"
        "  first: mov.u32 %0, 10; bra done;\n"
        "  second: mov.u32 %0, 20; bra done;\n"
        "  third: mov.u32 %0, 30;\n"
        "  done: }"
        : "=r"(result)
        : "r"(scramble(t) % 3));
    out[t] = result;
}

__global__ void predicates(Word* out) {
    const unsigned t = thread_number();
    unsigned x = t;
    asm volatile(
        "{ .reg .pred low, odd;\n"
        "  setp.lt.u32 low, %0, 10; setp.ne.u32 odd, %1, 0;\n"
        "  @low add.u32 %0, %0, 0x100;\n"
        "  @!odd add.u32 %0, %0, 0x1000;\n"
        "  and.pred low, low, odd;\n"
        "  @low exit; }"
        : "+r"(x)
        : "r"(t % 2));
    out[t] = x;
}

__global__ void grid_stride(Word* out, unsigned n) {
    Word digest = 0;
    for (unsigned i = thread_number(); i < n; i += gridDim.x * blockDim.x) {
        digest = mix(digest, i);
    }
    out[thread_number()] = digest;
}

__global__ void coordinates(Word* out) {
    const Word thread = threadIdx.x | threadIdx.y << 10 | threadIdx.z << 20;
    const Word block = blockIdx.x | blockIdx.y << 8 | blockIdx.z << 16;
    out[thread_number()] = block << 32 | thread;
}

#define SPECIAL(name)                                          \
    [] {                                                       \
        unsigned value = 0;                                    \
        asm volatile("mov.u32 %0, %%" name ";" : "=r"(value)); \
        return value;                                          \
    }()

__global__ void lanes(Word* out) {
    out[thread_number()] =
        digest_of(SPECIAL("lanemask_eq"), SPECIAL("lanemask_lt"), SPECIAL("lanemask_le"),
                  SPECIAL("lanemask_gt"), SPECIAL("lanemask_ge"))
            << 8 |
        SPECIAL("laneid");
}

// Their values depend on the card, but these relations do not.
__global__ void machine_registers(Word* out) {
    const long long before = clock64();
    __nanosleep(100);
    Word time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    out[0] = warpSize;
    out[1] = SPECIAL("smid") < SPECIAL("nsmid");
    out[2] = SPECIAL("warpid") < SPECIAL("nwarpid");
    out[3] = SPECIAL("dynamic_smem_size");
    out[4] = time != 0;
    while (clock64() - before < 2000) {
    }
    out[5] = clock64() > before;
}

int main() {
    run("nested branches", nested_branches, {2, 96});
    run("collatz", collatz, {3, 50});
    run("break and continue", break_and_continue, {2, 70}, 12);
    run("leave two loops", leave_two_loops, {1, 128});
    run("two entries", two_entries, {1, 64});
    run("dense switch", dense_switch, {2, 64}, 20);
    run("sparse switch", sparse_switch, {1, 40});
    run("jump table", jump_table, {1, 64});
    run("predicates", predicates, {1, 33});
    run("grid stride", grid_stride, {3, 45}, 1000U);
    run("one thread", coordinates, {1, 1});
    run("three dimensions", coordinates, {{3, 2, 4}, {5, 3, 7}});
    run("tall", coordinates, {{1, 5, 1}, {1, 1024, 1}});
    run("deep", coordinates, {{1, 1, 3}, {2, 1, 64}});
    run("more blocks than fit at once", coordinates, {{30, 20}, 33});
    run("lanes", lanes, {1, 64});
    run("lanes of a 3-D block", lanes, {2, {3, 5, 3}});

    const Words out(6);
    machine_registers<<<1, 1, 256>>>(out.data());
    out.show("machine registers");
}
