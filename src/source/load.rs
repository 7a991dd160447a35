//! Follows IMPORT lines, depth first. Each file is parsed once, however many lines name it.

use super::{MAX_IMPORT_DEPTH, MAX_IMPORTS, MAX_TOTAL_BYTES, SEPARATOR};
use super::{Origin, SharedFiles, SourceFile, Sources, shipped};
use crate::diagnostic::{Code, Finding, Span, closest, quoted_list};
use crate::files::{Files, strategies_in};
use crate::syntax::{self, Import, MAX_FILE_BYTES, quoted};
use crate::text::TextFormat;
use line_index::LineIndex;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Loaded<T> = Result<T, Box<Finding>>;

/// Gives an imported file's resolved path and its text.
type Reader<'a> = &'a dyn Fn(&Path) -> io::Result<(PathBuf, String)>;

pub fn load(
    name: &str,
    origin: Origin,
    text: &str,
    files: Arc<dyn Files>,
    reader: Reader,
) -> Sources {
    let mut loader = Loader {
        sources: Sources {
            text: String::new(),
            files: Vec::new(),
            found: Vec::new(),
            diagnostics: Vec::new(),
            has_failed_import: false,
            read_from: SharedFiles(files),
            text_format: TextFormat::default(),
        },
        reader,
        chain: Vec::new(),
        lines: 0,
        is_past_limit: false,
    };
    loader.add(name.into(), origin, text, None);
    loader.sources
}

struct Loader<'a> {
    sources: Sources,
    reader: Reader<'a>,
    /// The files whose imports are being followed, from the root down.
    chain: Vec<usize>,
    /// IMPORT lines so far.
    lines: usize,
    /// Nothing more is read, so that a limit is reported once.
    is_past_limit: bool,
}

impl Loader<'_> {
    /// Adds a file and all that it imports. Gives its number.
    fn add(
        &mut self,
        name: String,
        origin: Origin,
        text: &str,
        imported_by: Option<Span>,
    ) -> usize {
        let sources = &mut self.sources;
        let number = sources.files.len();
        if number > 0 {
            sources.text += SEPARATOR;
        }
        let start = sources.text.len();
        sources.text += text;
        let (tree, diagnostics) = syntax::parse_from(&sources.text, start);
        sources.diagnostics.extend(diagnostics);
        // An import that is not a strategy at all, or a broken IMPORT line, leaves names unknown.
        let is_lost = number > 0 && tree.has_stray_text && tree.blocks.is_empty();
        sources.has_failed_import |= is_lost || tree.has_broken_import;
        let imports = tree.imports.clone();
        sources.files.push(SourceFile {
            name,
            origin,
            span: Span::new(start, sources.text.len()),
            lines: LineIndex::new(text),
            tree,
            imports: Vec::new(),
            imported_by,
        });
        self.chain.push(number);
        for import in imports {
            if self.is_past_limit {
                break;
            }
            match self.follow(&import, number) {
                Ok(file) => self.sources.files[number].imports.push((import.span, file)),
                Err(diagnostic) => {
                    self.is_past_limit = diagnostic.code == Code::Limit;
                    self.sources.has_failed_import = true;
                    self.sources.diagnostics.push(*diagnostic);
                }
            }
        }
        self.chain.pop();
        number
    }

    /// Gives the number of the file that a line of the file `importer` names.
    fn follow(&mut self, import: &Import, importer: usize) -> Loaded<usize> {
        self.lines += 1;
        if self.lines > MAX_IMPORTS {
            return past_limit(
                import,
                format!("more imports than the limit of {MAX_IMPORTS}"),
            );
        }
        let folder = self.sources.files[importer].origin.folder();
        let folder = folder.unwrap_or(Path::new(""));
        let target = import.target.text.as_str();
        let files = self.sources.read_from();
        if !import.is_path {
            let (name, text) =
                shipped::find(target).ok_or_else(|| not_shipped(files, import, folder))?;
            return self.enter(import, format!("<{name}>"), Origin::Shipped(name), text);
        }
        let spelt = folder.join(target);
        let read = (self.reader)(&spelt);
        let (path, text) = read.map_err(|error| not_read(files, import, folder, &error))?;
        let file = self.enter(
            import,
            path.display().to_string(),
            Origin::File(path),
            &text,
        )?;
        self.sources.found.push((spelt, file));
        Ok(file)
    }

    fn enter(
        &mut self,
        import: &Import,
        name: String,
        origin: Origin,
        text: &str,
    ) -> Loaded<usize> {
        let files = &self.sources.files;
        if let Some(known) = files.iter().position(|file| file.origin == origin) {
            return match self.chain.iter().position(|&open| open == known) {
                Some(start) => Err(self.cycle(import, &self.chain[start..]).into()),
                None => Ok(known),
            };
        }
        if self.chain.len() > MAX_IMPORT_DEPTH {
            let message = format!("imports nest deeper than the limit of {MAX_IMPORT_DEPTH}");
            return past_limit(import, message);
        }
        if text.len() > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES / 1024;
            let message = format!("`{name}` is larger than the limit of {limit} KB");
            let help = "check that it is a strategy file";
            return Err(Finding::new(Code::Limit, import.target.span, message, help).into());
        }
        if self.sources.text.len() + text.len() > MAX_TOTAL_BYTES {
            let limit = MAX_TOTAL_BYTES / 1024;
            let message = format!("together, the files are larger than the limit of {limit} KB");
            return past_limit(import, message);
        }
        Ok(self.add(name, origin, text, Some(import.span)))
    }

    fn cycle(&self, import: &Import, ring: &[usize]) -> Finding {
        let name = |&file: &usize| self.sources.files[file].name.as_str();
        let names: Vec<&str> = ring.iter().map(name).collect();
        let first = names[0];
        let message = format!("`{first}` imports itself: {} → {first}", names.join(" → "));
        let help = "remove this import, or move what the files share into a file of its own";
        Finding::new(Code::ImportCycle, import.span, message, help).fix(import.span, "")
    }
}

