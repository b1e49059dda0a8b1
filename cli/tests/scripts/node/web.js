function show(work) {
  try {
    console.log(work());
  } catch (error) {
    console.log("throws", error.name);
  }
}

for (const text of ["", "aGk=", "aGk", " aG k=\n", "/w==", "/w=", "a", "a=b", "aR=="]) show(() => [atob(text)]);
for (const text of ["", "hi", "\xff", "€", null]) show(() => [btoa(text)]);

const decode = (bytes, ...settings) => [new TextDecoder(...settings).decode(new Uint8Array(bytes))];
show(() => new TextEncoder().encode("aé€😀\ud800"));
for (const room of [0, 2, 6, 7, 20]) show(() => ({ ...new TextEncoder().encodeInto("aé😀b", new Uint8Array(room)) }));
show(() => decode([0xef, 0xbb, 0xbf, 0x61, 0xff, 0xe2, 0x82]));
show(() => decode([0xef, 0xbb, 0xbf, 0x61], "utf8", { ignoreBOM: true })[0].length);
show(() => decode([0xff], "utf-8", { fatal: true }));
show(() => decode([0xff, 0xfe, 0x61, 0, 0x3d, 0xd8, 0, 0xde, 0x61], "utf-16le"));
show(() => decode([0x61, 0xe9], "latin1"));
show(() => decode([], "no such encoding"));
show(() => new TextDecoder().decode("text"));
show(() => new TextDecoder().decode(new DataView(new Uint8Array([97, 98, 99]).buffer, 1)));
const streaming = new TextDecoder();
show(() => [...new TextEncoder().encode("a€😀")].map((byte) => streaming.decode(Uint8Array.of(byte), { stream: true })));

const url = new URL("../a b?x=1&y=é#top", "https://user:pw@EXAMPLE.com:443/one/two/three");
show(() => url);
url.searchParams.append("z", "a b&c");
url.port = 8080;
url.hash = "";
show(() => [url.href, JSON.stringify(url)]);
url.search = "only=1";
show(() => [...url.searchParams]);
show(() => new URL("/relative"));
show(() => [URL.canParse("nope"), URL.canParse("nope", "file:///"), new URL("http://münchen.example/").host]);
const parameters = new URLSearchParams("?b=1&a=2&b=3&c&=%zz+");
parameters.sort();
show(() => [`${parameters}`, parameters.getAll("b"), parameters.get("none"), parameters.has("b", "3"), parameters.size]);
parameters.set("b", 9);
parameters.delete("");
show(() => parameters);
show(() => `${new URLSearchParams({ a: 1 })} ${new URLSearchParams(new Map([["k", "~*"]]))}`);
show(() => new URLSearchParams([["alone"]]));

const original = { date: new Date(0), pattern: /a/g, map: new Map([[1, new Set([2n])]]), holes: [1, , 3], box: Object(1) };
original.self = original;
const copy = structuredClone(original);
show(() => [copy, copy.self === copy, copy.map !== original.map]);
show(() => structuredClone(new (class Point { x = 1; get y() { return 2; } })()));
const buffer = Uint8Array.of(1, 2, 3, 4).buffer;
const [left, right] = structuredClone([new Uint8Array(buffer, 1), new DataView(buffer)], { transfer: [buffer] });
show(() => [left, left.buffer === right.buffer, buffer.byteLength]);
const error = structuredClone(new RangeError("far", { cause: { why: 1 } }));
show(() => [error instanceof RangeError, error.message, error.cause]);
for (const value of [() => {}, Symbol(), new WeakMap(), new Proxy({}, {}), Promise.resolve()]) show(() => structuredClone({ value }));
show(() => [new DOMException("gone", "AbortError").code, new DOMException() instanceof Error]);

show(() => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()));
show(() => new Set(crypto.getRandomValues(new BigUint64Array(8))).size);
show(() => crypto.getRandomValues(new Float64Array(1)));
show(() => crypto.getRandomValues(new Uint8Array(65537)));
