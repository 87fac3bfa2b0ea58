#include "physics/random/random.h"

#include "physics/random/stream.h"

#include <Random123/philox.h>

bool mb_stream_check(unsigned rounds, mb_error *error)
{
    return rounds == 7 || rounds == 10 ||
           mb_refuse(error, "rounds" MB_CAUSE "%u is not offered" MB_REMEDY "Use 10, or 7", rounds);
}

mb_block mb_stream_counter(uint32_t seed, uint32_t epoch, uint64_t step)
{
    return (mb_block){{(uint32_t)(step / 4), seed, epoch, MB_STREAM_TAG + (uint32_t)(step >> 34)}};
}

mb_block mb_stream_block(unsigned rounds, uint32_t walker, mb_block counter)
{
    philox4x32_ctr_t in = {{counter.word[0], counter.word[1], counter.word[2], counter.word[3]}};
    philox4x32_key_t key = {{walker, MB_STREAM_KEY}};
    philox4x32_ctr_t out = philox4x32_R(rounds, in, key);
    return (mb_block){{out.v[0], out.v[1], out.v[2], out.v[3]}};
}

uint64_t mb_stream_room(uint64_t step)
{
    const uint64_t period = UINT64_C(1) << 34;
    return period - step % period;
}
