"""Atomic replacement of files and directories."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from emendo.runtime.errors import InputError
from emendo.runtime.temporary import create_temporary_directory, register_cleanup

_MAX_SYMLINK_DEPTH = 40


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, and rename the file or directory created there to `path`.

    An exception or a termination signal leaves `path` unchanged and no temporary file. A replaced
    file keeps its metadata. A symbolic link is itself replaced, not followed.
    """
    with create_temporary_directory(path.parent) as directory:
        temporary_path = directory / path.name
        yield temporary_path
        if temporary_path.is_dir():
            _replace_directory(temporary_path, path)
            return
        with temporary_path.open("r+b") as file:
            os.fsync(file.fileno())
        if path.is_file(follow_symlinks=False):
            _copy_metadata(path, temporary_path)
        temporary_path.replace(path)


def write_file(path: Path, data: bytes, *, expected: bytes | None = None) -> None:
    """Write `data` to a file atomically, following symbolic links, or to a device or a pipe.

    With `expected`, `path` must be a regular file that still contains those bytes.
    """
    try:
        descriptor = find_file_descriptor(path)
        if expected is not None and (descriptor is not None or not path.is_file()):
            raise InputError(f"{path}: not a regular file, so it was not written")
        if descriptor is not None:
            # Reopening it would truncate a redirected file, and lose the shell's file offset.
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            target = path.resolve()
            if target.exists() and not os.access(target, os.W_OK):
                raise InputError(f"{path}: the file is read-only")
            with replace_atomically(target) as temporary_path:
                temporary_path.write_bytes(data)
                if expected is not None and target.read_bytes() != expected:
                    raise InputError(f"{path}: changed since it was read, so it was not written")
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def find_file_descriptor(path: Path) -> int | None:
    """Return the descriptor that a path such as ``/dev/stdout`` or ``/dev/fd/3`` refers to."""
    descriptor_directory = Path("/dev/fd").resolve()
    for _ in range(_MAX_SYMLINK_DEPTH):
        if path.name.isdecimal() and path.parent.resolve() == descriptor_directory:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replace_directory(source: Path, destination: Path) -> None:
    """A rename can't overwrite a non-empty directory, so the old one is moved away first."""
    backup_path = source.with_name(f"{source.name}.old")

    def restore_backup() -> None:
        if os.path.lexists(backup_path) and not os.path.lexists(destination):
            backup_path.rename(destination)

    with register_cleanup(restore_backup):
        with suppress(FileNotFoundError):
            destination.rename(backup_path)
        source.rename(destination)


def _copy_metadata(source: Path, destination: Path) -> None:
    """Copy the group, mode and extended attributes, and the owner if the process may set it."""
    status = source.stat()
    if destination.stat().st_gid != status.st_gid:
        try:
            os.chown(destination, -1, status.st_gid)
        except OSError as error:
            if (status.st_mode & stat.S_IRWXG) >> 3 != status.st_mode & stat.S_IRWXO:
                raise InputError(
                    f"{source}: can't preserve its group ({status.st_gid}), so it was not written"
                ) from error
    if destination.stat().st_uid != status.st_uid:
        with suppress(OSError):
            os.chown(destination, status.st_uid, -1)
    if hasattr(os, "removexattr"):
        with suppress(OSError):  # Remove any ACL that was inherited from the directory.
            os.removexattr(destination, "system.posix_acl_access")
    shutil.copystat(source, destination)
    os.utime(destination)  # copystat also copies the modification time.