fn past_limit(import: &Import, message: String) -> Loaded<usize> {
    let help = "join some of the files, and import only what is used";
    Err(Finding::new(Code::Limit, import.span, message, help).into())
}

fn not_shipped(files: &dyn Files, import: &Import, folder: &Path) -> Finding {
    let target = &import.target.text;
    let file = similar_file(files, folder, target);
    let is_exact = file
        .as_ref()
        .is_some_and(|file| *file == format!("{target}.strat"));
    let meant = match closest(target, shipped::names()) {
        Some(name) if !is_exact => Some(name.into()),
        _ => file.as_deref().map(quoted),
    };
    let message = format!("no shipped strategy is called `{target}`");
    let names = quoted_list(shipped::names());
    let help = format!("write a file's path in quotes, or one of {names}");
    missing(import, message, meant, help)
}

fn not_read(files: &dyn Files, import: &Import, folder: &Path, error: &io::Error) -> Finding {
    let target = &import.target.text;
    let path = files.resolve(&folder.join(target));
    if error.kind() != io::ErrorKind::NotFound {
        let message = format!("cannot import `{target}`: {error}");
        let help = "name a strategy file that you may read";
        return Finding::new(Code::BadImport, import.target.span, message, help);
    }
    let stem = target.strip_suffix(".strat").unwrap_or(target);
    let meant = match similar_file(files, folder, target) {
        Some(file) if file != *target => Some(quoted(&file)),
        _ => shipped::names()
            .find(|&name| name == stem)
            .map(String::from),
    };
    let message = format!("cannot find `{}`", path.display());
    let help = "a path starts at the folder of the file that it is written in";
    missing(import, message, meant, help.into())
}

/// The error for a target that is not there, with the target that was `meant` as its fix.
fn missing(import: &Import, message: String, meant: Option<String>, help: String) -> Finding {
    let span = import.target.span;
    let mut diagnostic = Finding::new(Code::BadImport, span, message, help);
    if let Some(meant) = meant {
        diagnostic.help = format!("did you mean `IMPORT {meant}`?");
        diagnostic = diagnostic.fix(span, meant);
    }
    diagnostic
}

/// The strategy file that `target`, a path from `folder`, is most likely a slip for.
fn similar_file(files: &dyn Files, folder: &Path, target: &str) -> Option<String> {
    let (subfolder, name) = target.split_at(target.rfind('/').map_or(0, |slash| slash + 1));
    let names = strategies_in(files, &folder.join(subfolder));
    let stems = names.iter().filter_map(|name| name.strip_suffix(".strat"));
    let meant = closest(name.strip_suffix(".strat").unwrap_or(name), stems)?;
    Some(format!("{subfolder}{meant}.strat"))
}
