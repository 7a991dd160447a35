use super::*;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

fn file(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, content).unwrap();
    path
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn outputs(force: bool) -> Outputs {
    Outputs::new([""; 0], force)
}

fn refusal(claim: crate::error::Result<OutputFile>) -> String {
    format!("{:#}", claim.err().expect("it is refused"))
}

#[test]
fn files_are_known_by_their_content() {
    let folder = TempDir::new().unwrap();
    let utf16: Vec<u8> = "\u{feff}search {\r\n max_depth: 3 }"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let cases: [(&[u8], Option<Kind>); _] = [
        (&utf16, Some(Kind::Strategy)),
        (b"COMPONENT lines { formula: a +", Some(Kind::Strategy)),
        (b"// Mine.\nIMPORT champion\n", Some(Kind::Strategy)),
        (b"{\"format\":\"augur-record\",\"ver", Some(Kind::Record)),
        (
            b"\xef\xbb\xbf\n{\"a\": 1, \"format\": \"augur-results\"}",
            Some(Kind::Results),
        ),
        (b"augur-weights\n\x02\x00\xff", Some(Kind::Weights)),
        (
            b"<!doctype html>\n<meta name=\"generator\" content=\"augur 0.1.0\">",
            Some(Kind::Report),
        ),
        (b"strategy,seed,score,max_tile,moves\n", Some(Kind::Csv)),
        (b"<style>table { width: 100% }</style>", None),
        (b"Search notes\nmy score: high\n", None),
        (b"{\"format\":\"other\"}", None),
        (b"", None),
        (b"Notes\n{\"todo\": \"augur-table\"}\n", None),
        (b"{\"about\": {\"format\": \"augur-record\"}}", None),
        (b"A table starts:\n{\"format\":\"augur-table\"}\n", None),
        (b"augur-weights are binary\n", None),
        (b"{\"format\":\"augur-table\"}\n\xff\x00", Some(Kind::Table)),
        (
            b"job 7\n{\"format\":\"augur-record\"}\n",
            Some(Kind::Record),
        ),
        (b"4x4-1_0a0\xe9", Some(Kind::Replay)),
        (b"3x3-1_0a0", Some(Kind::Replay)),
        (b"REPLAY_v1RPL_B64_AAAA", Some(Kind::Replay)),
    ];
    for (content, kind) in cases {
        let found = Kind::of_file(&file(&folder, "a", content)).unwrap();
        assert_eq!(found, kind, "{}", String::from_utf8_lossy(content));
    }
    let draft = file(&folder, "draft.strat", "// an idea");
    assert_eq!(Kind::of_file(&draft).unwrap(), Some(Kind::Strategy));
}

#[test]
fn only_force_claims_a_strategy_an_input_or_another_kind() {
    let folder = TempDir::new().unwrap();
    let strategy = file(&folder, "mine", "SEARCH { max_depth: 1 }");
    let record = file(&folder, "games", "{\"format\":\"augur-record\"}");
    let input = file(&folder, "boards", "0000000000000011");
    let link = folder.path().join("link");
    fs::hard_link(&input, &link).unwrap();
    for (path, kind, why) in [
        (&strategy, Kind::Report, "is a strategy"),
        (&strategy, Kind::Strategy, "is a strategy"),
        (&record, Kind::Results, "is a record"),
        (&link, Kind::Report, "is an input"),
    ] {
        assert!(refusal(Outputs::new([&input], false).claim(path, kind)).contains(why));
        assert!(Outputs::new([&input], true).claim(path, kind).is_ok());
    }
    assert!(outputs(false).claim(&record, Kind::Record).is_ok());
    assert!(outputs(false).claim(&input, Kind::Record).is_ok());
}

#[test]
fn not_even_force_claims_a_file_twice_or_a_read_only_one() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    let mut outputs = outputs(true);
    let mut claim = |name: &str| outputs.claim(&folder.path().join(name), Kind::Csv);
    assert!(claim("new").is_ok());
    assert!(refusal(claim("sub/../new")).contains("two outputs"));

    let locked = file(&folder, "locked", "old");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    assert!(refusal(claim("locked")).contains("read-only"));
    assert!(rewrite(&locked, "old", "new").is_err());
    assert_eq!(read(&locked), "old");
}

#[test]
fn an_edit_and_the_result_both_survive() {
    let folder = TempDir::new().unwrap();
    let path = file(&folder, "page.html", "old");
    file(&folder, "page.new.html", "taken");
    let mut output = outputs(false).claim(&path, Kind::Report).unwrap();
    output.write(b"one").unwrap();
    output.write(b"two").unwrap();
    fs::write(&path, "own").unwrap();
    let error = output.write(b"result").unwrap_err().to_string();
    assert!(error.ends_with("page.new2.html"), "{error}");
    assert_eq!(read(&folder.path().join("page.new2.html")), "result");
    assert!(rewrite(&path, "two", "three").is_err());
    assert!(Log::new(output).append(b"game").is_err());
    assert_eq!(read(&folder.path().join("page.new3.html")), "game");
    assert_eq!(read(&path), "own");
}

#[test]
fn a_hard_link_is_kept_as_a_file_grows_and_shrinks() {
    let folder = TempDir::new().unwrap();
    let path = file(&folder, "first", "a\r\n");
    let link = folder.path().join("second");
    fs::hard_link(&path, &link).unwrap();
    rewrite(&path, "a\n", "longer\n").unwrap();
    assert_eq!(read(&link), "longer\r\n");
    rewrite(&path, "longer\n", "b\n").unwrap();
    assert_eq!(read(&link), "b\r\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
#[cfg(unix)]
fn owner_mode_and_symbolic_links_are_kept() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("real");
    let link = folder.path().join("link");
    symlink("real", &link).unwrap();
    let mut output = outputs(false).claim(&link, Kind::Report).unwrap();
    output.write(b"one").unwrap();

    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    // Only root can give a file away; for others the owner to keep is themselves.
    _ = chown(&path, Some(1234), Some(4321));
    let identity = || {
        let file = path.metadata().unwrap();
        (file.uid(), file.gid(), file.mode())
    };
    let before = identity();
    output.write(b"two").unwrap();
    assert_eq!(identity(), before);
    assert_eq!(read(&path), "two");
    assert!(link.is_symlink());
}

#[test]
fn a_claim_removes_the_drafts_that_a_kill_left_and_spares_a_live_one() {
    let folder = TempDir::new().unwrap();
    let path = store::resolve(&file(&folder, &"n".repeat(250), "old")).unwrap();
    let (_, abandoned) = draft::create(&path).unwrap().keep().unwrap();
    let live = draft::create(&path).unwrap();
    assert!(abandoned.exists());
    outputs(false).claim(&path, Kind::Report).unwrap();
    assert!(!abandoned.exists() && live.path().exists());
}
