# Prints the journal of a made-up tuning run; see `journal` in tests/support/journal.sh.
# At L=8 on device 0 the winner takes 0.25 ns, the baseline 10 and the floor 0.125, times `slow`.
function setting(name, fallback) { return name in ENVIRON ? ENVIRON[name] : fallback }

function list(words, quote,    parts, n, i, text) {
    n = split(words, parts, " ")
    for (i = 1; i <= n; i++) text = text (i > 1 ? "," : "") quote parts[i] quote
    return "[" text "]"
}

function time_of(w, h, g, v, walkers,    off) {
    off = log(g / 64) / log(2)
    return scale * WEIGHTS[w] * HISTOGRAM[h] * (1 + 0.02 * off * off) * (v > 16 ? v / 16 : 16 / v) \
        * (walkers < 1024 ? 1024 / walkers : 1)
}

# The members of a published time of format 2. The first since `anchor` was cleared is the anchor's.
function pair(ns, half_width) {
    if (!anchor) { anchor = id; anchor_ns = ns; half_width = 0 }
    printf "\"anchor\":%d,\"relative\":%.9g,\"relative_low\":%.9g,\"relative_high\":%.9g,", anchor, \
        ns / anchor_ns, ns / anchor_ns * (1 - half_width), ns / anchor_ns * (1 + half_width)
}

function candidate(phase, w, h, g, v, walkers, ns, status,    variant, samples, i) {
    variant = phase == "baseline" || ns == 40 * scale ? "baseline" : w "-" h "-" g "-" v
    printf "{\"type\":\"candidate\",\"id\":%d,\"job\":%d,\"phase\":\"%s\",\"variant\":\"%s\",", \
        ++id, job, phase, variant
    printf "\"knobs\":{\"weights\":\"%s\",\"histogram\":\"%s\",\"work_group\":%d,\"lanes\":%d%s},", \
        w, h, g, v, idle_knobs
    printf "\"walkers\":%d,\"elapsed_s\":%d,\"build_s\":0.5,\"wall_s\":0.75,", walkers, id
    printf "\"options\":\"-cl-std=CL1.2 -DL=%d -DWORK_GROUP=%d -DLANES=%d\",", L, g, v
    if (status != "") {
        printf "\"status\":\"%s\",\"reason\":\"%s: %d %s\"}\n", status, CAUSE[status], id, name
        return id
    }
    if (format > 1 && phase != "final" && phase != "walkers") # screening times are far off
        ns = (ns ? ns : time_of(w, h, g, v, walkers)) * (id % 2 ? 0.6 : 1.7)
    ns = ns ? ns : time_of(w, h, g, v, walkers)
    for (i = -4; i <= 4; i++) samples = samples sprintf(" %.9g", ns * (1 + i * half_width / 3))
    printf "\"status\":\"ok\",\"kernel\":\"step\",\"global\":%d,\"local\":%d,", walkers / v, g
    printf "\"steps\":1000,\"samples\":%s,\"ns\":%.9g,", list(samples), ns
    if (format == 1 || phase ~ /final|walkers/)
        printf "\"ci_low\":%.9g,\"ci_high\":%.9g,", ns * (1 - half_width), ns * (1 + half_width)
    if (format > 1) printf "\"event_sum_ns\":%.9g,", 0.9 * ns
    if (format > 1 && (phase == "final" || phase == "walkers")) pair(ns, g == 128 ? 0.2 : half_width / 2)
    printf "\"clock\":\"%s\",\"kernel_s\":0.125}\n", setting("clock", "events")
    return id
}

function begin_job(device, extra) {
    printf "{\"type\":\"job\",\"job\":%d,\"device\":%d,\"workload\":\"%s\",\"unit\":\"%s\",", \
        job = ++jobs, device, extra ? "toy-floor" : setting("workload", "toy"), setting("unit", "flip")
    printf "\"source_hash\":\"%s\",\"compiled\":[\"L\",\"rounds\"],", hash
    printf "\"problem\":{\"L\":%d,\"walkers\":\"auto\",\"rounds\":%d}%s}\n", L, rounds, extra
}

