"""Telling a network file system from a local one."""

import sys
from pathlib import Path

import psutil

# A virtual machine's shared folders count too: its host may have the same file open.
_NETWORK_TYPES = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "davfs", "afs", "sshfs"),
    *("ceph", "ceph-fuse", "glusterfs", "lustre", "gpfs", "beegfs", "gfs2", "ocfs2"),
    *("rclone", "s3fs", "gcsfuse", "juicefs"),
    *("9p", "virtiofs", "vboxsf", "vmhgfs-fuse", "prl_fs", "grpcfuse"),
}


def is_on_network(path: Path) -> bool:
    """Whether a file, which need not exist yet, is on a file system that machines share."""
    path = path.resolve()
    if sys.platform == "win32":
        # A mapped drive resolves to \\server\share. psutil would ask every drive, which can fail.
        return path.drive.startswith("\\\\")
    # Of two mounts at one place, the later hides the earlier.
    types = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    nearest = next((types[place] for place in (path, *path.parents) if place in types), "")
    return nearest.removeprefix("fuse.") in _NETWORK_TYPES
