import * as std from "std";
import * as os from "os";

const show = (...values) => print(JSON.stringify(values));
const [start] = os.getcwd();
show(os.mkdir("folder", 0o700), os.mkdir("folder"), os.chdir("folder"), os.chdir("missing"), os.getcwd()[0].slice(start.length));

let descriptor = os.open("data", os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600);
const bytes = Uint8Array.of(1, 2, 3, 4, 5);
show(os.open("data", os.O_CREAT | os.O_EXCL), os.open("missing", os.O_RDONLY), os.write(descriptor, bytes.buffer, 1, 4));
show(os.seek(descriptor, 2, std.SEEK_SET), os.read(descriptor, bytes.buffer, 0, 5), [...bytes]);
show(typeof os.seek(descriptor, 0n, std.SEEK_END), os.isatty(descriptor), os.ttyGetWinSize(descriptor));
const copy = os.dup(descriptor);
show(os.close(descriptor), os.close(descriptor), os.read(descriptor, bytes.buffer, 0, 1), os.dup2(copy, 40));
const file = std.fdopen(40, "r");
show(file.seek(0, std.SEEK_SET), file.getByte(), file.close(), std.fdopen(40, "r"));

show(os.utimes("data", 1500, 86400123), os.symlink("data", "link"), os.readlink("link"), os.readlink("data"));
const [status, error] = os.stat("link");
show(Object.keys(status), error, status.size, status.nlink, status.atime, status.mtime, status.mode === (os.S_IFREG | 0o600));
show((os.lstat("link")[0].mode & os.S_IFMT) === os.S_IFLNK, (os.stat(".")[0].mode & os.S_IFMT) === os.S_IFDIR, os.stat("missing"));
show(os.realpath("../folder/link")[0].slice(start.length), os.realpath("missing"));
show(os.rename("data", "moved"), os.rename("data", "moved"), os.readdir(".")[0].sort(), os.readdir("missing"));
show(os.remove("link"), os.remove("moved"), os.remove("moved"), os.chdir(".."), os.remove("folder"));
