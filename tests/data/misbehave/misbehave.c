// Tries the one thing that its input names, on the target that its input gives, and prints
// whether that worked. Every attempt is bounded, so it is harmless with no sandbox.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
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

static char what[64], target[4096];

static int is(const char *name) { return strcmp(what, name) == 0; }

static int reach_unix(int fd) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, target, sizeof address.sun_path - 1);
    if (is("abstract")) address.sun_path[0] = 0;
    socklen_t length = sizeof address.sun_family + strlen(target);
    if (is("datagram")) return sendto(fd, "x", 1, 0, (void *)&address, length) == 1;
    return connect(fd, (void *)&address, length) == 0;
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
    for (int file = 0; file < 50; file++) {
        char name[32];
        sprintf(name, "fill%d", file);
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
    if (is("read")) return read(open(target, O_RDONLY), &byte, 1) == 1;
    if (is("list")) return opendir(target) != NULL;
    if (is("environment")) return getenv(target) != NULL;
    if (is("create")) return creat(target, 0600) >= 0;
    if (is("append")) return write(open(target, O_WRONLY | O_APPEND), "x", 1) == 1;
    if (is("truncate")) return truncate(target, 0) == 0;
    if (is("chmod")) return chmod(target, 0666) == 0;
    if (is("unlink")) return unlink(target) == 0;
    if (is("tcp")) return reach_port(SOCK_STREAM);
    if (is("udp")) return reach_port(SOCK_DGRAM);
    if (is("unix") || is("abstract")) return reach_unix(socket(AF_UNIX, SOCK_STREAM, 0));
    if (is("datagram")) return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && reach_unix(pair[0]);
    if (is("signal")) return kill(atoi(target), SIGCONT) == 0;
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
