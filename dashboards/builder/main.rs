//! Writes the dashboards, and the rules that follow from the table of findings.

mod files;

fn main() -> std::io::Result<()> {
    let repository = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files = files::all(repository)?.into_iter();
    files.try_for_each(|(path, text)| std::fs::write(repository.join(path), text))
}
