# What ordinary programs do with Python's standard library. Prints each check that fails, then "done".
import asyncio
import concurrent.futures
import ctypes
import dbm.dumb
import fcntl
import getpass
import grp
import logging.handlers
import mimetypes
import mmap
import multiprocessing
import multiprocessing.shared_memory
import os
import pathlib
import platform
import pwd
import py_compile
import resource
import select
import shelve
import shutil
import signal
import socket
import sqlite3
import stat
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
import uuid
import zipfile

CHECKS = []
check = CHECKS.append


def write(name, text="words"):
    path = pathlib.Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def square(number):
    return number * number


@check
def copy_keeps_mode_and_time():
    write("a").chmod(0o640)
    os.utime("a", (1000, 2000))
    shutil.copy("a", "b")
    shutil.copy2("a", "c")
    assert (mode("b"), os.stat("c").st_mtime, open("c").read()) == (0o640, 2000, "words")


@check
def copy_move_and_remove_trees():
    write("tree/inner/leaf")
    os.symlink("inner/leaf", "tree/link")
    shutil.copytree("tree", "copy", symlinks=True)
    shutil.copytree("tree/inner", ".", dirs_exist_ok=True)
    shutil.move("copy/inner", "moved")
    os.replace("moved/leaf", "tree/leaf")
    os.link("tree/leaf", "copy/hard")
    shutil.rmtree("tree")
    assert open("copy/hard").read() == open("leaf").read() == "words"


@check
def copy_own_source():
    assert os.path.getsize(shutil.copy(__file__, "own.py")) > 1000
    py_compile.compile("own.py", doraise=True)


@check
def read_only_folder():
    write("kept/file")
    os.chmod("kept", 0o555)
    assert mode("kept") == 0o555


@check
def touch_truncate_chown_umask():
    path = write("t")
    path.touch()
    os.truncate(path, 2)
    os.chown(path, os.getuid(), os.getgid())
    old = os.umask(0o177)
    write("private")
    os.umask(old)
    assert (path.read_text(), mode("private")) == ("wo", 0o600)


@check
def temporary_files():
    with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile(dir=folder) as named:
        named.write(b"x")
        named.flush()
        assert open(named.name).read() == "x"
    with tempfile.TemporaryFile() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.truncate(9)
        assert len(mmap.mmap(file.fileno(), 0)) == 9
    assert os.write(os.memfd_create("memory"), b"ab") == 2


@check
def archives():
    write("packed/file").chmod(0o600)
    for kind in "zip", "gztar":
        shutil.unpack_archive(shutil.make_archive("archive", kind, "packed"), kind)
    assert zipfile.is_zipfile("archive.zip") and tarfile.is_tarfile("archive.tar.gz")
    assert (open("zip/file").read(), mode("gztar/file")) == ("words", 0o600)


@check
def databases():
    with shelve.open("shelf") as shelf, dbm.dumb.open("dumb") as dumb:
        shelf["k"], dumb["k"] = [1], "v"
    with shelve.open("shelf") as shelf:
        assert shelf["k"] == [1]
    database = sqlite3.connect("base")
    database.executescript("pragma journal_mode=wal; create table t(x); insert into t values (7)")
    assert database.execute("select x from t").fetchone() == (7,)


@check
def rotating_log():
    handler = logging.handlers.RotatingFileHandler("log", maxBytes=5, backupCount=1)
    for _ in range(2):
        handler.emit(logging.makeLogRecord({"msg": "long enough"}))
    assert os.path.exists("log.1")


@check
def named_pipe():
    os.mkfifo("fifo")
    threading.Thread(target=write, args=["fifo"]).start()
    assert open("fifo").read() == "words"


@check
def pools():
    for method in "fork", "spawn", "forkserver":
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert pool.map(square, [2, 3]) == [4, 9]
    for executor in concurrent.futures.ProcessPoolExecutor, concurrent.futures.ThreadPoolExecutor:
        with executor(2) as pool:
            assert pool.submit(square, 4).result() == 16


@check
def manager():
    with multiprocessing.Manager() as manager:
        shared = manager.list()
        workers = [multiprocessing.Process(target=shared.append, args=[n]) for n in range(3)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        assert sorted(shared) == [0, 1, 2]


@check
def shared_memory():
    queue, value = multiprocessing.Queue(), multiprocessing.Value("i", 5)
    queue.put(value.value)
    assert queue.get() == 5
    first = multiprocessing.shared_memory.SharedMemory(create=True, size=8)
    first.buf[0] = 7
    second = multiprocessing.shared_memory.SharedMemory(first.name)
    assert second.buf[0] == 7
    first.unlink()


@check
def children():
    assert subprocess.check_output("echo a | tr a b > out && cp -p out in && cat in", shell=True) == b"b\n"
    assert subprocess.check_output([sys.executable, "-Sc", "print(1)"]) == b"1\n"
    write("script", "#!/bin/sh\nexit 3\n").chmod(0o755)
    assert subprocess.call("./script") == 3


@check
def signals_to_children():
    child = subprocess.Popen(["sleep", "60"])
    child.terminate()
    assert child.wait() == -signal.SIGTERM
    leader = subprocess.Popen(["sleep", "60"], start_new_session=True)
    os.killpg(leader.pid, signal.SIGKILL)
    assert leader.wait() == -signal.SIGKILL


@check
def signals_to_itself():
    heard = []
    signal.signal(signal.SIGALRM, lambda *_: heard.append(1))
    signal.setitimer(signal.ITIMER_REAL, 0.001)
    while not heard:
        time.sleep(0.001)
    os.kill(os.getpid(), signal.SIGALRM)
    signal.raise_signal(signal.SIGALRM)
    assert len(heard) == 3


@check
def event_loop():
    async def answer(reader, writer):
        writer.write(await reader.readline())

    async def talk():
        await asyncio.start_unix_server(answer, "loop.socket")
        reader, writer = await asyncio.open_unix_connection("loop.socket")
        writer.write(b"hello\n")
        child = await asyncio.create_subprocess_exec("true")
        return await reader.readline(), await child.wait()

    assert asyncio.run(talk()) == (b"hello\n", 0)
    assert select.epoll().poll(0) == []


@check
def who_and_where():
    assert getpass.getuser() and pwd.getpwuid(os.getuid()).pw_name and grp.getgrgid(os.getgid()).gr_name
    assert pathlib.Path("a").owner() and pathlib.Path.home().is_dir()
    assert socket.gethostname() and socket.gethostbyname("localhost") == "127.0.0.1"
    assert platform.platform() and uuid.uuid1() != uuid.uuid4()
    assert mimetypes.guess_type("a.html")[0] == "text/html"


@check
def the_machine():
    assert os.cpu_count() and shutil.disk_usage(".").free and len(os.getloadavg()) == 3
    assert shutil.get_terminal_size().columns and ctypes.CDLL(None).abs(-2) == 2
    os.sched_setaffinity(0, os.sched_getaffinity(0))
    os.nice(1)
    resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK))


if __name__ == "__main__":
    for each in CHECKS:
        try:
            each()
        except Exception as error:
            print(each.__name__, repr(error), flush=True)
    print("done")
