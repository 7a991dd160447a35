//! Reads a crate's modules as tokens, without what is only for tests, and says what a path names.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

/// Its path from the crate's root.
pub type Module = Vec<String>;

pub struct Crate {
    pub modules: BTreeMap<Module, Content>,
}

#[derive(Default)]
pub struct Content {
    pub words: BTreeSet<String>,
    pub paths: Vec<Path>,
    /// What each name that a `use` brings in stands for.
    imported: BTreeMap<String, Vec<String>>,
}

pub struct Path {
    pub names: Vec<String>,
    /// It is in a `pub use`, which passes an item on and does not need it.
    pub is_export: bool,
}

/// Gives the text of a file under `src`.
type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Crate {
    pub fn read(read: Read) -> Self {
        let mut code = Self {
            modules: BTreeMap::new(),
        };
        code.scan(&Vec::new(), read("lib.rs").unwrap().parse().unwrap(), read);
        code
    }

    /// The module that a path names an item of, and those that a re-export there leads to.
    pub fn modules_behind(&self, from: &Module, names: &[String]) -> Vec<Module> {
        let mut module = from.clone();
        for (at, name) in names.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" | "augur" if at == 0 => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.modules.contains_key(&child) => module = child,
                _ => {
                    let imported = self.modules[&module].imported.get(name);
                    let Some(source) = imported.filter(|source| source[0] != *name) else {
                        // At the start of a path, it is the module's own or another crate's.
                        return Vec::from_iter((at > 0).then_some(module));
                    };
                    let mut behind =
                        self.modules_behind(&module, &[source, &names[at + 1..]].concat());
                    // A folder that passes on another's item is used too.
                    let folder = module.first();
                    if at > 0
                        && folder.is_some()
                        && behind.iter().all(|other| other.first() != folder)
                    {
                        behind.push(module);
                    }
                    return behind;
                }
            }
        }
        vec![module]
    }

    fn scan(&mut self, module: &Module, tokens: TokenStream, read: Read) {
        self.modules.entry(module.clone()).or_default();
        let tokens = Vec::from_iter(tokens);
        let mut rest = &tokens[..];
        let mut is_public = false;
        while let [first, later @ ..] = rest {
            let content = self.modules.get_mut(module).unwrap();
            let word = word(first);
            rest = match (word.as_str(), later) {
                ("#", [attribute, item @ ..])
                    if attribute.to_string().replace(' ', "") == "[cfg(test)]" =>
                {
                    let is_end =
                        |token| is_braces(token) || [";", ","].contains(&&*self::word(token));
                    &item[item.iter().position(is_end).unwrap() + 1..]
                }
                ("mod", [name, body, later @ ..]) => {
                    let child = [&module[..], &[name.to_string()]].concat();
                    let tokens = if let TokenTree::Group(inline) = body {
                        inline.stream()
                    } else {
                        let file = |ending| read(&(child.join("/") + ending));
                        file(".rs")
                            .or_else(|| file("/mod.rs"))
                            .unwrap()
                            .parse()
                            .unwrap()
                    };
                    self.scan(&child, tokens, read);
                    later
                }
                // `pub(crate)` is no path.
                ("pub", [TokenTree::Group(scope), later @ ..])
                    if scope.delimiter() == Delimiter::Parenthesis =>
                {
                    later
                }
                ("use", _) => content.add_paths(Vec::new(), later, Some(is_public)),
                _ => match first {
                    TokenTree::Ident(_) if starts_with_colons(later) => {
                        content.add_paths(Vec::new(), rest, None)
                    }
                    TokenTree::Group(group) => {
                        self.scan(module, group.stream(), read);
                        later
                    }
                    _ => {
                        content.words.insert(word.clone());
                        later
                    }
                },
            };
            is_public = word == "pub";
        }
    }
}

impl Content {
    /// Reads a path, which may branch, and gives the tokens after it. `export` is `None` outside a
    /// `use`, and else whether that is public.
    fn add_paths<'a>(
        &mut self,
        mut names: Vec<String>,
        mut rest: &'a [TokenTree],
        export: Option<bool>,
    ) -> &'a [TokenTree] {
        while let [first, later @ ..] = rest {
            match first {
                TokenTree::Group(group) if is_braces(first) => {
                    let branches = Vec::from_iter(group.stream());
                    for branch in branches
                        .split(|token| word(token) == ",")
                        .filter(|branch| !branch.is_empty())
                    {
                        self.add_paths(names.clone(), branch, export);
                    }
                    return later;
                }
                TokenTree::Punct(mark) if mark.as_char() != '*' => break,
                _ => names.push(word(first)),
            }
            rest = later;
            if !starts_with_colons(rest) {
                break;
            }
            rest = &rest[2..];
        }
        self.words.extend(names.clone());
        if export.is_some() {
            let name = match rest {
                [keyword, name, ..] if word(keyword) == "as" => Some(word(name)),
                _ => names.iter().rfind(|name| *name != "self").cloned(),
            };
            self.imported.extend(name.map(|name| (name, names.clone())));
        }
        if !names.is_empty() {
            let is_export = export == Some(true);
            self.paths.push(Path { names, is_export });
        }
        rest
    }
}

/// A name or a mark. Groups and literals have none.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Ident(_) | TokenTree::Punct(_) => token.to_string(),
        _ => String::new(),
    }
}

fn is_braces(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [first, second, ..] if word(first) == ":" && word(second) == ":")
}
