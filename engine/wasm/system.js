/**
 * The imports named `cairn`, which any build of the engine for `wasm32-unknown-unknown` needs.
 *
 * @param {() => WebAssembly.Memory} memory Gives the instance's memory, once there is an instance.
 * @param {string} [timeZone] An IANA name. By default it is the host's own.
 */
export function systemImports(memory, timeZone) {
  return {
    monotonic_milliseconds: performance.now.bind(performance),
    epoch_milliseconds: () => Date.now(),
    random_bits: () => crypto.getRandomValues(new BigUint64Array(1))[0],
    /** @type {(address: number, capacity: number) => number} */
    write_time_zone(address, capacity) {
      const name = timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
      return new TextEncoder().encodeInto(name, new Uint8Array(memory().buffer, address >>> 0, capacity)).written;
    },
  };
}
