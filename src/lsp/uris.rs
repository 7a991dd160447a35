//! Names files as the client does. It may know a folder by a link, and would take the real path of
//! a file in there for another file.

use augur::ide::{FileId, Workspace};
use gen_lsp_types::Uri;
use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use url::Url;

pub fn path_of(uri: &str) -> Option<PathBuf> {
    let url = Url::parse(uri).ok().filter(|url| url.scheme() == "file")?;
    url.to_file_path().ok()
}

fn uri_of(path: &Path) -> Option<Uri> {
    let url = Url::from_file_path(std::path::absolute(path).ok()?).ok()?;
    Some(url.as_str().into())
}

#[derive(Default)]
pub struct Uris {
    /// The workspace's, as the client spells them.
    pub folders: Vec<PathBuf>,
    /// An editor can only show a file, so shipped strategies are copied here when they are wanted.
    shipped: OnceCell<Option<tempfile::TempDir>>,
}

impl Uris {
    pub fn uri(&self, workspace: &Workspace, file: &FileId) -> Option<Uri> {
        match file {
            FileId::Open(uri) => Some(uri.as_str().into()),
            FileId::Path(path) => uri_of(&self.as_client_spells(workspace, path)),
            FileId::Shipped { name, text } => uri_of(&self.shipped_copy(name, text)?),
        }
    }

    /// A path in the workspace or beside an open document is best, even if it has to go through a
    /// link. Next comes one that shares the most folders with those.
    fn as_client_spells(&self, workspace: &Workspace, resolved: &Path) -> PathBuf {
        let documents: Vec<PathBuf> = workspace.documents().filter_map(path_of).collect();
        let beside = documents.iter().filter_map(|path| path.parent());
        let known: Vec<&Path> = self
            .folders
            .iter()
            .map(AsRef::as_ref)
            .chain(beside)
            .collect();
        let mut above: Vec<&Path> = known.iter().flat_map(|path| path.ancestors()).collect();
        above.sort_by_key(|folder| std::cmp::Reverse(folder.components().count()));
        starting_at(&known, resolved)
            .or_else(|| starting_at(&known, workspace.linked_path(resolved)?))
            .or_else(|| starting_at(&above, resolved))
            .unwrap_or_else(|| resolved.into())
    }

    /// A read-only copy of a shipped strategy, which lasts as long as the server.
    fn shipped_copy(&self, name: &str, text: &str) -> Option<PathBuf> {
        let create = || tempfile::TempDir::with_prefix("augur-shipped-").ok();
        let folder = self.shipped.get_or_init(create).as_ref()?;
        let path = folder.path().join(format!("{name}.strat"));
        if !path.exists() {
            fs::write(&path, text).ok()?;
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions).ok()?;
        }
        Some(path)
    }
}

/// `path`, spelt from the first of `folders` whose real path it starts with.
fn starting_at(folders: &[&Path], path: &Path) -> Option<PathBuf> {
    let path = Path::new(".").canonicalize().unwrap_or_default().join(path);
    folders.iter().find_map(|folder| {
        let rest = path.strip_prefix(folder.canonicalize().ok()?).ok()?;
        Some(folder.join(rest))
    })
}
