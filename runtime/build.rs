//! Tells gplc's build script where this package is, and gathers the notices that a game carries.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros)]

fn main() {
    println!("cargo::metadata=folder={}", variable("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=Cargo.toml");
    #[cfg(any(feature = "player", feature = "web"))]
    {
        // They say much the same again and again.
        let packed = miniz_oxide::deflate::compress_to_vec(notices::gather().as_bytes(), 9);
        std::fs::write(variable("OUT_DIR") + "/notices", packed).expect("OUT_DIR can be written");
    }
}

fn variable(name: &str) -> String {
    std::env::var(name).expect("cargo sets this for build scripts")
}

#[cfg(any(feature = "player", feature = "web"))]
mod notices {
    use std::collections::BTreeMap;
    use std::fs;
    use std::process::Command;

    use cargo_metadata::{MetadataCommand, Package};

    use super::variable;

    const FEATURES: &str =
        if cfg!(feature = "player") { "--features=player" } else { "--features=web" };
    const INTRODUCTION: &str = concat!(
        "This game was made with gplc. What is its own belongs to its author. These notices are for\n\
         the libraries that it holds, among them Rust's standard library, which is under the MIT licence\n\
         and copyright The Rust Project Contributors.\n\n======== The fonts\n\n",
        include_str!("font/LICENSE"),
    );

    /// Each text stands once, under the names of all the libraries that have it.
    pub fn gather() -> String {
        let flags = [
            "--locked".into(),
            FEATURES.into(),
            format!("--filter-platform={}", variable("TARGET")),
        ];
        let metadata = MetadataCommand::new()
            .other_options(flags)
            .exec()
            .expect("cargo describes the packages");
        let linked = linked_packages();
        let mut users = BTreeMap::<String, Vec<String>>::new();
        for package in &metadata.packages {
            let name = format!("{} v{}", package.name, package.version);
            if linked.lines().any(|line| line.split(" (").next() == Some(&name)) {
                users.entry(notice(package)).or_default().push(name);
            }
        }
        let entries = users
            .into_iter()
            .map(|(text, names)| format!("\n======== {}\n\n{text}\n", names.join(", ")));
        INTRODUCTION.to_owned() + &entries.collect::<String>()
    }

    /// The metadata also lists what only gplc, or only a macro, makes use of.
    fn linked_packages() -> String {
        let flags = [
            "--locked",
            FEATURES,
            "--no-default-features",
            "--edges=normal,no-proc-macro",
            "--prefix=none",
            "--color=never",
        ];
        let tree = Command::new(variable("CARGO"))
            .arg("tree")
            .args(flags)
            .args(["--target", &variable("TARGET")])
            .output();
        let tree = tree.expect("cargo can be run");
        assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
        String::from_utf8_lossy(&tree.stdout).into()
    }

    /// Where a library offers MIT as one of several licences, that is the one taken.
    fn notice(package: &Package) -> String {
        let folder = package.manifest_path.parent().expect("a manifest is in a folder");
        let names = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        let is_notice = |name: &String| {
            ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.to_uppercase().starts_with(start))
        };
        let mut files: Vec<_> = names.filter(is_notice).collect();
        files.sort();
        let licence = package.license.as_deref().unwrap_or_default();
        let is_mit = |name: &String| name.to_uppercase().contains("MIT");
        if !licence.contains(" AND ") && files.iter().any(is_mit) {
            files.retain(is_mit);
        }
        let texts: Vec<_> =
            files.iter().filter_map(|name| fs::read_to_string(folder.join(name)).ok()).collect();
        match texts.is_empty() {
            true => format!(
                "Under the licence {licence}, by the authors of {}",
                package.repository.as_deref().unwrap_or(&package.name)
            ),
            false => texts.join("\n").replace('\r', "").trim().into(),
        }
    }
}
