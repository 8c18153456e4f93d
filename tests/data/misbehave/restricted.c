// Runs a command as if on a more restricted system: `restricted FEATURES COMMAND...`, where
// FEATURES has `n` to forbid namespaces (as Docker does), `m` to forbid mounts inside them (as
// Ubuntu 24.04 does) and `l` to take Landlock away.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuse(int call, int error) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {4, steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int main(int count, char **words) {
    if (count < 3 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) return 99;
    if (strchr(words[1], 'n') && refuse(SYS_unshare, EPERM)) return 99;
    if (strchr(words[1], 'm') && refuse(SYS_mount, EACCES)) return 99;
    if (strchr(words[1], 'l') && refuse(444, ENOSYS)) return 99;
    execv(words[2], words + 2);
    return 99;
}
