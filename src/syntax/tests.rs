use super::format::objection;
use super::meaning::first_difference;
use super::{File, MAX_FILE_BYTES, format, parse, tokens};
use crate::diagnostic::{Code, Span, apply_edits};

fn tree(text: &str) -> File {
    let (file, diagnostics) = parse(text);
    assert_eq!(diagnostics, [], "{text}");
    file
}

#[test]
fn imports_are_read_as_people_type_them() {
    for (line, target, is_path) in [
        ("IMPORT any-corner // why", "any-corner", false),
        ("import: champion;", "champion", false),
        (
            "IMPORT \"bob's #1 {old}.strat\"",
            "bob's #1 {old}.strat",
            true,
        ),
        ("IMPORT “a//b.strat”", "a//b.strat", true),
        (r"IMPORT 'C:\lib\new.strat'", r"C:\lib\new.strat", true),
        ("IMPORT ../base.strat", "../base.strat", true),
    ] {
        let text = format!("{line}\nSEARCH {{}}");
        for text in [format(&text).unwrap(), text] {
            let file = tree(&text);
            assert_eq!(file.imports[0].target.text, target);
            assert_eq!(file.imports[0].is_path, is_path);
            assert_eq!(file.blocks.len(), 1);
        }
    }
}

#[test]
fn only_the_weights_of_a_component_can_be_text() {
    let text_of = |text: &str| {
        let file = tree(&format(text).unwrap());
        let weights = file.blocks[0].expr("weights").unwrap();
        weights.text().map(String::from)
    };
    for (value, name) in [
        ("\"a #1}.weights\" // mine", Some("a #1}.weights")),
        ("'mine', when: count", Some("mine")),
        ("nets/mine.weights", Some("nets/mine.weights")),
        ("\"[[1.5, 2]]\"", None),
    ] {
        let text = format!("COMPONENT learned {{ weights: {value}\n}}");
        assert_eq!(text_of(&text).as_deref(), name);
    }
    assert_eq!(text_of("PARAMS { weights: \"3\" }"), None);
}

#[test]
fn import_and_table_can_be_names() {
    let file = tree(
        "PARAMS { IMPORT: 1\n table: 2 }\nCOMPONENT lines as table: { formula: a *\n IMPORT and\n table }\nTABLE score {}",
    );
    assert_eq!(file.imports, []);
    assert_eq!(file.blocks[1].label().unwrap().text, "table");
    assert_eq!(file.blocks[2].label().unwrap().text, "score");
}

#[test]
fn a_misused_import_is_one_error_and_its_fix_mends_it() {
    for (text, code, has_fix) in [
        ("IMPORT\nSEARCH {}", Code::MissingValue, false),
        ("IMPORT \"base.strat\nSEARCH {}", Code::Unclosed, false),
        ("IMPORT \"\"", Code::MissingValue, false),
        ("IMPORT snake, corner", Code::BadImport, false),
        ("house: 8", Code::StrayText, false),
        ("include champion", Code::BadImport, true),
        ("IMPROT \"a.strat\"", Code::BadImport, true),
        (
            "SEARCH {\n  loss: 0\n  IMPORT snake\n}",
            Code::StrayText,
            true,
        ),
    ] {
        let diagnostics = parse(text).1;
        assert_eq!(diagnostics.len(), 1, "{text}");
        assert_eq!(diagnostics[0].code, code, "{text}");
        if has_fix {
            assert_eq!(
                tree(&apply_edits(text, &diagnostics[0].fix)).imports.len(),
                1
            );
        }
    }
}

#[test]
fn format_keeps_points_apart_from_the_dots_of_a_range() {
    for (range, tidy) in [
        (".1 .. .9", ".1..0.9"),
        ("0. .. 1.", "0.0..1."),
        ("-.5 … .5", "-.5..0.5"),
    ] {
        assert_eq!(
            format(&format!("PARAMS {{ p: .2 in {range} }}")).unwrap(),
            format!("PARAMS {{\n  p: .2 in {tidy}\n}}\n")
        );
    }
}