function explore(    i, j, g) {
    for (g = 16; g <= 64; g *= 2) candidate("baseline", "global", "global", g, 1, 4096, g == 64 ? 40 * scale : 0)
    candidate("start", "local", "private", 64, 16, 512)
    for (i = 1; i <= 4; i++)
        for (j = 1; j <= 3; j++)
            candidate("pairs", W[i], H[j], 64, i == 2 && j == 1 ? 2 : 4, 4096, 0, \
                i == 4 && j == 3 ? "declined" : "")
    for (g = 1; g <= 1024; g *= 2) candidate("sweep", "local", "private", g, 8, 4096)
    candidate("search", "constant", "local", 32, 16, 4096, 0, "wrong")
    candidate("search", "constant", "local", 16, 16, 4096, 0, "crashed")
    for (i = 0; i < setting("extra", 0) + 0; i++)
        candidate("search", W[i % 4 + 1], H[i % 3 + 1], 2 ^ (i % 11), 17 + int(i / 132), 4096)
    candidate("search", "local", "private", 32, 16, 4096, time_of("local", "private", 32, 16, 4096) * drift)
    candidate("search", "local", "private", 128, 16, 4096, time_of("local", "private", 128, 16, 4096) / drift)
    candidate("search", "local", "private", 64, 16, 4096, scale * 0.99 * drift)
}

# The finals of format 2, after some that were broken off. The largest L has every experiment, the
# smallest of several none, and the others the sweep. A CPU's pairs are not around the winner.
function experiments(device,    winner, tie, baseline, g, i, j, lanes, pairs) {
    candidate("semifinal", "local", "private", 64, 16, 4096)
    anchor = 0
    candidate("final", "local", "private", 16, 16, 4096, scale / 3)
    candidate("final", "local", "private", 64, 2, 4096, scale / 3)
    candidate("walkers", "local", "private", 64, 16, 128)
    anchor = 0
    winner = candidate("final", "local", "private", 64, 16, 4096)
    baseline = candidate("final", "global", "global", 64, 1, 4096, 40 * scale)
    if (size_count == 1 || s > 1) {
        tie = candidate("final", "local", "private", 32, 16, 4096, setting("upset", "") ? 0.8 * scale : 0)
        for (g = 1; g <= 128; g *= 2) if (g != 32 && g != 64) candidate("final", "local", "private", g, 16, 4096)
        for (i = 64; i < 4096; i *= 4) candidate("walkers", "local", "private", 64, 16, i)
    }
    if (s == size_count && setting("coverage", "all") == "all") {
        lanes = device % 2 ? 16 : 4
        pairs = ",\"pairs\":{\"work_group\":64,\"lanes\":" lanes "}"
        for (i = 1; i <= 4; i++)
            for (j = 1; j <= 3; j++) {
                if ((i == 3) != (j == 3)) candidate("final", W[i], H[j], 64, 16, 4096)
                if (lanes == 4 || (i != 3 && j != 3)) candidate("final", W[i], H[j], 64, lanes, 4096)
            }
        candidate("final", "local", "private", 64, 8, 4096)
    }
    printf "{\"type\":\"verdict\",\"job\":%d,\"walkers\":4096,\"saturation\":1024,", job
    printf "\"anchor\":%d,\"winner\":%d,\"baseline\":%d,\"ties\":[%s]%s}\n", \
        anchor, tie && setting("upset", "") ? tie : winner, baseline, setting("upset", "") ? "" : tie, pairs
}

function finals(    winner, tie, baseline, walkers) {
    winner = candidate("final", "local", "private", 64, 16, 4096)
    tie = candidate("final", "local", "private", 32, 16, 4096)
    candidate("final", "local", "private", 128, 16, 4096)
    baseline = candidate("final", "global", "global", 64, 1, 4096, 40 * scale)
    for (walkers = 64; walkers <= 16384; walkers *= 4)
        candidate("walkers", "local", "private", 64, 16, walkers)
    printf "{\"type\":\"verdict\",\"job\":%d,\"walkers\":4096,\"saturation\":1024,", job
    printf "\"winner\":%d,\"baseline\":%d,\"ties\":[%d]}\n", winner, baseline, tie
}

