/* Stands in for the header of the CUDA runtime, with only what cuda/ uses. runtime.c has the
 * functions. */
#ifndef MB_SHIM_CUDA_RUNTIME_API_H
#define MB_SHIM_CUDA_RUNTIME_API_H

#include <stddef.h>

typedef enum {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorInsufficientDriver,
    cudaErrorDevicesUnavailable,
    cudaErrorInvalidDeviceFunction,
    cudaErrorNoDevice,
    cudaErrorNoKernelImageForDevice,
    cudaErrorNotReady,
    cudaErrorIllegalAddress,
} cudaError_t;

enum { cudaComputeModeDefault, cudaComputeModeExclusiveProcess };
enum cudaDeviceAttr { cudaDevAttrComputeMode };
enum cudaMemcpyKind {
    cudaMemcpyHostToDevice = 1,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice
};

typedef struct {
    unsigned x, y, z;
} dim3;
typedef struct imitated_event *cudaEvent_t;
typedef struct imitated_stream *cudaStream_t;
typedef unsigned long long cudaTextureObject_t;

struct cudaDeviceProp {
    char name[256];
    struct {
        char bytes[16];
    } uuid;
    int major, minor, multiProcessorCount;
    int pciBusID, pciDeviceID, pciDomainID;
};

struct cudaFuncAttributes {
    size_t sharedSizeBytes, localSizeBytes;
};

enum cudaResourceType { cudaResourceTypeArray, cudaResourceTypeLinear };
enum cudaChannelFormatKind { cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned };
enum cudaTextureReadMode { cudaReadModeElementType };

struct cudaChannelFormatDesc {
    int x, y, z, w;
    enum cudaChannelFormatKind f;
};

struct cudaResourceDesc {
    enum cudaResourceType resType;
    union {
        struct {
            void *devPtr;
            struct cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
    } res;
};

struct cudaTextureDesc {
    enum cudaTextureReadMode readMode;
};

const char *cudaGetErrorName(cudaError_t status);
const char *cudaGetErrorString(cudaError_t status);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaRuntimeGetVersion(int *version);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *card, int index);
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int index);
cudaError_t cudaSetDevice(int index);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function);
cudaError_t cudaMalloc(void **buffer, size_t bytes);
cudaError_t cudaFree(void *buffer);
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);
cudaError_t cudaMemset(void *buffer, int value, size_t bytes);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *reading, const void *view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t cudaEventCreate(cudaEvent_t *event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream);

#endif
