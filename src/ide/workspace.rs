//! The editor's open documents, and the strategy files around them.

use super::document::{Document, Overlay};
use super::view::View;
use super::{Error, Range, Result};
use crate::files::{Files, normalised};
use crate::source::{Origin, Sources};
use crate::syntax::{self, MAX_FILE_BYTES};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A search for strategy files stops after this many files and folders, the nearest first.
const MAX_SEARCHED: usize = 10_000;
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];

/// The documents that an editor has open, and the files around them. A clone is cheap, and does not
/// see later edits.
#[derive(Clone)]
pub struct Workspace {
    pub(super) overlay: Overlay,
    folders: Vec<PathBuf>,
    /// By the resolved path of the importing file.
    imports: Arc<BTreeMap<PathBuf, Imports>>,
}

/// The files that one file imports, directly or through others.
#[derive(Clone, PartialEq)]
pub(super) struct Imports {
    paths: Vec<PathBuf>,
    /// For each that a link leads to: its resolved path, and its path through the link.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Imports {
    pub(super) fn of(sources: &Sources) -> Self {
        let link = |(spelt, resolved): (&Path, &Path)| {
            let spelt = normalised(spelt);
            let is_link = spelt != resolved && sources.read_from().resolve(&spelt) == resolved;
            is_link.then(|| (resolved.into(), spelt))
        };
        Self {
            paths: sources.paths().skip(1).map(Into::into).collect(),
            links: sources.spellings().filter_map(link).collect(),
        }
    }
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
    /// A workspace with nothing open. It reads nothing but `files`.
    pub fn new(files: Arc<dyn Files>) -> Self {
        let documents = BTreeMap::new();
        Self {
            overlay: Overlay { files, documents },
            folders: Vec::new(),
            imports: Arc::default(),
        }
    }

    /// Makes [`scan`](Self::scan) search this folder, and those under it.
    pub fn add_folder(&mut self, folder: &Path) {
        self.folders.push(self.overlay.resolve(folder));
    }

    /// Opens a document, or replaces the one of this name. It takes the place of the file at `path`,
    /// for the files that import that too.
    pub fn open(&mut self, name: &str, path: Option<&Path>, text: &str) {
        let resolved = path.map(|path| self.overlay.resolve(path));
        let document = Document {
            name: name.into(),
            origin: resolved.map_or(Origin::Text, Origin::File),
            text: text.into(),
        };
        self.overlay.documents.insert(name.into(), document);
    }

    /// Puts `text` in place of `range`, or with `None`, of the whole document.
    pub fn edit(&mut self, name: &str, range: Option<Range>, text: &str) -> Result<()> {
        let document = self.overlay.documents.get_mut(name);
        let document = document.ok_or_else(|| Error::NotOpen(name.into()))?;
        match range {
            Some(range) => document.replace(range, text),
            None => document.text = text.into(),
        }
        Ok(())
    }

    /// Closes a document, so that its file counts again.
    pub fn close(&mut self, name: &str) {
        self.overlay.documents.remove(name);
    }

    /// The names of the open documents.
    pub fn documents(&self) -> impl Iterator<Item = &str> {
        self.overlay.documents.keys().map(String::as_str)
    }

    /// Whether a document is open under this name.
    pub fn is_open(&self, name: &str) -> bool {
        self.overlay.documents.contains_key(name)
    }

    /// Fails as every query about this document would: if it is not open, or is too large.
    pub fn ensure_answerable(&self, name: &str) -> Result<()> {
        let text = &self.document(name)?.text;
        if text.len() - text.matches("\r\n").count() > MAX_FILE_BYTES {
            return Err(Error::TooLarge);
        }
        Ok(())
    }

    /// Learns anew which files import which. References and renames follow that, and a file that is
    /// only a part is checked through one that imports it. Call it when files have changed.
    pub fn scan(&mut self) {
        let mut all = BTreeMap::new();
        for path in self.strategy_files() {
            let text = self.overlay.read_strategy(&path);
            let Some(text) = text.ok().filter(|text| imports_a_path(text)) else {
                continue;
            };
            let resolved = self.overlay.resolve(&path);
            let mut imports = Imports::of(&self.load(Origin::File(resolved.clone()), &text));
            if resolved != path {
                imports.links.push((resolved.clone(), path));
            }
            all.insert(resolved, imports);
        }
        self.imports = Arc::new(all);
    }

