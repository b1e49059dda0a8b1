//! What a script writes is not lost, whatever it drops and however it ends.

use crate::{Folder, run};
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

const SAVE: &str = "function save(path, text) { std.open(path, 'w').puts(text) }";

#[test]
fn what_a_dropped_file_holds_is_there_for_whatever_comes_next() {
    for read in [
        "std.loadFile('a')",
        "std.open('a', 'r').getline()",
        "early.getline()",
        "std.popen('cat a', 'r').getline()",
        "(os.exec(['cp', 'a', 'b']), std.loadFile('b'))",
        "String(os.stat('a')[0].size + 39)",
        "std.loadScript('a')",
        "(await import('./a', { with: { type: 'json' } })).default",
    ] {
        let code = format!(
            "{SAVE} save('a', ''); const early = std.open('a', 'r'); save('a', 41); print({read})"
        );
        run(&["--std", "-e", &code]).prints("41\n");
    }
}

#[test]
fn a_dropped_file_does_not_overwrite_a_newer_one() {
    let code = format!(
        "{SAVE} save('a', 'an older draft'); std.writeFile('a', 'final'); std.gc(); print(std.loadFile('a'))"
    );
    run(&["--std", "-e", &code]).prints("final\n");
}

#[test]
fn a_dropped_file_does_not_close_a_descriptor_that_has_been_used_again() {
    let code = "const first = os.open('a', os.O_WRONLY | os.O_CREAT);
        (() => std.fdopen(first, 'w').puts('one'))();
        os.close(first);
        const file = std.open('b', 'w');
        std.gc();
        file.puts('two');
        print(file.fileno() === first, file.close(), std.loadFile('a'), std.loadFile('b'))";
    run(&["--std", "-e", code]).prints("true 0 one two\n");
}

#[test]
fn dropped_files_give_their_descriptors_back() {
    let code = "for (let n = 0; n < 200; n++) {
        std.open('a', 'w').puts(n);
        if (n % 20 === 0) std.popen('true', 'r').getline();
        if (std.loadFile('a') != n || os.readdir('.')[1] || os.pipe().some(os.close)) throw n;
        await import(`./b.mjs?${n}`);
    }";
    let folder = Folder::with(&[("b.mjs", "")]);
    folder.run_after("ulimit -n 32", &["--std", "-e", code]).prints("");
}

