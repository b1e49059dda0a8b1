async function main() {
  const text = new Blob(["é€", "😀"]).stream().pipeThrough(new TextDecoderStream());
  const doubled = text.pipeThrough(new TransformStream({ transform: (chunk, out) => out.enqueue(chunk + chunk) }));
  const branches = await Promise.all(doubled.tee().map((branch) => Array.fromAsync(branch)));
  console.log(branches.map((chunks) => [...chunks.join("")].sort().join("")));

  let pulls = 0;
  const endless = new ReadableStream({ pull: (out) => out.enqueue(++pulls), cancel: (why) => console.log("cancel", why) });
  const failing = new WritableStream({ write: (chunk) => (chunk === 3 ? Promise.reject("full") : null) });
  await endless.pipeTo(failing).catch((why) => console.log("pipe", why, pulls < 10, endless.locked));

  const controller = new AbortController();
  const aborted = new WritableStream({ abort: (why) => console.log("abort", why) });
  const piping = new ReadableStream().pipeTo(aborted, { signal: controller.signal });
  controller.abort("enough");
  await piping.catch((why) => console.log("pipe", why));

  function pull({ byobRequest }) {
    byobRequest.view[0] = 1;
    byobRequest.respond(1);
  }
  const reader = new ReadableStream({ type: "bytes", pull }).getReader({ mode: "byob" });
  console.log((await reader.read(new Uint16Array(3), { min: 2 })).value);

  for await (const item of ReadableStream.from([1, Promise.resolve(2)])) console.log(item);
}
main();