    /// The path by which the workspace's files know a file, if that goes through a link.
    pub fn linked_path(&self, resolved: &Path) -> Option<&Path> {
        let mut links = self.imports.values().flat_map(|imports| &imports.links);
        let (_, linked) = links.find(|(target, _)| target == resolved)?;
        Some(linked)
    }

    pub(super) fn document(&self, name: &str) -> Result<&Document> {
        let document = self.overlay.documents.get(name);
        document.ok_or_else(|| Error::NotOpen(name.into()))
    }

    /// Answers a query from a fresh parse.
    pub(super) fn query<T>(
        &self,
        name: &str,
        answer: impl FnOnce(&View) -> Result<T>,
    ) -> Result<T> {
        self.ensure_answerable(name)?;
        let document = self.document(name)?;
        let sources = self.whole(self.own_sources(document));
        answer(&View::new(self, document, &sources))
    }

    fn load(&self, origin: Origin, text: &str) -> Sources {
        let name = origin
            .path()
            .map_or("untitled".into(), Path::to_string_lossy);
        Sources::new(&name, origin.clone(), text, Arc::new(self.overlay.clone()))
    }

    /// The document, with what it imports.
    pub(super) fn own_sources(&self, document: &Document) -> Sources {
        self.load(document.origin.clone(), &document.plain_text())
    }

    pub(super) fn sources_at(&self, resolved: &Path) -> Option<Sources> {
        let text = self.overlay.read_strategy(resolved).ok()?;
        Some(self.load(Origin::File(self.overlay.resolve(resolved)), &text))
    }

    /// The files that import `origin`, directly or through others.
    pub(super) fn importers<'a>(&'a self, origin: &'a Origin) -> impl Iterator<Item = &'a Path> {
        let is_it = |path: &PathBuf| Some(&**path) == origin.path();
        let all = self.imports.iter();
        let importers = all.filter(move |(_, imports)| imports.paths.iter().any(is_it));
        importers.map(|(importer, _)| importer.as_path())
    }

    /// What a file is checked as: itself, or for one that is only imported, a file that imports it.
    pub(super) fn whole(&self, own: Sources) -> Sources {
        let importer = self
            .importers(&own.root().origin)
            .filter_map(|path| self.sources_at(path))
            .find(|importer| importer.completes(&own));
        importer.unwrap_or(own)
    }

    /// Gives whether it imports other files than before.
    pub(super) fn set_imports(&mut self, file: &Path, imports: Imports) -> bool {
        let known = self.imports.get(file).map_or(&[][..], |known| &known.paths);
        let has_changed = known != imports.paths;
        Arc::make_mut(&mut self.imports).insert(file.into(), imports);
        has_changed
    }

    /// Those that are open, those beside them, and those under the workspace's folders.
    fn strategy_files(&self) -> BTreeSet<PathBuf> {
        let documents = &self.overlay.documents;
        let open = || documents.values().filter_map(|open| open.origin.path());
        let mut files: BTreeSet<PathBuf> = open().map(Into::into).collect();
        let beside: BTreeSet<&Path> = open().filter_map(Path::parent).collect();
        // Each with whether its subfolders count.
        let mut folders: VecDeque<(PathBuf, bool)> = VecDeque::new();
        folders.extend(beside.into_iter().map(|folder| (folder.into(), false)));
        folders.extend(self.folders.iter().map(|folder| (folder.clone(), true)));
        let mut searched = 0;
        while let Some((folder, is_deep)) = folders.pop_front() {
            for entry in self.overlay.list(&folder) {
                searched += 1;
                if searched > MAX_SEARCHED {
                    return files;
                }
                let name = entry.name.as_str();
                let is_skipped = name.starts_with('.') || SKIPPED_FOLDERS.contains(&name);
                if name.ends_with(".strat") {
                    files.insert(folder.join(name));
                } else if is_deep && entry.is_folder && !is_skipped {
                    folders.push_back((folder.join(name), true));
                }
            }
        }
        files
    }
}
