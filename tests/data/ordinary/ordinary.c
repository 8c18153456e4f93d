// What ordinary programs do with the C library. Prints each check that fails, then "done".
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <iconv.h>
#include <locale.h>
#include <pthread.h>
#include <pwd.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define CHECK(test) ((test) ? 0 : printf("line %d: %s: %s\n", __LINE__, #test, strerror(errno)))

static struct stat about(const char *name) {
    struct stat facts = {0};
    stat(name, &facts);
    return facts;
}

static void files(void) {
    FILE *temporary = tmpfile();
    CHECK(temporary && fputs("x", temporary) >= 0 && !fseek(temporary, 0, SEEK_SET) && getc(temporary) == 'x');
    char name[] = "fileXXXXXX", folder[] = "folderXXXXXX";
    int fd = mkstemp(name);
    CHECK(write(fd, "words", 5) == 5 && mkdtemp(folder));
    CHECK(!fchmod(fd, 0640) && (about(name).st_mode & 0777) == 0640);
    CHECK(!fchmodat(AT_FDCWD, name, 0600, AT_SYMLINK_NOFOLLOW) && (about(name).st_mode & 0777) == 0600);
    CHECK(!utime(name, &(struct utimbuf){1, 2}) && about(name).st_mtime == 2 && !futimens(fd, NULL));
    CHECK(!truncate(name, 4) && about(name).st_size == 4 && !posix_fallocate(fd, 0, 4));
    CHECK(!posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL) && !lockf(fd, F_LOCK, 0));
    CHECK(sendfile(creat("copy", 0600), fd, &(off_t){0}, 4) == 4);
    CHECK(!mkdir("plain", 0644) && !rmdir("plain"));
    CHECK(!mkfifo("fifo", 0600) && S_ISFIFO(about("fifo").st_mode));
    CHECK(chmod("absent", 0600) && errno == ENOENT);
    CHECK(mkdir(folder, 0700) && errno == EEXIST);
    CHECK(mkdir("absent/inner", 0700) && errno == ENOENT);
    CHECK(!chdir(folder) && !rename("../copy", "copy") && !chmod("copy", 0400) && !chdir(".."));
    CHECK(inotify_add_watch(inotify_init(), ".", IN_CREATE) >= 0);
    CHECK(fopen("/dev/null", "w") && fopen("/dev/urandom", "r") && fopen("/dev/stdin", "r") && opendir("."));
}

static void *post(void *semaphore) { return sem_post(semaphore), NULL; }

static void sharing(void) {
    char name[32];
    sprintf(name, "/ordinary-%d", (int)getpid());
    sem_t *semaphore = sem_open(name, O_CREAT, 0600, 0);
    pthread_t thread;
    CHECK(semaphore != SEM_FAILED && !pthread_create(&thread, NULL, post, sem_open(name, 0)) && !sem_wait(semaphore) && !pthread_join(thread, NULL));
    CHECK(!sem_unlink(name) && sem_open(name, 0) == SEM_FAILED);
    char byte = 0;
    CHECK(write(shm_open(name, O_CREAT | O_RDWR, 0600), "y", 1) == 1);
    CHECK(read(shm_open(name, O_RDONLY, 0), &byte, 1) == 1 && byte == 'y' && !shm_unlink(name));

    struct sockaddr_un address = {AF_UNIX, "socket"};
    int server = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
    CHECK(!bind(server, (void *)&address, sizeof address) && !listen(server, 1) && !connect(client, (void *)&address, sizeof address) &&
          write(client, "z", 1) == 1 && read(accept(server, NULL, NULL), &byte, 1) == 1 && byte == 'z');
}

static void processes(void) {
    int status;
    pid_t child = fork();
    if (!child) _exit(sleep(5));
    CHECK(!setpgid(child, child) && !kill(child, SIGKILL) && waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    CHECK(system("exit 3") == 3 << 8 && getc(popen("echo a", "r")) == 'a');
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_RESETIDS);
    CHECK(!posix_spawnp(&child, "true", NULL, &settings, (char *[]){"true", NULL}, environ));
    signal(SIGUSR1, SIG_IGN);
    CHECK(!raise(SIGUSR1) && !sigqueue(getpid(), SIGUSR1, (union sigval){0}));
}

static void questions(void) {
    char host[256];
    CHECK(getpwuid(getuid()) && getgrgid(getgid()) && getenv("HOME") && !gethostname(host, sizeof host));
    CHECK(setlocale(LC_ALL, "") && iconv_open("UTF-16", "UTF-8") != (iconv_t)-1);
    CHECK(localtime(&(time_t){0}) && clock() >= 0 && sysconf(_SC_NPROCESSORS_ONLN) > 0);
}

int main(void) {
    setbuf(stdout, NULL);
    files();
    sharing();
    processes();
    questions();
    puts("done");
}
