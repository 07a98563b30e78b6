"""A seccomp filter for what namespaces leave open: the user's keyring, sockets that are not per namespace
(such as those to a virtual machine's host), and stores of memory that belong to no process."""

import errno
import struct

# The audit architecture, then the numbers of `socket` and of the calls that are taken away:
# add_key, request_key, keyctl, shmget, msgget, memfd_create, memfd_secret and io_uring_setup.
MACHINES = {
    "x86_64": (0xC000003E, 41, (248, 249, 250, 29, 68, 319, 447, 425)),
    "aarch64": (0xC00000B7, 198, (217, 218, 219, 194, 186, 279, 447, 425)),
}
_FAMILIES = (1, 2, 10, 16)  # Unix, IPv4, IPv6 and netlink, which all end at the network namespace
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_X32_CALLS = 0x40000000


def seccomp_filter(machine: str) -> bytes:
    """Classic BPF for bubblewrap's `--seccomp`. A row is: operation, skip if so, skip if not, value."""
    architecture, socket, removed = MACHINES[machine]
    allow, absent = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _FAIL | errno.ENOSYS)
    rows = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), absent]
    rows += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), absent]
    for number in removed:
        rows += [(_IF_EQUAL, 0, 1, number), absent]
    rows += [(_IF_EQUAL, 1, 0, socket), allow, (_LOAD, 0, 0, _FIRST_ARGUMENT)]
    for family in _FAMILIES:
        rows += [(_IF_EQUAL, 0, 1, family), allow]
    rows.append((_RETURN, 0, 0, _FAIL | errno.EAFNOSUPPORT))
    return b"".join(struct.pack("HBBI", *row) for row in rows)