#[test]
fn format_gives_the_standard_layout() {
    let messy = "```\nsearch{max_time:80 ms,max_depth:\"5\";}\n// Room.\ncomponent empty_cells\n{formula: - count**2×( 1+2 ) # why\n+ max(1 ,2)}\n```";
    let tidy = "SEARCH {\n  max_time: 80ms\n  max_depth: 5\n}\n\n// Room.\nCOMPONENT empty_cells {\n  formula: -count^2 * (1 + 2) # why\n    + max(1, 2)\n}\n";
    assert_eq!(format(messy).unwrap(), tidy);
    let messy = "import  snake; import 'a.strat' table t{cells:[[wall,5]] goal:cell(2,0)%2==1}";
    let tidy = "IMPORT snake\nIMPORT \"a.strat\"\n\nTABLE t {\n  cells: [[wall,5]]\n  goal: cell(2, 0) % 2 == 1\n}\n";
    assert_eq!(format(messy).unwrap(), tidy);
}

#[test]
fn format_objects_to_any_change_of_meaning() {
    let text =
        "IMPORT a\nPARAMS { p: .2 in .1 .. .9 }\nCOMPONENT lines as x { formula: a - (b - c) }";
    let file = tree(text);
    assert_eq!(objection(&file, text), None);
    for (from, to) in [
        (".1 .. .9", ".1...9"),
        (" in .1 .. .9", ""),
        ("as x", "as y"),
        ("(b - c)", "b - c"),
        ("IMPORT a", "IMPORT \"a\""),
        ("c) }", "c) } }"),
    ] {
        assert!(objection(&file, &text.replace(from, to)).is_some(), "{to}");
    }
}

#[test]
fn format_refuses_to_pass_the_size_limit() {
    let padding = "-".repeat(MAX_FILE_BYTES - 20);
    let text = format!("//{padding}\nSEARCH{{loss:1+2}}");
    tree(&text);
    assert_eq!(format(&text).unwrap_err()[0].code, Code::Limit);
}

#[test]
fn a_comment_may_stand_wherever_white_space_may_and_format_keeps_it() {
    let text = "IMPORT: snake; IMPORT 'a.strat'
        PARAMS { p: -1 in -2..3, \"q\": 2 };
        DEFINE { f(x, y): max(x, y)^2 g(): not p }
        SEARCH { max_time: 80 ms; pruning: [tile_sum, probability(0.1)] }
        COMPONENT learned as net: { weights: a.weights, when: f(1, 2) }
        COMPONENT learned { weights: learner }
        TABLE t { cells: [[wall, 5]] }";
    let plain = tree(text);
    let mut tried = 0;
    for token in tokens(text, Span::new(0, text.len()), &plain) {
        for at in [token.span.start, token.span.end] {
            let with = |inserted: &str| [&text[..at], inserted, &text[at..]].concat();
            for (blank, comment) in [
                (" ", "/* a: b} */"),
                ("\n", "// a.b: c}\n"),
                ("\n", "# a(\n"),
                ("\n", "/* a\n b */\n"),
            ] {
                let (spaced, mistakes) = parse(&with(blank));
                if !mistakes.is_empty() || first_difference(&plain, &spaced).is_some() {
                    continue;
                }
                let commented = with(comment);
                assert_eq!(
                    first_difference(&plain, &tree(&commented)),
                    None,
                    "{commented}"
                );
                let tidy = format(&commented).expect(&commented);
                assert!(tidy.contains(comment.trim_end()), "{tidy}");
                assert_eq!(format(&tidy).as_ref(), Ok(&tidy), "{commented}");
                tried += 1;
            }
        }
    }
    assert!(tried > 600, "{tried}");
}

#[test]
fn format_leaves_a_comment_among_arguments_where_it_is() {
    let tidy = "DEFINE {\n  f(/* high */ x, y /* low */): x - y\n}\n";
    assert_eq!(format(tidy).unwrap(), tidy);
}
