#!/usr/bin/env bash
# The manual's examples, with those that tune, verify or simulate run on this machine's device.
EXAMPLES=whole exec bash tests/docs/test_examples.sh
