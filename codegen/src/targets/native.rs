//! Shared libraries of generated C, for this machine.

use std::env::consts::DLL_EXTENSION;
use std::io;
use std::process::Command;

/// The library `name` that `compiler` makes of `files`. Its `arguments` name those to compile.
pub fn shared_library<'a>(
    compiler: &str,
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    arguments: &[&str],
    name: &str,
) -> io::Result<Vec<u8>> {
    let folder = tempfile::tempdir()
        .map_err(|cause| io::Error::other(format!("cannot make a temporary folder: {cause}")))?;
    for (file, content) in files {
        std::fs::write(folder.path().join(file), content)?;
    }
    let mut words = compiler.split_whitespace();
    let command = words.next().ok_or(io::ErrorKind::NotFound)?;
    // It runs elsewhere, so that no path of this machine ends up in the binary.
    let is_path = command.contains(std::path::is_separator);
    let command = if is_path { std::path::absolute(command)? } else { command.into() };
    let library = format!("{name}.{DLL_EXTENSION}");
    let output = Command::new(command)
        .current_dir(&folder)
        .args(["-std=c99", "-O2", "-ffp-contract=off", "-fvisibility=hidden", "-fPIC", "-shared"])
        .args(words)
        .args(arguments)
        .args(["-lm", "-o", &library])
        .output()?;
    let binary = std::fs::read(folder.path().join(&library)).ok();
    binary.filter(|_| output.status.success()).ok_or_else(|| {
        let messages = String::from_utf8_lossy(&output.stderr);
        io::Error::other(format!("{}\n{messages}", output.status).trim_end())
    })
}

/// Ties a binary to the text that describes it: the FNV-1a hash of `contents`, written as a GUID.
pub fn token(contents: &[&[u8]]) -> String {
    const BASIS: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    let bytes = contents.iter().copied().flatten();
    let hash = bytes.fold(BASIS, |hash, &byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME));
    let digits = format!("{hash:032x}");
    format!("{{{}}}", [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-"))
}
