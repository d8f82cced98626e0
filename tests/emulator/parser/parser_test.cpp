/// @file
/// What the parser makes of each piece of PTX's syntax.
#include "emulator/ptx/parser.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <string>

namespace warpbook::emu::ptx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Kind = Operand::Kind;

Function body(const std::string& code) {
    return parse(".entry k() {" + code + "}").functions.at(0);
}

Operand operand(const std::string& text) {
    return body("op " + text + ";").statements.at(0).operands.at(0);
}

Variable variable(const std::string& text) {
    return parse(text).variables.at(0);
}

std::string refusal(const std::string& text) {
    try {
        parse(text);
    } catch (const Error& error) {
        return error.what();
    }
    return "accepted";
}

TEST(Parser, ReadsTheHeadingAndSkipsComments) {
    const Module module = parse(R"(// .target sm_10
        .version 8.0 /* .entry { */ .target sm_90a, debug
        .address_size 64
        .file 2 "a \"b\"/\303\251.cu", 0, 0
        .section .debug_info { .b8 1, 2 })");
    EXPECT_EQ(module.architecture, 90);
    EXPECT_TRUE(module.is_debug_build);
    EXPECT_EQ(module.files.at(2), "a \"b\"/\303\251.cu");
    EXPECT_TRUE(module.functions.empty());
}

TEST(Parser, ReadsIntegersInEveryBase) {
    EXPECT_EQ(operand("42U").value, 42U);
    EXPECT_EQ(operand("0xfE").value, 254U);
    EXPECT_EQ(operand("017").value, 15U);
    EXPECT_EQ(operand("0b101").value, 5U);
    EXPECT_EQ(operand("-9223372036854775808").value, 1ULL << 63U);
    EXPECT_EQ(operand("WARP_SZ").value, 32U);
}

