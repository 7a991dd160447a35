//! The editor's open documents, and the strategy files around them.

use super::positions::Lines;
use crate::source::{self, Origin, SourceFile, Sources};
use crate::syntax;
use gen_lsp_types::{TextDocumentContentChangeEvent as Change, Uri};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};
use url::Url;

/// A search for strategy files stops after this many files and folders, the nearest first.
const MAX_SEARCHED: usize = 10_000;
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub origin: Origin,
    /// With the editor's own line endings.
    pub text: Arc<str>,
}

impl Document {
    pub fn apply(&mut self, change: Change) {
        self.text = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => whole.text.into(),
            Change::TextDocumentContentChangePartial(part) => {
                let lines = Lines::new(&self.text);
                let start = lines.offset(part.range.start);
                let end = lines.offset(part.range.end).max(start);
                [&self.text[..start], &part.text, &self.text[end..]]
                    .concat()
                    .into()
            }
        };
    }

    /// With `\n` for every line ending, as the parser wants. Lines and columns stay the same.
    fn plain_text(&self) -> String {
        self.text.replace("\r\n", "\n").replace('\r', "\n")
    }
}

/// A copy is cheap, so each check works on its own.
#[derive(Clone, Default)]
pub struct Workspace {
    /// By the text of their URIs.
    documents: BTreeMap<String, Document>,
    folders: Vec<PathBuf>,
    /// Each file that imports files on disk, with all that it reaches.
    imports: Arc<BTreeMap<PathBuf, Vec<PathBuf>>>,
    /// An editor can only show a file, so shipped strategies are copied here when they are wanted.
    shipped: Arc<OnceLock<Option<tempfile::TempDir>>>,
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_ref()).ok()?;
    if url.scheme() != "file" {
        return None;
    }
    Some(source::resolve(&url.to_file_path().ok()?))
}

fn uri_of(path: &Path) -> Option<Uri> {
    let url = Url::from_file_path(std::path::absolute(path).ok()?).ok()?;
    Some(url.as_str().into())
}

fn imports_a_path(text: &str) -> bool {
    // Most files are ruled out without a parse.
    if !text.to_ascii_uppercase().contains("IMPORT") {
        return false;
    }
    let (tree, _) = syntax::parse(text);
    tree.imports.iter().any(|import| import.is_path)
}

impl Workspace {
    pub fn add_folder(&mut self, uri: &Uri) {
        self.folders.extend(path_of(uri));
    }

