"""Reading files as they were in a git commit."""

import hashlib
import os
import subprocess
from functools import cached_property
from itertools import batched
from pathlib import Path

from emendo.runtime.errors import InputError

# Git sets these for its hooks. They would override the repository that contains a file.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_SHA1_HEX_DIGITS = 40


def find_repository_root(directory: Path) -> Path | None:
    """Return the root of the work tree that contains the absolute path `directory`."""
    return next(
        (path for path in (directory, *directory.parents) if (path / ".git").exists()), None
    )


class GitRevision:
    """The commit that `ref` names in the repository at `root`. Path arguments are absolute."""

    def __init__(self, root: Path, ref: str) -> None:
        self._root = root
        arguments = ("--verify", "--quiet", "--end-of-options")
        unknown_ref_message = (
            f"unknown git ref {ref!r}: in a shallow clone, fetch the commit before checking"
        )
        object_id = self._run_git("rev-parse", *arguments, ref, default_error=unknown_ref_message)
        self._commit_id = object_id.decode().strip()
        self._blob_ids: dict[str, str] = {}
        for entry in self._list_fields("ls-tree", "-r", "-z", self._commit_id):
            metadata, _, name = entry.partition("\t")
            _, object_type, blob_id = metadata.split()
            if object_type == "blob":
                self._blob_ids[name] = blob_id

    def has_content(self, path: Path, data: bytes) -> bool:
        """Return whether the file consisted of `data`. This reads no object from git."""
        blob_id = self._find_blob_id(path)
        if blob_id is None:
            return False
        algorithm = "sha1" if len(blob_id) == _SHA1_HEX_DIGITS else "sha256"
        blob = b"blob %d\0%b" % (len(data), data)
        return hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest() == blob_id

    def read_file(self, path: Path) -> bytes | None:
        """Return the file's content, from before any rename, or None if it did not exist."""
        blob_id = self._find_blob_id(path)
        return None if blob_id is None else self._run_git("cat-file", "blob", blob_id)

    def _find_blob_id(self, path: Path) -> str | None:
        name = path.relative_to(self._root).as_posix()
        return self._blob_ids.get(name) or self._blob_ids.get(self._old_names.get(name, name))

    @cached_property
    def _old_names(self) -> dict[str, str]:
        """The name in the commit of each tracked file that was renamed since, by its new name."""
        options = ("--name-status", "-z", "--find-renames", "--diff-filter=R")
        fields = self._list_fields("diff-index", *options, self._commit_id, "--")
        return {new_name: old_name for _, old_name, new_name in batched(fields, 3, strict=True)}

    def _list_fields(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._run_git(*arguments)).split("\0")[:-1]

    def _run_git(self, *arguments: str, default_error: str = "git failed") -> bytes:
        environment = {
            name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES
        }
        # A partial clone would otherwise download missing objects. Older versions of git lack the
        # first variable, and the second makes their download fail.
        environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
        try:
            process = subprocess.run(
                ["git", "-C", self._root, *arguments],
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
        except OSError as error:
            raise InputError(f"can't run git: {error.strerror}") from error
        if process.returncode:
            message = process.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(f"{self._root}: {message or default_error}")
        return process.stdout
