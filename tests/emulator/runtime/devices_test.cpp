#include <thread>

#include "on_emulator.hpp"

namespace {

using TwoDevices = OnEmulator;

TEST_F(TwoDevices, EachThreadHasItsOwnCurrentDevice) {
    int device = -1;
    ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
    std::thread([&] { cudaGetDevice(&device); }).join();
    EXPECT_EQ(device, 0);
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, on_device(1));
    EXPECT_EQ(attributes.device, 1);
    EXPECT_EQ(cudaSetDevice(2), cudaErrorInvalidDevice);
}

TEST_F(TwoDevices, EachHasItsOwnVariablesUntilItIsReset) {
    count_on_device();
    cudaSetDevice(1);
    EXPECT_EQ(count_on_device(), 1U);
    cudaDeviceReset();
    EXPECT_EQ(count_on_device(), 1U);
    cudaSetDevice(0);
    EXPECT_EQ(count_on_device(), 2U);
}

TEST_F(TwoDevices, APeersMemoryNeedsAccessAndAFaultStaysOnItsDevice) {
    unsigned* number = on_device(1);
    cudaSetDevice(1);
    ASSERT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaSuccess);
    EXPECT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessAlreadyEnabled);
    increment(number);
    ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);

    ASSERT_EQ(cudaDeviceDisablePeerAccess(0), cudaSuccess);
    increment(number);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    EXPECT_SAYS(take_findings(), "invalid_pointer");
    cudaSetDevice(0);
    EXPECT_EQ(fetch(number), 1U);
}

TEST_F(TwoDevices, APlainPeerCopyTakesItsTurnOnBoth) {
    unsigned* first = on_device(1);
    cudaSetDevice(1);
    unsigned* second = on_device(1);
    increment(second);
    cudaSetDevice(0);
    cudaMemcpyPeer(first, 0, second, 1, sizeof(unsigned));
    increment(first);
    cudaSetDevice(1);
    increment(second);
    EXPECT_EQ(fetch(first), 2U);
}

TEST_F(TwoDevices, AnEventOrdersThemAndTheirDefaultStreamsDoNot) {
    unsigned* number = pinned(1);
    cudaEvent_t done = nullptr;
    cudaEventCreate(&done);
    increment(number);
    cudaEventRecord(done);
    cudaSetDevice(1);
    EXPECT_EQ(cudaEventRecord(done), cudaErrorInvalidResourceHandle);
    cudaStreamWaitEvent(nullptr, done);
    increment(number);
    EXPECT_EQ(take_findings(), "");

    cudaSetDevice(0);
    increment(number);
    EXPECT_SAYS(take_findings(), "stream_hazard");
}

TEST_F(TwoDevices, AKernelCannotUseTheOtherDevicesStream) {
    cudaStream_t stream = new_stream();
    cudaSetDevice(1);
    increment(on_device(1), stream);
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidResourceHandle);
}

}  // namespace
