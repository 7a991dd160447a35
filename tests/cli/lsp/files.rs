//! Files that are not open: how they are named, and changes to them that nobody reports.

use super::WHOLE;
use super::client::Editor;

#[test]
fn a_change_to_an_import_is_seen_though_the_editor_watches_no_files() {
    let mut editor = Editor::start();
    editor.open("main.strat", "IMPORT \"base.txt\"");
    editor.wait_for_codes("main.strat", &["bad-import"]);
    editor.write("base.txt", &WHOLE.replace("count", "cont"));
    editor.wait_for_codes("main.strat", &["unknown-name"]);
    editor.write("base.txt", WHOLE);
    editor.wait_for_codes("main.strat", &[]);
    std::fs::remove_file(editor.folder().join("base.txt")).unwrap();
    editor.wait_for_codes("main.strat", &["bad-import"]);
}

#[cfg(unix)]
#[test]
fn files_are_named_through_the_links_by_which_the_editor_knows_them() {
    let mut editor = Editor::spawn();
    editor.write(
        "real/base.strat",
        "PARAMS { gain: 1 } DEFINE { f: gain * cont }",
    );
    editor.write("shared/more.strat", "DEFINE { g: gain }");
    editor.write(
        "shared/user.strat",
        "IMPORT '../real/base.strat' SEARCH { loss: gain }",
    );
    for (target, link) in [
        ("real", "link"),
        ("../shared", "real/lib"),
        ("../shared/user.strat", "real/user.strat"),
    ] {
        std::os::unix::fs::symlink(target, editor.folder().join(link)).unwrap();
    }
    editor.initialize("link", super::client::rich_capabilities());
    let main = "IMPORT 'base.strat' IMPORT 'lib/more.strat' SEARCH {}
        COMPONENT empty_cells { formula: f + g + gain }";
    editor.open("link/main.strat", main);

    editor.wait_for_codes("link/base.strat", &["unknown-name"]);
    let target = editor.ask("definition", "link/main.strat", "gain");
    assert_eq!(target["uri"], editor.uri("link/base.strat"));
    let renamed = editor.ask("rename", "link/main.strat", "gain");
    let mut files: Vec<String> = renamed["changes"]
        .as_object()
        .unwrap()
        .keys()
        .cloned()
        .collect();
    files.sort();
    let expected = ["base", "lib/more", "main", "user"];
    assert_eq!(
        files,
        expected.map(|name| editor.uri(&format!("link/{name}.strat")))
    );
}