TEST(Parser, ReadsRealsAsBitsOrAsDecimals) {
    EXPECT_EQ(operand("0f3F800000").kind, Kind::real32);
    EXPECT_EQ(operand("0f3F800000").value, 0x3f80'0000U);
    EXPECT_EQ(operand("0dC000000000000000").kind, Kind::real64);
    EXPECT_EQ(std::bit_cast<double>(operand("0dC000000000000000").value), -2.0);
    EXPECT_EQ(std::bit_cast<double>(operand("-0.25").value), -0.25);
    EXPECT_EQ(std::bit_cast<double>(operand("1e3").value), 1000.0);
    EXPECT_EQ(std::bit_cast<double>(operand("2.5e-1").value), 0.25);
    EXPECT_EQ(std::bit_cast<double>(operand("1.5E+2").value), 150.0);
    EXPECT_EQ(operand("0x1e+2").value, 32U);
}

TEST(Parser, ReadsAddressesAndLists) {
    const Operand address = operand("[%rd1+-8]");
    EXPECT_EQ(address.kind, Kind::address);
    EXPECT_EQ(address.items.at(0).name, "%rd1");
    EXPECT_EQ(static_cast<std::int64_t>(address.items.at(0).value), -8);

    EXPECT_EQ(operand("[%rd1, {%f1, %f2}]").items.at(1).items.at(1).name, "%f2");
    EXPECT_EQ(operand("{%r1, _}").items.at(1).name, "_");
    EXPECT_EQ(operand("%r1|%p1").kind, Kind::list);
    EXPECT_EQ(operand("%r1|%p1").items.at(1).name, "%p1");
    EXPECT_TRUE(operand("()").items.empty());
    EXPECT_TRUE(operand("!%p1").negated);
    EXPECT_EQ(operand("%tid.x").name, "%tid.x");
}

TEST(Parser, ReadsGuardsAndModifiers) {
    const Function function = body("@!%p1 ld.global.L1::no_allocate .f32 %f1, [x]; ret;");
    const Statement& load = function.statements.at(0);
    EXPECT_EQ(load.opcode, "ld.global.L1::no_allocate.f32");
    ASSERT_TRUE(load.guard);
    EXPECT_EQ(load.guard->name, "%p1");
    EXPECT_TRUE(load.guard->negated);
    EXPECT_EQ(load.operands.size(), 2U);
    EXPECT_FALSE(function.statements.at(1).guard);
}

TEST(Parser, SizesAndAlignsVariables) {
    const Variable tile = variable(".shared .align 16 .v2 .f32 tile[3][5];");
    EXPECT_EQ(tile.space, Space::shared);
    EXPECT_EQ(tile.bytes, 120U);
    EXPECT_EQ(tile.alignment, 16U);
    EXPECT_EQ(variable(".const .f64 x;").alignment, 8U);
    EXPECT_EQ(variable(".global .u16 x[] = {1, 2, 3};").bytes, 6U);
    EXPECT_TRUE(variable(".global .attribute(.managed) .u32 x;").is_managed);

    const Variable dynamic = variable(".extern .shared .b8 rest[];");
    EXPECT_TRUE(dynamic.is_extern);
    EXPECT_EQ(dynamic.bytes, 0U);
}

TEST(Parser, ReadsAddressesAsInitialValues) {
    const auto values =
        variable(".global .u8 x[2] = {generic(y)+4, 0xFF00(generic(y)+8)};").initialisers;
    EXPECT_EQ(values.at(0).value.name, "y");
    EXPECT_EQ(values.at(0).value.value, 4U);
    EXPECT_EQ(values.at(1).value.value, 8U);
    EXPECT_EQ(values.at(1).shift, 8);
}

TEST(Parser, KeepsOneFunctionForEachName) {
    const Module module = parse(R"(
        .func (.param .b32 r) f(.param .b64 a);
        .visible .entry k(.param .u64 .ptr .global .align 1 p) .maxntid 64, 2, 1 { ret; }
        .func (.param .b32 r) f(.param .b64 a) { ret; }
        .func (.param .b32 r) f(.param .b64 a);)");
    ASSERT_EQ(module.functions.size(), 2U);
    EXPECT_TRUE(module.functions[0].has_body);
    EXPECT_FALSE(module.functions[0].is_kernel);
    EXPECT_EQ(module.functions[0].results.at(0).bytes, 4U);
    EXPECT_TRUE(module.functions[1].is_kernel);
    EXPECT_EQ(module.functions[1].parameters.at(0).alignment, 8U);
    EXPECT_THAT(module.functions[1].directives.at("maxntid"), ElementsAre(64, 2, 1));
}

TEST(Parser, GivesEachBraceAScope) {
    const Function function = body(R"(
        .reg .b32 %r<5>;
        { .reg .pred p, q; { again: bra again; } }
        cases: .branchtargets a, b;
        { ret; })");
    EXPECT_THAT(function.parent_scopes, ElementsAre(0, 0, 1, 0));
    EXPECT_EQ(function.variables.at(0).registers, 5U);
    EXPECT_EQ(function.variables.at(2).scope, 1U);
    EXPECT_EQ(function.labels.at(0).scope, 2U);
    EXPECT_EQ(function.labels.at(1).statement, 1U);
    EXPECT_THAT(function.labels.at(1).targets, ElementsAre("a", "b"));
    EXPECT_EQ(function.statements.at(1).scope, 3U);
}

TEST(Parser, FollowsInliningBackToTheCaller) {
    const Module module = parse(R"(.entry k() {
        .loc 1 10 5
        .loc 2 20 5, function_name $L__info0, inlined_at 1 10 5
        .loc 3 30 5, function_name $L__info1+4, inlined_at 2 20 5
        ret; })");
    std::vector<std::uint32_t> lines;
    for (auto at = module.functions.at(0).statements.at(0).location; at != 0;
         at = module.locations.at(at).inlined_at) {
        lines.push_back(module.locations.at(at).line);
    }
    EXPECT_THAT(lines, ElementsAre(30, 20, 10));
}

TEST(Parser, GivesAMaskOfUsedBytesToOneLoadOnly) {
    const Function function = body(R"(.pragma "used_bytes_mask 4095"; ld a, [b]; ld a, [b];)");
    EXPECT_EQ(function.statements.at(0).used_bytes, 0xfffU);
    EXPECT_EQ(function.statements.at(1).used_bytes, ~0U);
}

TEST(Parser, NamesTheLineThatItCannotRead) {
    EXPECT_THAT(refusal(".entry k()\n{\nadd a b;\n}"), HasSubstr("line 3 of the PTX has `b`"));
    EXPECT_THAT(refusal(".entry k() { ret;"), HasSubstr("the end"));
    EXPECT_THAT(refusal(".file 1 \"open"), HasSubstr("a closing quote"));
    EXPECT_THAT(refusal(".address_size 32"), HasSubstr("64-bit"));
    EXPECT_THAT(refusal(".global .align 3 .b8 x;"), HasSubstr("a power of two"));
    EXPECT_THAT(refusal(".global .b64 x[65536][65536];"), HasSubstr("4 GB"));
    EXPECT_THAT(refusal(".global .b64 x = 18446744073709551616;"), HasSubstr("a number"));
}

TEST(Parser, SurvivesEndlessNesting) {
    constexpr std::size_t depth = 100'000;
    EXPECT_THAT(refusal(".entry k() { op " + std::string(depth, '[')), HasSubstr("fewer"));
    EXPECT_THAT(refusal(".global .b8 x[] = " + std::string(depth, '{')), HasSubstr("fewer"));
    EXPECT_EQ(body(std::string(depth, '{') + std::string(depth, '}')).parent_scopes.size(),
              depth + 1);
}

}  // namespace
}  // namespace warpbook::emu::ptx
