// Copies and memsets, each in its plain and its asynchronous form.

#include "emulator/runtime/api_call.hpp"
#include "emulator/runtime/transfers.hpp"

using namespace warpbook::emu;
using namespace warpbook::emu::runtime;

namespace {

Copy planar_copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 const Box& box, cudaMemcpyKind kind) {
    if (box.height != 0 && (box.width > to_pitch || box.width > from_pitch)) {
        fail_as_misuse(box.height == 1 ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue,
                       "was given rows that are wider than a pitch.",
                       "The width and both pitches are in bytes. Only the height counts rows.");
    }
    return {{as_address(to), to_pitch}, {as_address(from), from_pitch}, box, kind};
}

Copy peer_copy(Runtime& runtime, void* to, int to_device, const void* from, int from_device,
               std::size_t bytes) {
    runtime.device(to_device);
    runtime.device(from_device);
    return linear_copy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

Fill byte_fill(const cudaPitchedPtr& memory, int value, const cudaExtent& extent) {
    return {{as_address(memory.ptr), memory.pitch, memory.pitch * memory.ysize},
            {extent.width, extent.height, extent.depth},
            static_cast<std::uint8_t>(value)};
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, linear_copy(to, from, bytes, kind), nullptr, Calling::plain);
    });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, linear_copy(to, from, bytes, kind), stream, Calling::async);
    });
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, planar_copy(to, to_pitch, from, from_pitch, {width, height}, kind),
                     nullptr, Calling::plain);
    });
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, planar_copy(to, to_pitch, from, from_pitch, {width, height}, kind),
                     stream, Calling::async);
    });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, volume_copy(required(parameters)), nullptr, Calling::plain);
    });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, volume_copy(required(parameters)), stream, Calling::async);
    });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes,
                               std::size_t offset, cudaMemcpyKind kind) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, copy_to_symbol(runtime, symbol, offset, from, bytes, kind), nullptr,
                     Calling::plain);
    });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, copy_to_symbol(runtime, symbol, offset, from, bytes, kind), stream,
                     Calling::async);
    });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes,
                                 std::size_t offset, cudaMemcpyKind kind) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, copy_from_symbol(runtime, to, symbol, offset, bytes, kind), nullptr,
                     Calling::plain);
    });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes,
                                      std::size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, copy_from_symbol(runtime, to, symbol, offset, bytes, kind), stream,
                     Calling::async);
    });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           std::size_t bytes) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, peer_copy(runtime, to, to_device, from, from_device, bytes), nullptr,
                     Calling::plain);
    });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                std::size_t bytes, cudaStream_t stream) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_copy(runtime, peer_copy(runtime, to, to_device, from, from_device, bytes), stream,
                     Calling::async);
    });
}

cudaError_t cudaMemset(void* to, int value, std::size_t bytes) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_fill(runtime, byte_fill({to, bytes}, value, {bytes, 1, 1}), nullptr,
                     Calling::plain);
    });
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_fill(runtime, byte_fill({to, bytes}, value, {bytes, 1, 1}), stream, Calling::async);
    });
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                         std::size_t height) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_fill(runtime, byte_fill({to, pitch}, value, {width, height, 1}), nullptr,
                     Calling::plain);
    });
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                              std::size_t height, cudaStream_t stream) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_fill(runtime, byte_fill({to, pitch}, value, {width, height, 1}), stream,
                     Calling::async);
    });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_fill(runtime, byte_fill(to, value, extent), nullptr, Calling::plain);
    });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
    return api_call(__func__, [&](Runtime& runtime) {
        enqueue_fill(runtime, byte_fill(to, value, extent), stream, Calling::async);
    });
}
