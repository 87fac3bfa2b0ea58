/* Prints what an exported best.h gives. It is C99 and C++, and needs no OpenCL.
 *
 * Usage: look_up best|nearest|describe NAME L
 *        look_up find NAME L WALKERS cpu|gpu PLATFORM MAX_GROUP LOCAL CONSTANT IMAGE FP64 FEATURES
 *        look_up sizes NAME L, which lists those of the 40 sizes up to L that have an entry */
#include "best.h"

static void print_stage(const char *name, muca_bench_stage stage)
{
    static const char *const actions[] = {"launch", "write", "read", "zero", "swap"};
    static const char *const kinds[] = {"buffer", "scalar", "local"};
    for (const muca_bench_command *c = stage.commands; c < stage.commands + stage.count; c++) {
        printf("%s %s %s %zu %zu %zu %zu %zu %zu\n", name, actions[c->action], c->kernel, c->first,
               c->last, c->buffer, c->other, c->global_sizes[0], c->local_sizes[0]);
        for (const muca_bench_argument *a = c->arguments; a < c->arguments + c->argument_count; a++)
            printf("%s %s %s %zu %zu %d %u %u %s\n", kinds[a->kind], a->type, a->name, a->buffer,
                   a->bytes, a->varies, a->value[0], a->value[3], a->meaning);
    }
}

static void print_program(const muca_bench_program *program)
{
    printf("%zu %zu %zu %zu\n", program->cycle, program->launch_steps, program->tally_steps,
           program->alignment);
    for (size_t i = 0; i < program->kernel_count; i++)
        for (size_t j = 0; j < program->kernels[i].parameter_count; j++)
            printf("%s %s %s\n", program->kernels[i].name, program->kernels[i].parameters[j].type,
                   program->kernels[i].parameters[j].name);
    for (size_t i = 0; i < program->buffer_count; i++) {
        const muca_bench_buffer *b = &program->buffers[i];
        printf("%s %s %zu %zu %zu %zu %zu %zu %u %s\n", b->name, b->role, b->bytes, b->data_bytes,
               b->element_bytes, b->width, b->height, b->channels, b->fill, b->layout);
    }
    print_stage("set_up", program->set_up);
    print_stage("step", program->step);
    print_stage("read_out", program->read_out);
}

static const muca_bench_entry *find(char **words, long L)
{
    muca_bench_device device;
    memset(&device, 0, sizeof device);
    snprintf(device.chip, sizeof device.chip, "%s", words[2]);
    snprintf(device.platform, sizeof device.platform, "%s", words[6]);
    device.type = strcmp(words[5], "cpu") == 0 ? MUCA_BENCH_CPU : MUCA_BENCH_GPU;
    muca_bench_limits *has = &device.limits;
    unsigned long long *const given[] = {&has->max_group,   &has->local_bytes, &has->constant_bytes,
                                         &has->image_width, &has->fp64,        &has->cpu_features};
    for (size_t i = 0; i < MUCA_BENCH_COUNT(given); i++)
        *given[i] = strtoull(words[7 + i], NULL, 10);
    has->image_height = has->image_width;
    has->image_r = 1;
    has->max_alloc_bytes = has->global_bytes = 1U << 30;
    return muca_bench_find(&device, L, strtoul(words[4], NULL, 10));
}

int main(int argc, char **argv)
{
    static const char *const matches[] = {"device", "architecture", "vendor", "default"};
    if (argc != 4 && argc != 13)
        return 2;
    const long L = strtol(argv[3], NULL, 10);
    if (strcmp(argv[1], "sizes") == 0) {
        for (long size = L - 39; size <= L; size++)
            if (muca_bench_nearest(argv[2], size))
                printf("%ld\n", muca_bench_nearest(argv[2], size)->L);
        return 0;
    }
    const muca_bench_entry *entry = argc == 13                     ? find(argv, L)
                                    : strcmp(argv[1], "best") == 0 ? muca_bench_best(argv[2], L)
                                                                   : muca_bench_nearest(argv[2], L);
    if (!entry)
        puts("none");
    else if (strcmp(argv[1], "describe") == 0)
        print_program(muca_bench_describe(entry));
    else
        printf("%s %ld\n%zu %zu %zu\n%s\n", matches[entry->match], entry->tuned_L, entry->walkers,
               entry->global_size, entry->local_size, entry->options);
    return 0;
}
