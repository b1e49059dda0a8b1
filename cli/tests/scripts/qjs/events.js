import * as os from "os";

const started = os.now();
os.sleep(15);
await os.sleepAsync(15);
print("slept", os.now() - started >= 28);

os.clearTimeout(os.setTimeout(() => print("never"), 0));
await new Promise((resolve) => os.setTimeout(resolve, 1));

const [reader, writer] = os.pipe();
const bytes = new Uint8Array(4);
os.setWriteHandler(writer, () => {
  os.setWriteHandler(writer, null);
  print("wrote", os.write(writer, Uint8Array.of(1, 2, 3, 4, 5, 6).buffer, 0, 6));
  os.close(writer);
});
await new Promise((resolve) => os.setReadHandler(reader, () => {
  const count = os.read(reader, bytes.buffer, 0, bytes.length);
  print("read", count, bytes.subarray(0, count).join());
  if (count > 0) return;
  os.setReadHandler(reader, null);
  resolve();
}));

os.signal(os.SIGUSR2, undefined);
os.kill(os.getpid(), os.SIGUSR2);
const alive = os.setTimeout(() => print("no signal came"), 5000);
os.signal(os.SIGUSR1, () => {
  print("signalled");
  os.clearTimeout(alive);
});
os.kill(os.getpid(), os.SIGUSR1);
print("sent");
