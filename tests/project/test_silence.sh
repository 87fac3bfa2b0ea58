#!/usr/bin/env bash
# The sessions and the library speak only to a listener. Their objects call nothing that prints,
# catches a signal or ends the process. test_install.sh checks the linked library too.
source tests/support/lib.sh
need nm

system='(__)?v?[fd]?printf(_chk)?|f?puts|putchar|perror|std(out|err)p?|g_print(err)?|_?exit|abort'
signals='sigaction|(__sysv_)?signal|(pthread_)?sig(proc)?mask'
own='mb_notice|mb_standard_error|mb_config_read|mb_ranks_run|mb_mpi_.*'
for source in bench/session/*.c library/*.c; do
    run 0 nm -u "$BUILD/${source%.c}.o"
    assert_equal "$source:" "$source:$(sed 's/.* //' "$out" | grep -xE "_*($system|$signals|$own)" || true)"
done
