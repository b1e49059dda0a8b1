// Octane's zlib takes this for a shell's function, and never calls it.
var read;

// Runs each benchmark of the included Octane program a fixed number of times, not for a fixed time.
// Their own checks throw.
function runOctane(iterations) {
  BenchmarkSuite.ResetRNG();
  BenchmarkSuite.suites[0].benchmarks.forEach(function (benchmark, index) {
    benchmark.Setup();
    for (var i = 0; i < iterations[index]; i++) benchmark.run();
    benchmark.TearDown();
    print(benchmark.name + ": ok");
  });
}

