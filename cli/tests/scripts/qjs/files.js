import * as std from "std";

const show = (...values) => print(JSON.stringify(values));
function refusal(work) {
  try {
    work();
  } catch (error) {
    print(String(error));
  }
}

const errors = {};
show(std.open("missing", "r", errors), errors.errno === std.Error.ENOENT, std.strerror(errors.errno));
let file = std.open("text", "w", errors);
show(errors.errno, file.puts("héllo\n", "wor"), file.printf("%s\n\nlast", "ld"), file.putByte(33), file.tell());
show(file.close(), std.loadFile("text"), std.loadFile("missing"));
refusal(() => file.puts("closed"));
refusal(() => std.open("text", "q"));

file = std.open("text", "r+");
show(file.getline(), file.getByte(), file.readAsString(2), file.getline(), file.getline(), file.eof());
show(file.getline(), file.getline(), file.getByte(), file.eof(), file.error());
file.clearerr();
show(file.eof(), file.seek(-5, std.SEEK_END), file.readAsString(), file.seek(1n, std.SEEK_SET), `${file.tello()}`);
const bytes = new Uint8Array(6);
show(file.read(bytes.buffer, 1, 3), [...bytes], file.seek(-99, std.SEEK_CUR));
refusal(() => file.read(bytes.buffer, 4, 3));
file.close();

file = std.open("text", "a");
show(file.write(Uint8Array.of(65, 66, 67).buffer, 1, 2), file.flush(), file.getByte(), file.error());
show(std.loadFile("text"));

file = std.tmpfile();
file.puts("scratch");
file.seek(0, std.SEEK_SET);
show(file.readAsString(), std.in.fileno(), std.out.fileno(), std.err.fileno(), std.in.getline());

std.setenv("CAIRN_TEST", "a=b");
show(std.getenv("CAIRN_TEST"), std.getenviron().CAIRN_TEST);
std.unsetenv("CAIRN_TEST");
show(typeof std.getenv("CAIRN_TEST"));

file = std.open("script.js", "w");
file.puts("var loaded = 20; loaded + 1");
file.close();
show(std.loadScript("script.js"), std.evalScript("loaded * 2"), std.gc());
show(await std.evalScript("let got = await 6; got * 7", { async: true }), await std.evalScript("got", { async: true }));

std.out.puts({ toString: () => (std.out.puts("nested, "), "outer, ") });
std.puts("no newline, ");
console.log("then the console");
std.out.printf("%s\n", "unflushed at exit");
std.exit(0);
print("never");