#[test]
fn a_dropped_pipe_is_waited_for() {
    let start = "function start() { std.popen('sleep 0.1; cat > a', 'w').puts('sent') } start();";
    for ending in ["", "std.exit(0)", "null.x"] {
        let folder = Folder::with(&[]);
        let mut command = folder.command(&["--std", "-e", &format!("{start}{ending}")]);
        command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        assert_eq!(folder.read("a"), "sent", "{ending}");
    }
    run(&["--std", "-e", &format!("{start} print(std.loadFile('a'))")]).prints("sent\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_that_fails_late_is_reported() {
    let write = "const file = std.open('/dev/full', 'w'); file.puts('x');";
    run(&["--std", "-e", write]).fails_with("cannot write a file that was left open: No space");
    let code = format!("{write} os.stat('.'); print(file.close() === -std.Error.ENOSPC)");
    run(&["--std", "-e", &code]).prints("true\n");
}

#[test]
fn a_child_has_only_the_standard_descriptors() {
    let code = "const all = [std.open('a', 'w').fileno(), os.open('a', os.O_RDONLY), os.dup(1), ...os.pipe(), 9];
        print(all.map(number => os.exec(['sh', '-c', `test -e /dev/fd/${number}`])).join(''))";
    Folder::with(&[]).run_after("exec 9</dev/null", &["--std", "-e", code]).prints("111111\n");
}

#[test]
fn a_closed_standard_descriptor_is_not_taken_by_a_file() {
    let (folder, code) = (Folder::with(&[]), "const file = std.open('a', 'w'); print('stray')");
    folder.run_after("exec >&-", &["--std", "-e", code]).prints("");
    assert_eq!(folder.read("a"), "");
}

/// Runs `code` until it has printed a byte, and then stops reading.
fn lose_reader(folder: &Folder, code: &str) -> std::process::Output {
    let mut command = folder.command(&["--std", "-e", code]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn a_reader_that_goes_away_ends_the_program_by_sigpipe() {
    for write in ["console.log(1)", "print(1)", "std.puts('1')", "os.write(1, new ArrayBuffer(1))"]
    {
        let folder = Folder::with(&[]);
        let ended = lose_reader(&folder, &format!("{SAVE} save('a', 'kept'); for (;;) {write}"));
        assert_eq!((ended.status.signal(), &*ended.stderr), (Some(libc::SIGPIPE), &[][..]));
        assert_eq!(folder.read("a"), "kept");
    }
}

#[test]
fn a_program_that_ignores_sigpipe_goes_on() {
    let code = "os.signal(os.SIGPIPE, undefined); while (!std.out.error()) print(1);
        console.log(2); console.error('went on')";
    let ended = lose_reader(&Folder::with(&[]), code);
    assert_eq!((ended.status.code(), &*ended.stderr), (Some(0), &b"went on\n"[..]));
}

#[test]
fn quickjs_ngs_additions_to_files() {
    let code = "std.writeFile('a', Uint8Array.of(9, 1, 2, 255).subarray(1));
        print(std.loadFile('a', { binary: true }), std.open('a', 'wx'));
        const file = std.open('a', 'r+'), bytes = new Uint8Array(4);
        print(file.readAsArrayBuffer(1).byteLength, file.read(bytes.buffer, 1), bytes.join());
        print(file.write('hé'), file.write('abc', 1, 1), file.write(new ArrayBuffer(2)));
        std.writeFile('b', undefined);
        const [folder, error] = os.mkdtemp(), [path, descriptor] = os.mkstemp(`${folder}/x`);
        print(std.loadFile('b').length, folder.length, error, path.length, os.close(descriptor));
        print(os.stat(path)[0].mode & 0o777, os.mkdtemp('no/such'), os.cputime() >= 0, os.exePath()[0]);
        let ticks = 0;
        const id = os.setInterval(() => ++ticks === 3 && (os.clearInterval(id), print(ticks)), 1);";
    run(&["--std", "-e", code]).prints(
        "Uint8Array(3) [ 1, 2, 255 ] null\n1 2 0,2,255,0\n3 1 2\n0 9 0 17 0\n\
         384 [ 'no/suchXXXXXX', -2 ] true /\n3\n",
    );
}

#[test]
fn the_reader_of_a_dropped_pipe_sees_its_end() {
    let start = "const [input, feed] = os.pipe(), file = os.open('a', os.O_WRONLY | os.O_CREAT);";
    let send = "std.fdopen(feed, 'w').puts('sent');";
    let copy = "const child = os.exec(['cat'], { block: false, stdin: input, stdout: file });";
    for code in [
        format!("{start} {send} print(std.fdopen(input, 'r').readAsString())"),
        format!("{start} {copy} {send} os.waitpid(child, 0); print(std.loadFile('a'))"),
        "std.popen('cat > a', 'w').puts('sent'); print(std.loadFile('a'))".into(),
    ] {
        run(&["--std", "--timeout", "60", "-e", &code]).prints("sent\n");
    }
}

#[test]
fn url_get_reads_what_curl_prints() {
    let curl = r#"#!/bin/sh
        for url; do :; done
        printf 'HTTP/1.1 %s Text\r\nA: b\r\n\r\nbody\r\n\r\n!' "$url"
        [ "$url" != 206 ]"#;
    let code = "os.exec(['chmod', '+x', 'curl']); std.setenv('PATH', os.getcwd()[0]);
        const full = url => std.urlGet(url, { full: true });
        print(JSON.stringify([std.urlGet(200), std.urlGet(404), full(404), full(206)]));
        print(std.urlGet(200, { binary: true }).byteLength)";
    Folder::with(&[("curl", curl)]).run(&["--std", "-e", code]).prints(concat!(
        r#"["body\r\n\r\n!",null,{"response":"body\r\n\r\n!","responseHeaders":"A: b\r\n","status":404},"#,
        "{\"response\":null}]\n9\n"
    ));
}
