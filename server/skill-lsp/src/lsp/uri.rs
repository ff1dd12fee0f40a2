//! File URIs to paths, and back.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use skill_lsp_analysis::Platform;
use skill_lsp_analysis::files::normalize;
use tower_lsp_server::ls_types::Uri;

/// What may not stand for itself in the path of a URI.
pub const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// `None` for what is not a file of this machine, such as the old side of a diff.
pub fn to_path(uri: &Uri, platform: Platform) -> Option<PathBuf> {
    let (scheme, rest) = uri.as_str().split_once(':')?;
    // VS Code uses `untitled:` with a path for a file that is yet to be created.
    if !["file", "untitled"].iter().any(|known| scheme.eq_ignore_ascii_case(known)) {
        return None;
    }
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let host = Some(host).filter(|host| !host.is_empty() && *host != "localhost");
    let path = percent_decode_str(path);
    if platform == Platform::Windows {
        return windows_path(host, &path.decode_utf8_lossy());
    }
    #[cfg(unix)]
    let path = <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(path.collect());
    #[cfg(not(unix))]
    let path = path.decode_utf8_lossy().into_owned();
    let path = Path::new(&path);
    (host.is_none() && path.has_root()).then(|| normalize(path))
}

/// Editors differ on the case of the drive letter; the system's own paths have a capital.
fn windows_path(host: Option<&str>, path: &str) -> Option<PathBuf> {
    let path = path.replace('/', r"\");
    if let Some(host) = host {
        return Some(format!(r"\\{}{path}", percent_decode_str(host).decode_utf8_lossy()).into());
    }
    let (drive, rest) = path.trim_start_matches('\\').split_once(':')?;
    (drive.len() == 1).then(|| format!("{}:{rest}", drive.to_ascii_uppercase()).into())
}

pub fn from_path(path: &Path, platform: Platform) -> Uri {
    let path = encoded(path, platform);
    let slashes = match path.as_bytes() {
        [b'/', b'/', ..] if platform == Platform::Windows => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    let uri = format!("file:{slashes}{path}").parse();
    uri.or_else(|_| format!("file:///{path}").parse()).expect("the path is escaped")
}

/// The URI of a path below a folder, in the client's spelling of that folder.
pub fn below(folder: &Uri, relative: &Path, platform: Platform) -> Option<Uri> {
    let folder = folder.as_str();
    format!("{}/{}", folder.strip_suffix('/').unwrap_or(folder), encoded(relative, platform))
        .parse()
        .ok()
}

fn encoded(path: &Path, platform: Platform) -> String {
    let encoded = percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string();
    if platform == Platform::Windows { encoded.replace("%5C", "/") } else { encoded }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Platform::{Linux, Windows};

    fn path_of(uri: &str, platform: Platform) -> Option<PathBuf> {
        to_path(&uri.parse().unwrap(), platform)
    }

    #[test]
    fn paths_survive_the_round_trip() {
        for (platform, path, uri) in [
            (Linux, "/a b/[é]/50%#?.md", "file:///a%20b/%5B%C3%A9%5D/50%25%23%3F.md"),
            (Linux, r"/c:/a\b", "file:///c:/a%5Cb"),
            (Windows, r"C:\Users\a b\SKILL.md", "file:///C:/Users/a%20b/SKILL.md"),
            (Windows, r"\\host\share\SKILL.md", "file://host/share/SKILL.md"),
        ] {
            assert_eq!(from_path(Path::new(path), platform).as_str(), uri);
            assert_eq!(path_of(uri, platform), Some(path.into()));
        }
    }

    #[test]
    fn every_spelling_names_the_same_file() {
        for uri in ["file:///c%3A/a/b", "file:///c:/a/b", "FILE:/C:/a/b", "untitled:c%3A%5Ca%5Cb"] {
            assert_eq!(path_of(uri, Windows), Some(r"C:\a\b".into()), "{uri}");
        }
        for uri in ["file:/a/b", "file://localhost/a/%62", "file:///a//x/../b", "untitled:/a/b"] {
            assert_eq!(path_of(uri, Linux), Some("/a/b".into()), "{uri}");
        }
    }

    #[test]
    fn other_uris_name_no_file() {
        for uri in
            ["git:/a/SKILL.md?ref", "untitled:Untitled-1", "file://host/a", "file:a", "file://"]
        {
            assert_eq!(path_of(uri, Linux), None, "{uri}");
        }
    }
}
