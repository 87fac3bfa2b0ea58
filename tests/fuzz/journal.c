/* Fuzzes the reader of journals. Each is parsed, and then read into jobs as the reports do. */
#include "engine/tune/records/journal.h"
#include "bench/report/data/results.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    mb_error error = {0};
    json_auto_t *records = mb_journal_parse((const char *)bytes, size, "journal", &error);
    mb_fuzz_check(records, &error);
    if (!records)
        return 0;
    g_autoptr(mb_results) results = mb_results_from_records("journal", records);
    for (guint i = 0; i < results->jobs->len; i++) {
        const mb_recorded_job *job = results->jobs->pdata[i];
        g_assert(!job->winner || mb_candidate_ok(job->winner));
        g_free(mb_recorded_job_title(job));
        g_ptr_array_unref(mb_recorded_job_variants(job));
        mb_recorded_job_speedup(job);
        mb_recorded_job_over_floor(job);
    }
    return 0;
}
