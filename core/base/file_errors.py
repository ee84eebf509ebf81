"""What the system says of a file that failed, in the user's language."""

import errno
from pathlib import Path

from practilab.core.base.text import InputError, Text, _

_FORBIDDEN = _("the file or its folder is read-only or closed to you, or another program, such as Word, has it open")
_REASONS = {
    errno.ENOSPC: _("the disk is full"),
    errno.EDQUOT: _("the disk is full"),
    errno.EFBIG: _("the file is too large for this disk"),
    errno.ENOENT: _("the file or its folder does not exist"),
    errno.ELOOP: _("its symbolic links lead round in a circle"),
    errno.EROFS: _("the disk is read-only"),
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
}


def reason_for(error: OSError) -> Text:
    return _REASONS.get(error.errno or 0, error.strerror or str(error))


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(_("The file {path} cannot be read: {reason}.", path=str(path), reason=reason_for(error)))
