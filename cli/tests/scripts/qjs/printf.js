import * as std from "std";

for (const values of [
  ["%d %i %5d|%-5d|%05d %+d % d %.3d", 1, -2, 3, 4, 5, 6, 7, 8],
  ["%d %d %d %d %u", 2 ** 32 + 5, 3.9, "12", NaN, -1],
  ["%ld %ld %lx %lu", 2 ** 40, 2n ** 63n, -1, -1n],
  ["%x %X %#x %o %#o", 255, 255, 255, 8, 8],
  ["%f %.2f %10.3f|%-10.1f|%e %E", 1.5, 2.345, Math.PI, -0.25, 12345.678, 1e-7],
  ["%g %g %g %G %a %f %f", 100000, 1e6, 0.0001, 1e-10, 1, Infinity, -0],
  ["%s|%6s|%-6s|%.2s|%s %s", "a", "é", "b", "hello", null, [1, 2]],
  ["%c%c%c", 65, 0x20ac, "xyz"],
  ["%*d|%*d|%.*f", 4, 1, -4, 2, 2, 1.234],
  ["100%% é", "extra"],
]) {
  print(std.sprintf(...values));
}
print(std.printf("é\n"));
for (const values of [["%y", 1], ["%n", 1], ["%d"], ["%"]]) {
  try {
    print(std.sprintf(...values));
  } catch (error) {
    print(error.message);
  }
}
