#include "cuda/card.h"

#include "cuda/kernel.h"

#include <string.h>

bool mb_cuda_ok(cudaError_t status, const char *doing, mb_error *error)
{
    return status == cudaSuccess ||
           mb_fail(error, "CUDA error" MB_CAUSE "%s (%s), while %s", cudaGetErrorString(status),
                   cudaGetErrorName(status), doing);
}

static json_t *version_text(int version)
{
    return json_sprintf("%d.%d", version / 1000, version % 1000 / 10);
}

static bool has_uuid(const struct cudaDeviceProp *card, const char *uuid)
{
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < sizeof card->uuid.bytes; i++)
        g_string_append_printf(text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                               (unsigned char)card->uuid.bytes[i]);
    return strcmp(text->str, uuid) == 0;
}

/* The parts of a partitioned card share its address, so the number of units must agree too. */
static bool is_wanted(const struct cudaDeviceProp *card, const json_t *wanted)
{
    g_autofree char *pci = g_strdup_printf("%04x:%02x:%02x.0", (unsigned)card->pciDomainID,
                                           (unsigned)card->pciBusID, (unsigned)card->pciDeviceID);
    return !wanted || (card->multiProcessorCount == mb_int(wanted, "units") &&
                       (has_uuid(card, mb_text(wanted, "uuid")) || mb_is(wanted, "pci", pci)));
}

static bool count_cards(int *count, int *driver, int *toolkit, mb_error *error)
{
    if (!mb_cuda_ok(cudaDriverGetVersion(driver), "looking for the driver", error))
        return false;
    if (*driver == 0)
        return mb_fail(error, "this machine has no CUDA driver");
    const cudaError_t status = cudaGetDeviceCount(count);
    if (status == cudaErrorInsufficientDriver)
        return mb_fail(error,
                       "the CUDA driver, of version %d.%d, is too old for the toolkit that built "
                       "the CUDA program" MB_REMEDY "Build it with an older nvcc",
                       *driver / 1000, *driver % 1000 / 10);
    return mb_cuda_ok(status, "looking for cards", error) &&
           mb_cuda_ok(cudaRuntimeGetVersion(toolkit), "looking for cards", error);
}

/* Asking about a kernel makes a context, and loads the program's code for the card. */
static bool use_card(int index, const struct cudaDeviceProp *card, mb_error *error)
{
    if (!mb_cuda_ok(cudaSetDevice(index), "opening the card", error))
        return false;
    struct cudaFuncAttributes attributes;
    const cudaError_t status = cudaFuncGetAttributes(&attributes, mb_cuda_kernels[0].function);
    if (mb_cuda_ok(status, "loading the kernels", error))
        return true;
    return (status == cudaErrorNoKernelImageForDevice ||
            status == cudaErrorInvalidDeviceFunction) &&
           mb_error_add_remedy(error,
                               "Run 'make clean', and then 'make CUDA_ARCH=sm_%d%d' with an nvcc "
                               "that knows this card",
                               card->major, card->minor);
}

json_t *mb_cuda_open(const json_t *wanted, mb_error *error)
{
    int count = 0, driver = 0, toolkit = 0;
    if (!count_cards(&count, &driver, &toolkit, error))
        return NULL;
    for (int index = 0; index < count; index++) {
        struct cudaDeviceProp card;
        int mode = cudaComputeModeDefault;
        if (!mb_cuda_ok(cudaGetDeviceProperties(&card, index), "looking for cards", error))
            return NULL;
        if (!is_wanted(&card, wanted))
            continue;
        if (!mb_cuda_ok(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, index),
                        "opening the card", error) ||
            !use_card(index, &card, error))
            return NULL;
        return json_pack("{so so so sb}", "name", mb_json_string(card.name), "driver",
                         version_text(driver), "toolkit", version_text(toolkit), "exclusive",
                         mode != cudaComputeModeDefault);
    }
    mb_fail(error, "none of CUDA's cards has the UUID or the PCI address, and the size, of the "
                   "OpenCL device" MB_REMEDY "Check CUDA_VISIBLE_DEVICES");
    return NULL;
}
