// Holds each part of the host library and of the command. With an argument, it asks for a checkpoint part-way.
import * as os from "os";
import * as std from "std";
import helper from "./helper.cjs";

const found = [], decoder = new TextDecoder(), url = new URL("https://example.com/?a=1");
const { port1, port2 } = new MessageChannel(), inner = new MessageChannel(), controller = new AbortController();
const blob = new Blob(["blob"]), stream = new ReadableStream({ start: (it) => it.enqueue("chunk") });
const { resolve } = import.meta, { log } = console, { SIGUSR1 } = os;
decoder.decode(Uint8Array.of(0xe2, 0x82), { stream: true });
port1.postMessage({ blob, port: inner.port2 }, [inner.port2]);
inner.port1.postMessage("inner");
controller.signal.onabort = () => found.push("abort");
os.signal(SIGUSR1, () => {});
console.time();
const slept = os.sleepAsync(1), timer = new Promise((done) => setTimeout(done, 1, "timer"));

if (scriptArgs[1]) os.kill(os.getpid(), os.SIGTERM);

const { data } = await new Promise((done) => (port2.onmessage = done));
const { data: word } = await new Promise((done) => (data.port.onmessage = done));
url.searchParams.append("b", "2");
controller.abort();
await slept;
found.push(await data.blob.text(), word, decoder.decode(Uint8Array.of(0xac)), url.search, await timer, helper());
found.push((await stream.getReader().read()).value, btoa("a"), resolve("./a").slice(-2), std.out.fileno());
log(found.join() === "abort,blob,inner,€,?a=1&b=2,timer,json,chunk,YQ==,/a,1" ? "ok" : found);
