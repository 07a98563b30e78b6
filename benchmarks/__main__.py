"""The timings that have targets. docs/performance.md lists the other benchmarks."""

from benchmarks import episodes, history, rl, start_up, study

for benchmark in (start_up, episodes, rl, history, study):
    print(f"\n{benchmark.__name__}", flush=True)
    benchmark.main()
