"""The system calls that the watcher cares about, with their numbers on x86-64 and on arm64."""

import os

Numbers = tuple[int, int | None]

# Column in the tables, and the kernel's AUDIT_ARCH value.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

# With the positions of the paths that each changes. In an `at` call, a folder's descriptor precedes each.
FILES: dict[str, tuple[Numbers, tuple[int, ...]]] = {
    "open": ((2, None), (0,)),
    "openat": ((257, 56), (1,)),
    "creat": ((85, None), (0,)),
    "mkdir": ((83, None), (0,)),
    "mkdirat": ((258, 34), (1,)),
    "rmdir": ((84, None), (0,)),
    "unlink": ((87, None), (0,)),
    "unlinkat": ((263, 35), (1,)),
    "rename": ((82, None), (0, 1)),
    "renameat": ((264, 38), (1, 3)),
    "renameat2": ((316, 276), (1, 3)),
    "link": ((86, None), (1,)),
    "linkat": ((265, 37), (3,)),
    "symlink": ((88, None), (1,)),
    "symlinkat": ((266, 36), (2,)),
    "mknod": ((133, None), (0,)),
    "mknodat": ((259, 33), (1,)),
    "chmod": ((90, None), (0,)),
    "fchmod": ((91, 52), ()),
    "fchmodat": ((268, 53), (1,)),
    "fchmodat2": ((452, 452), (1,)),
    "chown": ((92, None), (0,)),
    "fchown": ((93, 55), ()),
    "lchown": ((94, None), (0,)),
    "fchownat": ((260, 54), (1,)),
    "truncate": ((76, 45), (0,)),
    "fallocate": ((285, 47), ()),
    "utime": ((132, None), (0,)),
    "utimes": ((235, None), (0,)),
    "futimesat": ((261, None), (1,)),
    "utimensat": ((280, 88), (1,)),
    "setxattr": ((188, 5), (0,)),
    "lsetxattr": ((189, 6), (0,)),
    "removexattr": ((197, 14), (0,)),
}
NETWORK: dict[str, Numbers] = {
    "socket": (41, 198),
    "connect": (42, 203),
    "sendto": (44, 206),
    "sendmsg": (46, 211),
    "sendmmsg": (307, 269),
    "bind": (49, 200),
    "listen": (50, 201),
}
MEMORY: dict[str, Numbers] = {"mmap": (9, 222), "mprotect": (10, 226), "mremap": (25, 216)}
FORKS: dict[str, Numbers] = {"clone": (56, 220), "fork": (57, None), "vfork": (58, None)}

# Their results do not matter. Most can free disk space, which is measured first: cheaper than tracing writes.
CHECKPOINTS: dict[str, Numbers] = {
    "close": (3, 57),
    "close_range": (436, 436),
    "dup2": (33, None),
    "dup3": (292, 24),
    "execve": (59, 221),
    "ftruncate": (77, 46),
    "prlimit64": (302, 261),
}

# These end the trial.
FORBIDDEN: dict[str, Numbers] = {
    "bpf": (321, 280),
    "chroot": (161, 51),
    "mount": (165, 40),
    "perf_event_open": (298, 241),
    "pivot_root": (155, 41),
    "process_vm_writev": (311, 271),
    "ptrace": (101, 117),
    "setns": (308, 268),
    "umount2": (166, 39),
    "unshare": (272, 97),
}

# These would act or hold memory unseen. They fail as on an old kernel, so programs fall back on others.
ABSENT: dict[str, Numbers] = {
    "add_key": (248, 217),
    "clone3": (435, 435),
    "io_uring_setup": (425, 425),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "mq_open": (240, 180),
    "msgget": (68, 186),
    "openat2": (437, 437),
    "request_key": (249, 218),
    "seccomp": (317, 277),
    "semget": (64, 190),
    "shmget": (29, 194),
    "userfaultfd": (323, 282),
}

TRACED = {name: row[0] for name, row in FILES.items()} | NETWORK | MEMORY | FORKS | CHECKPOINTS | FORBIDDEN


def by_number(table: dict[str, Numbers]) -> dict[int, str]:
    column, _ = MACHINES[os.uname().machine]
    return {number: name for name, numbers in table.items() if (number := numbers[column]) is not None}
