//! One snapshot for each diagnostic, and a check that each suggested fix works.

mod cases;

use crate::diagnostic::{Code, Finding, Severity, apply_edits};
use crate::source::Sources;
use crate::source::shipped::SHIPPED;
use crate::syntax::format;
use cases::{SEARCH, SPACE, block, cases, extra, formula, when};

fn diagnose(text: &str, overrides: &[(String, f64)]) -> Vec<Finding> {
    super::diagnose(&Sources::from_text(text), overrides)
}

/// The findings of a text, as `check` shows them.
fn rendered(text: &str, overrides: &[(String, f64)]) -> Vec<String> {
    let sources = Sources::from_reader("mine.strat", text.as_bytes()).unwrap();
    let found = sources.locate(&super::diagnose(&sources, overrides));
    found.iter().map(|one| one.render(false)).collect()
}

fn codes(text: &str) -> Vec<Code> {
    diagnose(text, &[])
        .iter()
        .map(|diagnostic| diagnostic.code)
        .collect()
}

#[test]
fn each_mistake_gets_its_diagnostic_once() {
    for (name, code, text) in cases() {
        assert_eq!(
            codes(&text),
            vec![code; if name == "bad_order" { 2 } else { 1 }],
            "{name}"
        );
        let rendered = rendered(&text, &[]);
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, { insta::assert_snapshot!(name, rendered.join("\n\n")) });
    }
}

#[test]
fn an_unknown_override_is_an_error() {
    let text = block("PARAMS", "space: 1") + &formula("count * space");
    insta::assert_snapshot!(rendered(&text, &[("spce".into(), 2.0)])[0]);
}

#[test]
fn every_code_has_a_case() {
    let uncovered: Vec<&Code> = Code::ALL
        .iter()
        .filter(|&&code| cases().iter().all(|case| case.1 != code))
        .collect();
    // These need flags or other files, and are tested where those are.
    use Code::*;
    let elsewhere = [
        UnknownParameter,
        BadImport,
        ImportCycle,
        BadTable,
        BadWeightsFile,
        OtherGame,
    ];
    assert!(
        uncovered.iter().all(|code| elsewhere.contains(code)),
        "{uncovered:?}"
    );
}

#[test]
fn a_suggested_fix_removes_its_diagnostic() {
    for (name, code, text) in cases() {
        let fix = diagnose(&text, &[]).remove(0).fix;
        assert!(
            !fix.is_empty()
                || code.severity() != Severity::Warning
                || code == Code::ConstantComponent,
            "{name} has no fix"
        );
        if !fix.is_empty() {
            let left = codes(&apply_edits(&text, &fix));
            assert!(
                left.iter()
                    .all(|&other| other != code && other.severity() != Severity::Error),
                "{name}: {left:?}"
            );
        }
    }
}

#[test]
fn independent_mistakes_all_show_in_one_run() {
    let text = "SEARCH { max_depth = 8 }\nCOMPONENT empty_cells { formula: cuont + sqr(2) + cuont\nCOMPONENT corner_bonus { formula: 2value }\nCOMPONENT max_tile { formula: 1 / (max_rank - 3) }";
    assert_eq!(
        codes(text),
        [
            Code::MissingColon,
            Code::Unclosed,
            Code::UnknownName,
            Code::UnknownFunction,
            Code::MissingOperator,
            Code::NotFinite
        ]
    );
}

#[test]
fn a_comment_silences_a_code_in_its_own_block_only() {
    let constant = block("COMPONENT max_tile", "formula: 5");
    let text =
        format!("{SEARCH}{SPACE}// allow(constant-component): an offset\n{constant}{constant}");
    let diagnostics = diagnose(&text, &[]);
    assert_eq!(
        diagnostics
            .iter()
            .map(|diagnostic| diagnostic.span.start)
            .collect::<Vec<_>>(),
        [text.len() - constant.len()]
    );
}

#[test]
fn a_rare_condition_is_told_from_an_impossible_one() {
    for (condition, can_hold) in [
        ("tile_sum == 1000", true),
        ("points == 20004 - 4", true),
        ("max_rank == 17 and legal_moves == 2", true),
        (
            "cell(0, 0) == 15 and cell(0, 1) == 14 and cell(0, 2) == 13 and cell(0, 3) == 12 and cell(1, 3) == 11 and count > 8",
            true,
        ),
        ("count > 15", false),
        ("0", false),
        ("tile_sum % 2 == 1", false),
        ("cell(0, 0) > max_rank", false),
        ("max_rank > 9 and max_value < 512", false),
    ] {
        assert_eq!(
            codes(&when(condition)).contains(&Code::NeverHolds),
            !can_hold,
            "{condition}"
        );
    }
}

#[test]
fn a_tables_when_is_checked_too() {
    let cells = "[[wall, wall, wall, wall], [wall, wall, wall, wall], [5, 5, 4, 4], [4, 4, 4, 4]]";
    let entries = format!("cells: {cells}\n  goal: cell(2, 0) == 5\n  when: cell(1, 0) > 64");
    assert_eq!(codes(&extra("TABLE last", &entries)), [Code::NeverHolds]);
}

#[test]
fn a_component_is_judged_only_where_it_is_on() {
    assert_eq!(codes(&when("max_rank >= 14")), []);
    assert_eq!(
        codes(&when("count < 3").replace("1e12 * cell", "1e13 * cell")),
        []
    );
}

#[test]
fn a_label_that_score_tests_gets_no_advice_to_scale_it() {
    let text = format!(
        "{SEARCH}COMPONENT empty_cells as room {{ formula: count * 1e4 }}
        COMPONENT lines as order {{ formula: 1e4 * (a - d) }}
        COMPONENT max_tile as top {{ formula: max_rank }}
        COMPONENT board as phase {{ formula: tile_sum }}
        SCORE {{ formula: room + if(top >= 9, order, 0) * sqrt(phase) / 30 }}"
    );
    assert_eq!(codes(&text), []);
}

#[test]
fn fixes_for_an_imported_file_go_into_the_importing_one() {
    for (text, code) in [
        (
            "IMPORT champion\nPARAMS { efort: 2 }\n",
            Code::UnusedParameter,
        ),
        (
            "IMPORT snake\nCOMPONENT lines { formula: 1e14 * count }\n",
            Code::PrunedLines,
        ),
    ] {
        let found = diagnose(text, &[])
            .into_iter()
            .find(|own| own.code == code)
            .unwrap();
        assert!(
            !codes(&apply_edits(text, &found.fix)).contains(&code),
            "{text}"
        );
    }
}

#[test]
fn a_remark_is_not_taken_for_a_division() {
    assert_eq!(codes(&formula("count // 2 was too little")), []);
}

#[test]
fn shipped_strategies_are_formatted_and_have_no_warnings() {
    for (name, text) in SHIPPED
        .iter()
        .copied()
        .chain([("starter", include_str!("../cli/starter.strat"))])
    {
        assert!(
            codes(text)
                .iter()
                .all(|code| code.severity() == Severity::Note),
            "{name}: {:?}",
            codes(text)
        );
        assert_eq!(format(text).unwrap(), text, "{name}");
    }
}