    pub fn open(&mut self, uri: Uri, version: i32, text: String) {
        let document = Document {
            origin: path_of(&uri).map_or(Origin::Text, Origin::File),
            uri,
            version,
            text: text.into(),
        };
        self.documents.insert(document.uri.to_string(), document);
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.remove(uri.as_ref());
    }

    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.get(uri.as_ref())
    }

    pub fn document_mut(&mut self, uri: &Uri) -> Option<&mut Document> {
        self.documents.get_mut(uri.as_ref())
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    fn document_at(&self, path: &Path) -> Option<&Document> {
        self.documents()
            .find(|open| open.origin.path() == Some(path))
    }

    /// A [`source::Reader`] in which open documents take the place of their files.
    fn read(&self, path: &Path) -> io::Result<(PathBuf, String)> {
        let resolved = source::resolve(path);
        match self.document_at(&resolved) {
            Some(open) => Ok((resolved, open.plain_text())),
            None => source::read_import(path),
        }
    }

    fn load(&self, origin: Origin, text: &str) -> Sources {
        let name = origin
            .path()
            .map_or("untitled".into(), Path::to_string_lossy);
        Sources::new(&name, origin.clone(), text, &|path| self.read(path))
    }

    /// The document, with what it imports.
    pub fn own_sources(&self, document: &Document) -> Sources {
        self.load(document.origin.clone(), &document.plain_text())
    }

    pub fn sources_at(&self, path: &Path) -> Option<Sources> {
        let (path, text) = self.read(path).ok()?;
        Some(self.load(Origin::File(path), &text))
    }

    /// The files that import `origin`, directly or through others.
    pub fn importers<'a>(&'a self, origin: &'a Origin) -> impl Iterator<Item = &'a Path> {
        let imports_it =
            |paths: &[PathBuf]| paths.iter().any(|path| Some(&**path) == origin.path());
        let importers = self
            .imports
            .iter()
            .filter(move |(_, paths)| imports_it(paths));
        importers.map(|(importer, _)| importer.as_path())
    }

    /// What a file is judged as: itself, or for one that is only imported, a file that imports it.
    pub fn whole(&self, own: Sources) -> Sources {
        let importer = self
            .importers(&own.root().origin)
            .filter_map(|path| self.sources_at(path))
            .find(|importer| importer.completes(&own));
        importer.unwrap_or(own)
    }

    /// Notes what a file imports. Gives whether that is news.
    pub fn set_imports(&mut self, file: &Path, imported: Vec<PathBuf>) -> bool {
        let known = self.imports.get(file).map_or(&[][..], Vec::as_slice);
        if known == imported {
            return false;
        }
        Arc::make_mut(&mut self.imports).insert(file.into(), imported);
        true
    }

    /// Learns anew which files import which.
    pub fn scan(&mut self) {
        self.imports = Arc::default();
        for path in self.strategy_files() {
            let Ok((path, text)) = self.read(&path) else {
                continue;
            };
            if imports_a_path(&text) {
                let sources = self.load(Origin::File(path.clone()), &text);
                self.set_imports(&path, sources.paths().skip(1).map(Into::into).collect());
            }
        }
    }

    /// Those that are open, those beside them, and those under the workspace's folders.
    fn strategy_files(&self) -> BTreeSet<PathBuf> {
        let open = || self.documents().filter_map(|open| open.origin.path());
        let mut files: BTreeSet<PathBuf> = open().map(Into::into).collect();
        let beside: BTreeSet<&Path> = open().filter_map(Path::parent).collect();
        // Each with whether its subfolders count.
        let mut folders: VecDeque<(PathBuf, bool)> = VecDeque::new();
        folders.extend(beside.into_iter().map(|folder| (folder.into(), false)));
        folders.extend(self.folders.iter().map(|folder| (folder.clone(), true)));
        let mut searched = 0;
        while let Some((folder, is_deep)) = folders.pop_front() {
            let entries = fs::read_dir(Path::new(".").join(&folder));
            for entry in entries.into_iter().flatten().flatten() {
                searched += 1;
                if searched > MAX_SEARCHED {
                    return files;
                }
                let path = folder.join(entry.file_name());
                let name = entry.file_name().to_string_lossy().into_owned();
                let is_skipped = name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name);
                if name.ends_with(".strat") {
                    files.insert(path);
                } else if is_deep
                    && !is_skipped
                    && entry.file_type().is_ok_and(|kind| kind.is_dir())
                {
                    folders.push_back((path, true));
                }
            }
        }
        files
    }

    /// Where the editor knows a file, which `document` led to. A shipped file has no such place.
    pub fn uri(&self, file: &SourceFile, document: &Document) -> Option<Uri> {
        if file.origin == document.origin {
            return Some(document.uri.clone());
        }
        let path = file.origin.path()?;
        match self.document_at(path) {
            Some(open) => Some(open.uri.clone()),
            None => uri_of(path),
        }
    }

    /// A read-only copy of a shipped strategy, which lasts as long as the server.
    pub fn shipped_copy(&self, name: &str, text: &str) -> Option<Uri> {
        let create = || {
            tempfile::Builder::new()
                .prefix("augur-shipped-")
                .tempdir()
                .ok()
        };
        let folder = self.shipped.get_or_init(create).as_ref()?;
        let path = folder.path().join(format!("{name}.strat"));
        if !path.exists() {
            fs::write(&path, text).ok()?;
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions).ok()?;
        }
        uri_of(&path)
    }
}
