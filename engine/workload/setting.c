#include "engine/workload/setting.h"

#include "engine/base/text.h"

#include <math.h>
#include <string.h>

const mb_setting *mb_setting_named(const mb_setting *settings, const char *name)
{
    for (; settings && settings->name; settings++)
        if (strcmp(settings->name, name) == 0)
            return settings;
    return NULL;
}

static void put_integer(mb_member member, int64_t value, void *into)
{
    void *place = (char *)into + member.offset;
    if (member.storage == MB_IN_BOOL)
        *(bool *)place = value != 0;
    else if (member.size == sizeof(uint32_t))
        memcpy(place, &(uint32_t){(uint32_t)value}, member.size);
    else
        memcpy(place, &value, member.size);
}

static int64_t integer_of(const mb_setting *setting, const json_t *value)
{
    if (!json_is_string(value))
        return json_is_true(value) ? 1 : json_integer_value(value);
    if (setting->type != MB_CHOICE)
        return setting->as_word;
    g_auto(GStrv) words = g_strsplit(setting->words, " ", -1);
    return mb_word_index(json_string_value(value), (const char **)words);
}

void mb_settings_fill(const mb_setting *settings, const json_t *values, void *into)
{
    for (const mb_setting *setting = settings; setting && setting->name; setting++) {
        const json_t *value = json_object_get(values, setting->name);
        if (!value || setting->member.storage == MB_NOWHERE)
            continue;
        void *place = (char *)into + setting->member.offset;
        if (setting->member.storage == MB_IN_DOUBLE)
            *(double *)place = json_is_number(value) ? json_number_value(value) : NAN;
        else if (setting->member.storage == MB_IN_TEXT)
            *(const char **)place = json_string_value(value);
        else if (setting->member.storage == MB_IN_REALS)
            *(mb_reals *)place = (mb_reals){json_array_size(value), value};
        else
            put_integer(setting->member, integer_of(setting, value), into);
    }
}

void mb_knobs_fill(const mb_knob *knobs, const json_t *values, void *into)
{
    for (const mb_knob *knob = knobs; knob && knob->name; knob++)
        put_integer(knob->member,
                    knob->word ? mb_is(values, knob->name, knob->word) : mb_int(values, knob->name),
                    into);
}

static bool offers(const json_t *values, const char *word)
{
    for (size_t i = 0; i < json_array_size(values); i++)
        if (g_strcmp0(json_string_value(json_array_get(values, i)), word) == 0)
            return true;
    return false;
}

bool mb_knobs_check(const mb_knob *knobs, const json_t *declared, mb_error *error)
{
    for (const mb_knob *knob = knobs; knob && knob->name; knob++)
        if (!offers(json_object_get(declared, knob->name), knob->word))
            return mb_fail(error,
                           "%s" MB_CAUSE
                           "the host code expects %s among the knob's values" MB_REMEDY
                           "Correct the file, or the table of knobs",
                           knob->name, knob->word ? knob->word : "integers");
    return true;
}