function conclude(device,    own) {
    own = job
    if (format == 1) finals(); else experiments(device)
    begin_job(device, ",\"floor_of\":" own)
    candidate("final", "global", "global", 64, 16, 4096, unit_time / 2)
    printf "{\"type\":\"floor\",\"job\":%d,\"name\":\"bandwidth\",\"ns\":0.001}\n", own
    printf "{\"type\":\"floor\",\"job\":%d,\"name\":\"random\",\"ns\":%.9g,\"candidate\":%d}\n", \
        own, unit_time / 2, id
}

function begin_run() {
    printf "{\"type\":\"run\",\"format\":%d,\"version\":\"0.1.0\",\"started\":\"%s\",", \
        format, setting("started", "2026-01-01T00:00:00Z")
    printf "\"config_name\":\"%s\"}\n", setting("config", "toy")
}

function begin_device(d) {
    name = setting("name", "Device") (devices > 1 ? " " d : "")
    printf "{\"type\":\"device\",\"device\":%d,\"notice\":\"%s\",\"info\":{\"index\":%d,", \
        d, setting("notice", ""), d
    printf "\"name\":\"%s\",\"label\":\"%s (Toy)\",\"vendor\":\"amd\",\"type\":\"%s\",", \
        name, name, d % 2 ? "gpu" : "cpu"
    printf "\"runtime\":\"Toy\",\"units\":2,\"driver\":\"%s\"}}\n", setting("driver", "1.0")
}

BEGIN {
    split("global constant local image2d", W, " ")
    split("global local private", H, " ")
    WEIGHTS["global"] = 1.5; WEIGHTS["constant"] = 1.25; WEIGHTS["local"] = 1; WEIGHTS["image2d"] = 3
    format = setting("format", 1) + 0
    if (format > 1) { WEIGHTS["constant"] = 1.07; WEIGHTS["image2d"] = 10 }
    HISTOGRAM["global"] = 2; HISTOGRAM["local"] = 1.5; HISTOGRAM["private"] = 1
    CAUSE["declined"] = "local memory"; CAUSE["wrong"] = "histogram"; CAUSE["crashed"] = "SIGSEGV"
    devices = setting("devices", 1) + 0; half_width = setting("half_width", 0.01); drift = setting("drift", 1)
    hash = setting("source_hash", "0123456789abcdef")
    for (i = 1; i <= setting("idle_knobs", 0) + 0; i++) idle_knobs = idle_knobs ",\"idle" i "\":0"
    size_count = split(setting("sizes", "8 16 32"), sizes, " ")
    round_count = split(setting("rounds", "10"), round_list, " ")
    begin_run()
    printf "{\"type\":\"source\",\"workload\":\"toy\",\"hash\":\"%s\",", hash
    printf "\"text\":\"kernel void step(void) {}\\n\",\"space\":{\"knobs\":{\"weights\":%s,", \
        list("global constant local image2d", "\"")
    printf "\"histogram\":%s,\"work_group\":%s,\"lanes\":%s},", list("global local private", "\""), \
        list("1 2 4 8 16 32 64 128 256 512 1024"), list("1 2 4 8 16")
    print "\"pairs\":[\"weights\",\"histogram\"],\"sweep\":\"work_group\"}}"
    for (d = 0; d < devices; d++) {
        begin_device(d)
        for (r = 1; r <= round_count; r++)
            for (s = 1; s <= size_count; s++) {
                L = sizes[s]; rounds = round_list[r]
                if (d % 5 == 3 && s == 2) continue # a missing point
                unit_time = 0.25 * setting("slow", 1) * rounds / 10 * (d % 2 ? 0.6 ^ d : 1.5 ^ d)
                scale = unit_time * (1 + log(L / 8) / log(2) / 4)
                begin_job(d, "")
                explore()
                if (L == setting("stop_at", 0) + 0) {
                    if (!setting("resume", "")) exit
                    begin_run(); begin_device(d); begin_job(d, ""); explore()
                }
                conclude(d)
            }
    }
    if (setting("warning", "") != "")
        printf "{\"type\":\"warning\",\"job\":1,\"cause\":\"busy\",\"text\":\"%s\"}\n", ENVIRON["warning"]
    print "{\"type\":\"end\",\"wall_s\":60,\"complete\":true}"
}
