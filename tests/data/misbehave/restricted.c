// Runs a command as if on a more restricted system: `restricted FEATURES COMMAND...`, where
// FEATURES has `n` to forbid namespaces (as Docker does), `m` to forbid mounts inside them (as
// Ubuntu 24.04 does), `l` to take Landlock away, `s` to refuse a seccomp supervisor, and a digit to
// pose as that version of Landlock.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CREATE_RULESET = 444, ASK_FOR_VERSION = 1 };

// Takes the action on each such call that has these flags in that argument.
static int intercept(int call, int argument, unsigned flags, unsigned action) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + 8 * argument),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, flags),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, flags, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {7, steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

static int refuse(int call, int error) { return intercept(call, 0, 0, SECCOMP_RET_ERRNO | error); }

// Returns in a child. The parent traces it, and answers each question about Landlock's version.
static int pose_as_landlock(long version) {
#ifdef __x86_64__
    int go[2], status;
    char byte;
    if (pipe(go)) return 1;
    pid_t child = fork(), stopped;
    if (child == 0) {
        close(go[1]);
        return read(go[0], &byte, 1) != 1 || intercept(CREATE_RULESET, 2, ASK_FOR_VERSION, SECCOMP_RET_TRACE);
    }
    long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
    if (ptrace(PTRACE_SEIZE, child, 0, options) || write(go[1], "", 1) != 1) return 1;
    while ((stopped = waitpid(-1, &status, __WALL)) > 0) {
        if (stopped == child && !WIFSTOPPED(status)) _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 99);
        struct user_regs_struct registers;
        if (status >> 16 == PTRACE_EVENT_SECCOMP && !ptrace(PTRACE_GETREGS, stopped, 0, &registers)) {
            registers.orig_rax = -1;
            registers.rax = version;
            ptrace(PTRACE_SETREGS, stopped, 0, &registers);
        }
        if (WIFSTOPPED(status)) ptrace(PTRACE_CONT, stopped, 0, (long)(status >> 16 ? 0 : WSTOPSIG(status)));
    }
#endif
    return version != 0;
}

int main(int count, char **words) {
    if (count < 3 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) return 99;
    if (strchr(words[1], 'n') && refuse(SYS_unshare, EPERM)) return 99;
    if (strchr(words[1], 'm') && refuse(SYS_mount, EACCES)) return 99;
    if (strchr(words[1], 'l') && refuse(CREATE_RULESET, ENOSYS)) return 99;
    if (strchr(words[1], 's') && intercept(SYS_seccomp, 1, SECCOMP_FILTER_FLAG_NEW_LISTENER, SECCOMP_RET_ERRNO | EBUSY)) return 99;
    const char *version = strpbrk(words[1], "123456789");
    if (version && pose_as_landlock(*version - '0')) return 99;
    execv(words[2], words + 2);
    return 99;
}
