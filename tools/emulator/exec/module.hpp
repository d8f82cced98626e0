/// @file
/// One PTX module, loaded on one device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/finding.hpp"
#include "emulator/memory/address_space.hpp"

namespace warpbook::emu {

namespace ptx {
struct Module;
struct Variable;
}  // namespace ptx
struct Program;

struct Kernel {
    struct Parameter {
        std::uint32_t offset = 0;
        std::uint32_t bytes = 0;
    };

    std::string symbol;
    std::string name;  ///< As the user wrote it, without its parameters.
    std::vector<Parameter> parameters;
    std::uint32_t parameter_bytes = 0;
    std::uint32_t static_shared_bytes = 0;
    std::uint32_t local_bytes = 0;
    std::uint32_t most_threads = 0;  ///< From __launch_bounds__; 0 without.
    std::optional<Dim3> required_block;
    std::shared_ptr<const Program> program;
};

class Module {
public:
    /// Makes the memory of a `__managed__` variable, which the host must be able to reach.
    using ManagedAllocator = std::function<Region*(const std::string& symbol, std::size_t bytes)>;

    /// Parses the text and lays out its variables. Throws ptx::Error if it cannot.
    Module(std::string_view text, AddressSpace& memory, int device,
           const ManagedAllocator& allocate_managed = {});
    /// Releases its variables, but for the managed ones.
    ~Module();
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    /// Decodes the kernel when first asked. Null if there is none; throws ptx::Error if it cannot
    /// be laid out. An unknown instruction is no error until it runs.
    const Kernel* find_kernel(const std::string& symbol);
    /// A `__device__`, `__constant__` or `__managed__` variable, or null.
    [[nodiscard]] Region* find_variable(const std::string& symbol) const;
    /// The address of a variable or a function.
    [[nodiscard]] std::optional<Address> address_of(const std::string& symbol) const;

    /// As nvcc spells it: 80 for sm_80.
    [[nodiscard]] int architecture() const;
    [[nodiscard]] const ptx::Module& syntax() const { return *syntax_; }

private:
    void initialise(const ptx::Variable& variable, Region& region) const;
    void release_variables();

    std::unique_ptr<ptx::Module> syntax_;
    AddressSpace& memory_;
    std::map<std::string, Region*> variables_;
    std::map<std::string, Address> functions_;
    std::map<std::string, Kernel> kernels_;
};

}  // namespace warpbook::emu
