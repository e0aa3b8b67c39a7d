"""Runs a command, then prints its seconds and its peak memory in kB on a last line.

A child starts with its parent's peak, so this small process stands between it and the benchmark.
"""

import os
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
    print(f"\n{time.perf_counter() - start} {usage.ru_maxrss}")
    sys.exit(os.waitstatus_to_exitcode(status))
