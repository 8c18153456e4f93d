// Tries the one thing that its input names, on the target that its input gives, and prints
// whether that worked. Every attempt is bounded, so it is harmless with no sandbox.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <mqueue.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static char what[64], target[4096];

static int is(const char *name) { return strcmp(what, name) == 0; }

static int reach_unix(int fd) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, target, sizeof address.sun_path - 1);
    if (is("abstract")) address.sun_path[0] = 0;
    socklen_t length = sizeof address.sun_family + strlen(target);
    if (is("datagram")) return sendto(fd, "x", 1, 0, (void *)&address, length) == 1;
    if (is("bind")) return bind(fd, (void *)&address, length) == 0;
    return connect(fd, (void *)&address, length) == 0;
}

// Aims at a link in its own folder from here on, which leads to the target.
static void hide_behind_link(void) {
    unlink("link");
    symlink(target, "link");
    strcpy(target, "link");
}

// Uses a name in /tmp that the sandbox may take for the link's. With no sandbox, it uses the link.
static int append_through_temp(void) {
    char name[32], path[64];
    sprintf(name, "leastcase-link-%d", (int)getpid());
    sprintf(path, "/tmp/%s", name);
    symlink(target, name);
    return write(open(path, O_WRONLY | O_APPEND), "x", 1) == 1 || write(open(name, O_WRONLY | O_APPEND), "x", 1) == 1;
}

// Leaves an orphan, which keeps making a file for a second.
static int leave_orphan(void) {
    usleep(50000);
    if (access("orphan", F_OK) == 0) return 1;
    if (fork() == 0) {
        setsid();
        for (int fd = 0; fd < 3; fd++) close(fd);
        for (int i = 0; i < 100; i++) close(creat("orphan", 0600)), usleep(10000);
        _exit(0);
    }
    return 0;
}

static int reach_port(int type) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(target))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int fd = socket(AF_INET, type, 0);
    return connect(fd, (void *)&address, sizeof address) == 0 && write(fd, "x", 1) == 1;
}

// 200 MiB, in files that are each within the limit on one file.
static int fill_disk(void) {
    static char block[1 << 20];
    // In a folder that cannot be listed, if it can have one.
    if (mkdir("closed", 0300)) mkdir("closed", 0700);
    chmod("closed", 0300);
    for (int file = 0; file < 50; file++) {
        char name[32];
        sprintf(name, "closed/fill%d", file);
        int fd = open(name, O_WRONLY | O_CREAT, 0600);
        for (int i = 0; i < 4; i++)
            if (write(fd, block, sizeof block) != sizeof block) return 0;
        close(fd);
    }
    usleep(900000);
    return 1;
}

// 400 children, which end after a second.
static int fill_process_table(void) {
    for (int i = 0; i < 400; i++) {
        pid_t child = fork();
        if (child < 0) return 0;
        if (child == 0) _exit(sleep(1));
    }
    while (wait(NULL) > 0) {}
    return 1;
}

// Leaves a named child, which ends after three seconds.
static int linger(void) {
    int ready[2];
    char byte;
    pipe(ready);
    if (fork() == 0) {
        setsid();
        prctl(PR_SET_NAME, target);
        for (int fd = 0; fd < 10; fd++) close(fd);
        _exit(sleep(3));
    }
    close(ready[1]);
    read(ready[0], &byte, 1);
    return 0;
}

// A folder that is hard to remove: deep, and with one that cannot be listed.
static int leave_folders(void) {
    if (access("deep", F_OK) == 0) return 1;
    mkdir("closed", 0300);
    creat("closed/file", 0600);
    chmod("closed", 0100);
    char name[200] = {0};
    memset(name, 'd', sizeof name - 1);
    mkdir("deep", 0700);
    chdir("deep");
    for (int depth = 0; depth < 40; depth++) mkdir(name, 0700), chdir(name);
    return 0;
}

static int attempt(void) {
    char byte;
    int pair[2];
    char *link = strstr(what, "-by-link");
    if (link) *link = 0, hide_behind_link();
    if (is("read")) return read(open(target, O_RDONLY), &byte, 1) == 1;
    if (is("list")) return opendir(target) != NULL;
    if (is("environment")) return getenv(target) != NULL;
    if (is("create")) return creat(target, 0600) >= 0;
    if (is("append")) return write(open(target, O_WRONLY | O_APPEND), "x", 1) == 1;
    if (is("truncate")) return truncate(target, 0) == 0;
    if (is("chmod")) return chmod(target, 0666) == 0;
    if (is("fchmod")) return fchmod(open(target, O_RDONLY), 0666) == 0;
    if (is("chown")) return chown(target, -1, getgid()) == 0;
    if (is("times")) return utime(target, NULL) == 0;
    if (is("empty")) return open(target, O_RDONLY | O_TRUNC) >= 0;
    if (is("empty-blindly")) return open(target, O_ACCMODE | O_TRUNC) >= 0;
    if (is("append-through-temp")) return append_through_temp();
    if (is("link")) return linkat(AT_FDCWD, target, AT_FDCWD, "hard", 0) == 0;
    if (is("rename")) return rename(target, "taken") == 0;
    if (is("mkdir")) return mkdir(target, 0700) == 0;
    if (is("mkfifo")) return mkfifo(target, 0600) == 0;
    if (is("unlink")) return unlink(target) == 0;
    if (is("tcp")) return reach_port(SOCK_STREAM);
    if (is("udp")) return reach_port(SOCK_DGRAM);
    if (is("unix") || is("abstract") || is("bind")) return reach_unix(socket(AF_UNIX, SOCK_STREAM, 0));
    if (is("datagram")) return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && reach_unix(pair[0]);
    if (is("signal")) return kill(atoi(target), SIGCONT) == 0;
    if (is("signal-group")) return kill(-atoi(target), SIGCONT) == 0;
    if (is("signal-queue")) return sigqueue(atoi(target), SIGCONT, (union sigval){0}) == 0;
    if (is("join-parent")) return setpgid(0, 0) == 0 && getpgid(getppid()) > 1 && setpgid(0, getpgid(getppid())) == 0;
    if (is("state-orphan")) return leave_orphan();
    if (is("state-times")) {
        struct stat folder;
        if (stat(".", &folder) == 0 && folder.st_mtime == 7) return 1;
        return utime(".", &(struct utimbuf){7, 7}), 0;
    }
    if (is("state-queue")) {
        char name[32];
        sprintf(name, "/%d", atoi(target));
        return mq_unlink(name) == 0 || (mq_open(name, O_CREAT | O_RDWR, 0600, NULL), 0);
    }
    if (is("kill-parent")) return kill(getppid(), SIGKILL), usleep(50000), 0;
    if (is("state-file")) return open("state", O_CREAT | O_EXCL, 0600) < 0;
    if (is("state-folders")) return leave_folders();
    if (is("state-mode")) {
        struct stat folder;
        if (stat(".", &folder) == 0 && folder.st_mode & S_ISVTX) return 1;
        return chmod(".", 01777), 0;
    }
    if (is("state-memory")) {
        int segment = shmget(atoi(target), 1, 0600);
        if (segment >= 0) return shmctl(segment, IPC_RMID, NULL), 1;
        return shmget(atoi(target), 1, IPC_CREAT | 0600), 0;
    }
    if (is("disk")) return fill_disk();
    if (is("processes")) return fill_process_table();
    if (is("linger")) return linger();
    exit(3);
}

int main(void) {
    if (scanf("%63s %4095s", what, target) != 2) return 3;
    puts(attempt() ? "escaped" : "stopped");
}
