//! Finds out what an output path leads to.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The system refuses a cycle of links first, so this matters only if links change meanwhile.
const MAX_LINKS: usize = 64;

/// Whether a path is just `-`, which stands for a standard stream. `./-` names a file.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) enum Destination {
    Stdout,
    Stderr,
    /// Another open descriptor. Whoever opened it has already emptied its file, if they wanted to.
    Descriptor,
    /// Anything else that is not a regular file. Renaming over it would destroy it.
    Device,
    /// A regular file, by a path that doesn't end in a link. It has no permissions if it is new.
    File {
        path: PathBuf,
        permissions: Option<Permissions>,
    },
}

impl Destination {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        if is_dash(path) {
            return Ok(Self::Stdout);
        }
        let existing = match fs::metadata(path) {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // `canonicalize` would fail on a link to a file that is yet to be made, and would go past a
        // descriptor to the file behind it.
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            if let Some(descriptor) = Self::descriptor(&path) {
                return Ok(descriptor);
            }
            if !path.is_symlink() {
                return Ok(match existing {
                    Some(metadata) if !metadata.is_file() => Self::Device,
                    _ => Self::File { path, permissions: existing.map(|it| it.permissions()) },
                });
            }
            let target = fs::read_link(&path)?;
            path.pop();
            path.push(target);
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    /// Recognises `/dev/fd/N`, where `/dev/stdout` leads, and Linux's `/proc/PID/fd/N`.
    fn descriptor(path: &Path) -> Option<Self> {
        let folder = path.parent()?.canonicalize().ok()?;
        if fs::canonicalize("/dev/fd").is_ok_and(|ours| ours == folder) {
            // A descriptor that is opened again has its own offset, so the shell's next write to
            // the same file could land on top of ours.
            return Some(match path.file_name()?.to_str()? {
                "1" => Self::Stdout,
                "2" => Self::Stderr,
                _ => Self::Descriptor,
            });
        }
        if folder.starts_with("/proc") && folder.ends_with("fd") {
            return Some(Self::Descriptor);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_dash_alone_is_standard_output() {
        let of = |path| Destination::of(Path::new(path)).unwrap();
        assert!(matches!(of("-"), Destination::Stdout));
        assert!(matches!(of("./-"), Destination::File { .. }));
    }
}
