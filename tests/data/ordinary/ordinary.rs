// What ordinary programs do with Rust's standard library. Prints each check that fails, then "done".
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::SystemTime;

fn check(name: &str, test: fn() -> io::Result<bool>) {
    let result = test();
    if !matches!(result, Ok(true)) {
        println!("{name}: {result:?}");
    }
}

fn main() {
    check("copy", || {
        fs::create_dir_all("a/b")?;
        fs::write("a/b/file", "words")?;
        fs::set_permissions("a/b/file", fs::Permissions::from_mode(0o640))?;
        Ok(fs::copy("a/b/file", "copy")? == 5 && fs::metadata("copy")?.permissions().mode() & 0o777 == 0o640)
    });
    check("times", || {
        File::open("copy")?.set_modified(SystemTime::UNIX_EPOCH)?;
        Ok(fs::metadata("copy")?.modified()? == SystemTime::UNIX_EPOCH)
    });
    check("move and remove", || {
        fs::rename("copy", "a/copy")?;
        fs::remove_dir_all("a")?;
        Ok(fs::metadata("a").is_err())
    });
    check("temporary", || {
        let path = std::env::temp_dir().join("temporary");
        io::copy(&mut File::open(std::env::current_exe()?)?.take(4), &mut File::create(&path)?)?;
        Ok(fs::read(path)? == b"\x7FELF")
    });
    check("socket", || {
        let (server, mut heard) = (UnixListener::bind("socket")?, String::new());
        UnixStream::connect("socket")?.write_all(b"hello")?;
        server.accept()?.0.read_to_string(&mut heard)?;
        Ok(heard == "hello")
    });
    check("children", || {
        let mut child = Command::new("sleep").arg("5").process_group(0).spawn()?;
        child.kill()?;
        Ok(!child.wait()?.success() && Command::new("echo").output()?.stdout == b"\n")
    });
    check("threads", || {
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn(std::thread::available_parallelism)?;
        Ok(thread.join().is_ok_and(|cores| cores.is_ok()))
    });
    println!("done");
}
