//! What compilers, package managers and IDEs leave among a student's files.

use std::path::Path;

/// Whether a folder is one that a tool fills, and in which nobody keeps their own work.
pub fn is_tool_folder(parent: &str, name: &str) -> bool {
    const NAMES: [&str; 7] = [
        "node_modules",
        "bower_components",
        "site-packages",
        "dist-packages",
        "conda-meta",
        "cmakefiles",
        "nbproject",
    ];
    const ENDINGS: [&str; 5] = [".egg-info", ".dist-info", ".dsym", ".xcodeproj", ".xcworkspace"];
    let (parent, name) = (parent.to_lowercase(), name.to_lowercase());
    let is_inner = match parent.as_str() {
        "target" => ["debug", "release", "classes", "test-classes"].contains(&name.as_str()),
        "out" => name == "production",
        "lib" | "lib64" => name.starts_with("python2.") || name.starts_with("python3."),
        _ => false,
    };
    is_inner
        || NAMES.contains(&name.as_str())
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name.starts_with("cmake-build-")
        || (name.starts_with('.')
            && !name.trim_matches('.').is_empty()
            && !is_usually_generated(&name))
}

/// Whether a folder's name is one that tools use, but people too. Beginners do save their program
/// in `venv`, and Cargo looks for programs in `src/bin`.
pub fn is_usually_generated(name: &str) -> bool {
    const NAMES: [&str; 17] = [
        ".env",
        ".venv",
        "env",
        "venv",
        "virtualenv",
        "bin",
        "build",
        "cache",
        "debug",
        "dist",
        "gradle",
        "obj",
        "out",
        "release",
        "target",
        "x64",
        "x86",
    ];
    NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether a file is an IDE's setting, an editor's backup or a compiler's product.
pub fn is_tool_file(path: &Path) -> bool {
    const EXTENSIONS: [&str; 22] = [
        "bluej",
        "cbp",
        "class",
        "ctxt",
        "depend",
        "filters",
        "gch",
        "idb",
        "ilk",
        "iml",
        "layout",
        "o",
        "obj",
        "pch",
        "pdb",
        "pyc",
        "sln",
        "swp",
        "user",
        "vcxproj",
        "pyproj",
        "code-workspace",
    ];
    const NAMES: [&str; 6] =
        ["pyvenv.cfg", "CMakeCache.txt", "gradlew", "gradlew.bat", "mvnw", "mvnw.cmd"];
    let name = super::name_of(path);
    name.starts_with(['.', '~'])
        || name.ends_with('~')
        || name.starts_with("tempCodeRunnerFile")
        || NAMES.contains(&name.as_str())
        || EXTENSIONS.iter().any(|extension| super::has_extension(path, extension))
}
