//! The language server, over its protocol.

use serde_json::{Value, json};

use super::editor::{Editor, place};

const PUZZLE: &str = "\
parameter n = 3
orbit p twist 3 { a..d }
orbit q { q1..q[n] }
move R = (a b+1) (q1..q3)
move R2 = (c d)
rotation a = (a..d)
for k in 2..n { move F[k] = (q1 q[k]) }
sequence s = R2R' [a: F3]
color red = b c
bandage red
metric m = s2 # R
";

/// The line and column of the `|` in `part`, which is otherwise a part of [`PUZZLE`].
fn cursor(part: &str) -> (usize, usize) {
    let byte = PUZZLE.find(&part.replace('|', "")).unwrap() + part.find('|').unwrap();
    (PUZZLE[..byte].matches('\n').count(), PUZZLE[..byte].rsplit('\n').next().unwrap().len())
}

#[test]
fn diagnostics_come_unasked_and_follow_the_typing() {
    let mut editor = Editor::start();
    editor.open("new.puz", "orbit p { a b }\nmove R = (a c)\n");
    let published = editor.receive()["params"].clone();
    let error = &published["diagnostics"][0];
    assert_eq!((&published["version"], &error["severity"]), (&json!(1), &json!(1)));
    assert!(error["message"].as_str().unwrap().starts_with("unknown slot `c`\nhint: "));
    assert_eq!(place(error), "1:12-1:13");

    editor.change("new.puz", "orbit p { a b }\nmove R = (a)\n");
    assert_eq!(editor.receive()["params"]["diagnostics"][0]["severity"], 2);
    editor.change("new.puz", "orbit p { a b }\nmove R = (a b)\n");
    assert_eq!(editor.diagnostics("new.puz"), [""; 0]);
    editor.change("new.puz", "for i in 1..2 { move R[i] = (x[i] y) }\norbit p { x1 y }");
    assert_eq!(editor.diagnostics("new.puz"), ["0:29-0:33 unknown slot `x2`, where i = 2"]);
    editor.close("new.puz");
    assert_eq!(editor.diagnostics("new.puz"), [""; 0]);
}

#[test]
fn positions_count_utf16_units_and_the_protocols_lines() {
    let mut editor = Editor::start();
    // `𝐀` takes two units. U+2028 ends a line for the language alone.
    editor.open("a.puz", "# 😀\r\norbit p { 𝐀 é }\rmove R = (𝐀 é)\u{2028}move U = (𝐀 x)\r\n");
    assert_eq!(editor.diagnostics("a.puz"), ["2:29-2:30 unknown slot `x`"]);
    assert_eq!(place(&editor.ask_at("definition", "a.puz", (2, 13))), "1:13-1:14");
    assert_eq!(place(&editor.ask_at("definition", "a.puz", (2, 26))), "1:10-1:12");
}

#[test]
fn includes_are_read_from_unsaved_text_and_then_from_disk() {
    let mut editor = Editor::start();
    std::fs::write(editor.folder.path().join("base.puz"), "orbit p { a b }\nmove R = (a z)")
        .unwrap();
    editor.open("middle.puz", "include \"base.puz\"");
    editor.open("top.puz", "\ninclude \"middle.puz\"\ncolor red = a");
    assert_eq!(editor.diagnostics("base.puz"), ["1:12-1:13 unknown slot `z`"]);
    assert_eq!(editor.diagnostics("top.puz"), ["1:9-1:19 in `middle.puz`: unknown slot `z`"]);
    let found = editor.ask_at("definition", "top.puz", (2, 12));
    assert_eq!(
        (&found["uri"], place(&found).as_str()),
        (&json!(editor.uri("base.puz")), "0:10-0:11")
    );
    assert_eq!(editor.ask_at("definition", "top.puz", (1, 12))["uri"], editor.uri("middle.puz"));

    editor.open("base.puz", "orbit p { b z }\nmove R = (b z)");
    assert_eq!(editor.diagnostics("base.puz"), [""; 0]);
    assert_eq!(editor.diagnostics("top.puz"), ["2:12-2:13 unknown slot or orbit `a`"]);
    editor.change("base.puz", "include \"top.puz\"");
    assert!(editor.diagnostics("top.puz").iter().any(|it| it.contains("includes itself")));
    editor.close("base.puz");
    assert_eq!(editor.diagnostics("base.puz"), ["1:12-1:13 unknown slot `z`"]);
}

#[test]
fn an_include_may_be_in_another_format() {
    let mut editor = Editor::start();
    let text = "Set A 2 1\nSolved\nEnd\nMove F\nA\n2 1\nEnd";
    std::fs::write(editor.folder.path().join("good.tws"), text).unwrap();
    std::fs::write(editor.folder.path().join("bad.tws"), text.replace("\nA", "\nB")).unwrap();
    editor.open("a.puz", "include \"good.tws\"\nsequence s = F G");
    assert!(matches!(&editor.diagnostics("a.puz")[..], [only] if only.starts_with("1:15-1:16")));
    editor.change("a.puz", "include \"bad.tws\"");
    assert!(matches!(&editor.diagnostics("bad.tws")[..], [only] if only.starts_with("4:0-4:1")));
}

#[test]
fn a_part_is_judged_with_the_open_file_that_includes_it() {
    let mut editor = Editor::start();
    editor.open("colors.puz", "color red = a");
    assert_eq!(editor.diagnostics("colors.puz").len(), 1);
    editor.open("whole.puz", "orbit p { a b }\nmove R = (a b)\ninclude \"colors.puz\"");
    assert_eq!(editor.diagnostics("colors.puz"), [""; 0]);
}

#[test]
fn each_sort_of_name_leads_to_its_definition() {
    let mut editor = Editor::start();
    editor.open("a.puz", PUZZLE);
    for (from, to) in [
        ("(a |b+1)", "{ |a..d }"),
        ("(a| b+1)", "{ |a..d }"),
        ("..|q3)", "{ |q1..q[n]"),
        ("q[|n]", "parameter |n"),
        ("2..|n {", "parameter |n"),
        ("q[|k]", "for |k"),
        ("|q[k]", "{ |q1..q[n]"),
        ("= |R2R'", "move |R2"),
        ("R2|R'", "move |R ="),
        ("[|a:", "rotation |a"),
        ("|F3", "move |F[k]"),
        ("bandage |red", "color |red"),
        ("s|2", "sequence |s"),
    ] {
        let found = editor.ask_at("definition", "a.puz", cursor(from));
        let (line, column) = cursor(to);
        assert!(place(&found).starts_with(&format!("{line}:{column}-")), "{from}: {found}");
    }
    for nothing in ["|orbit", "# |R", "metric |m"] {
        assert_eq!(editor.ask_at("definition", "a.puz", cursor(nothing)), Value::Null, "{nothing}");
    }
}

#[test]
fn a_built_in_file_can_be_opened_at_the_definition() {
    let mut editor = Editor::start();
    editor.open("a.puz", "include \"turnstile\"\nsequence s = L");
    let found = editor.ask_at("definition", "a.puz", (1, 13));
    let text = std::fs::read_to_string(&found["uri"].as_str().unwrap()["file://".len()..]).unwrap();
    let line = found["range"]["start"]["line"].as_u64().unwrap();
    assert!(text.lines().nth(line as usize).unwrap().contains(" L "), "{found}");
    editor.exit_code();
}

#[test]
fn a_hover_gives_the_order_and_the_cycles() {
    let mut editor = Editor::start();
    editor.open("a.puz", PUZZLE);
    let mut hover = |part| {
        let found = editor.ask_at("hover", "a.puz", cursor(part));
        found["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .replace("\n\n```puz\n", ": ")
            .replace("\n```", "")
    };
    assert_eq!(hover("move |R ="), "move `R`, order 6: (a b+1) (q1 q2 q3)");
    assert_eq!(hover("= R|2R'"), "move `R2`, order 2: (c d)");
    assert_eq!(hover("[|a:"), "rotation `a`, order 4: (a b c d)");
    assert_eq!(hover("move |F[k]"), "move `F2`, order 2: (q1 q2)\n\nmove `F3`, order 2: (q1 q3)");
    assert_eq!(hover("= |s2"), "sequence `s`, order 6: (a+2 b) (c d) (q2 q3)");
    assert_eq!(hover("(|a b+1)"), "");

    editor.change("a.puz", &PUZZLE.replace("(a b+1)", "(a x+1)"));
    assert!(!editor.ask_at("hover", "a.puz", cursor("move |R =")).to_string().contains("q1"));
}

#[test]
fn a_disk_is_a_move() {
    let mut editor = Editor::start();
    let disks = "disk L at (0, 0) radius 0.7 turn 60\ndisk R at (1, 0) radius 0.7 turn 60\n";
    editor.open("a.puz", &format!("{disks}sequence s = L R"));
    assert_eq!(place(&editor.ask_at("definition", "a.puz", (2, 15))), "1:5-1:6");
    assert!(editor.ask_at("hover", "a.puz", (2, 15)).to_string().contains("move `R`, order 6"));
}

#[test]
fn formatting_replaces_the_text_unless_it_is_out_of_shape() {
    let mut editor = Editor::start();
    let options = json!({ "tabSize": 8, "insertSpaces": true });
    let params = json!({ "textDocument": { "uri": editor.uri("a.puz") }, "options": options });
    let mut edits = |text| {
        editor.open("a.puz", text);
        editor.ask("textDocument/formatting", params.clone())["result"].clone()
    };
    let edit = &edits("orbit p{a b}\r\nmove R=(a b) # 😀")[0];
    assert_eq!(place(edit), "0:0-1:17");
    assert_eq!(edit["newText"], "orbit p { a b }\r\nmove R = (a b) # 😀\r\n");
    assert_eq!(edits("orbit p { a b }\n"), json!([]));
    assert_eq!(edits("orbit p{a b"), Value::Null);
}

#[test]
fn half_typed_text_and_odd_requests_do_not_stop_the_server() {
    let mut editor = Editor::start();
    for capability in ["hoverProvider", "definitionProvider", "documentFormattingProvider"] {
        assert_eq!(editor.capabilities[capability], true);
    }
    for typed in 0..PUZZLE.len() {
        editor.open("a.puz", &PUZZLE[..typed]);
        editor.ask_at("definition", "a.puz", (PUZZLE[..typed].matches('\n').count(), 999));
        editor.ask_at("hover", "a.puz", (typed % 13, typed % 17));
    }
    assert_eq!(editor.ask_at("hover", "unopened.puz", (0, 0)), Value::Null);
    editor.tell("textDocument/didOpen", json!({}));
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.ask("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.tell("exit", Value::Null);
    assert_eq!(editor.exit_code(), 0);
    assert_eq!(Editor::start().exit_code(), 1);
}

#[test]
fn a_uri_keeps_the_editors_spelling() {
    let mut editor = Editor::start();
    for folder in ["[old]", "a|b^{c}", "100%", "ü"] {
        std::fs::create_dir(editor.folder.path().join(folder)).unwrap();
        std::fs::write(editor.folder.path().join(folder).join("base.puz"), "orbit p { a b }")
            .unwrap();
        let name = &format!("{folder}/a.puz");
        editor.open(name, "include \"base.puz\"\nmove R = (a c)\nsequence s = R");
        assert_eq!(editor.diagnostics(name), ["1:12-1:13 unknown slot `c`"]);
        assert_eq!(editor.ask_at("definition", name, (2, 13))["uri"], editor.uri(name));
        editor.close(name);
        assert_eq!(editor.diagnostics(name), [""; 0]);
    }
}

/// The codes are those of JSON-RPC 2.0, section 5.1.
#[test]
fn an_unreadable_message_is_answered_and_the_server_goes_on() {
    let mut editor = Editor::start();
    editor.open("a.puz", "move R = (a b)\norbit p { a }");
    assert_eq!(editor.diagnostics("a.puz").len(), 1);
    for (body, id, code) in [
        (&b"{\"id\": 7, "[..], Value::Null, -32700),
        (b"\xff\xfe", Value::Null, -32700),
        (b"", Value::Null, -32700),
        (b"[]", Value::Null, -32600),
        (b"{\"id\": 70, \"method\": 1}", json!(70), -32600),
        (b"{\"id\": 1.5, \"method\": \"shutdown\"}", json!(1.5), -32600),
    ] {
        editor.send_body(body);
        let answer = editor.receive();
        assert_eq!((answer.get("id"), &answer["error"]["code"]), (Some(&id), &json!(code)));
    }
    for broken in ["Content-Length: many\r\n\r\n{}", "Content-Type: x\r\n\r\n{}", "hello\n"] {
        editor.send_bytes(broken.as_bytes());
        assert_eq!(editor.diagnostics("a.puz"), ["0:12-0:13 unknown slot `b`"]);
    }
    editor.tell("textDocument/didOpen", json!({}));
    assert_eq!(editor.receive()["method"], "window/logMessage");
    assert_eq!(editor.ask("initialize", json!({}))["error"]["code"], -32600);
}

#[test]
fn text_that_is_not_unicode_is_checked_and_never_rewritten() {
    let mut editor = Editor::start();
    let file = json!({ "uri": editor.uri("a.puz"), "languageId": "puz", "version": 1, "text": "# ?\norbit p{a}\nmove R=(a b)" });
    let message =
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": file } }).to_string();
    let (before, after) = message.split_once('?').unwrap();
    for odd in [&br"\ud83d \\ud83d \ud83d\ude00"[..], b"\xe9"] {
        editor.send_body(&[before.as_bytes(), odd, after.as_bytes()].concat());
        assert_eq!(editor.diagnostics("a.puz"), ["2:10-2:11 unknown slot `b`"]);
        let options = json!({ "tabSize": 8, "insertSpaces": true });
        let params = json!({ "textDocument": { "uri": editor.uri("a.puz") }, "options": options });
        assert_eq!(editor.ask("textDocument/formatting", params).get("result"), Some(&Value::Null));
        editor.close("a.puz");
    }
}

#[test]
fn a_change_may_be_of_a_range() {
    let mut editor = Editor::start();
    editor.open("a.puz", "orbit p { 𝐀 b }\r\nmove R = (𝐀 x)");
    let at = |line, character| json!({ "line": line, "character": character });
    let changes = json!([
        { "range": { "start": at(1, 13), "end": at(1, 14) }, "text": "b y" },
        { "range": { "start": at(0, 99), "end": at(0, 99) }, "text": "\n" },
    ]);
    let file = json!({ "uri": editor.uri("a.puz"), "version": 2 });
    editor
        .tell("textDocument/didChange", json!({ "textDocument": file, "contentChanges": changes }));
    assert_eq!(editor.diagnostics("a.puz"), ["2:15-2:16 unknown slot `y`"]);
}

#[test]
fn a_file_whose_neighbours_are_out_of_reach_is_judged_by_its_shape() {
    let mut editor = Editor::start();
    for uri in ["git:/my/a.puz?%7B%22ref%22%3A%22HEAD%22%7D", "fugitive:///my/.git//0/a.puz"] {
        for text in ["include \"base.puz\"\nmove R = (a b)", "color red = a"] {
            editor.open(uri, text);
            assert_eq!(editor.diagnostics(uri), [""; 0]);
        }
        editor.open(uri, "orbit p { a b");
        assert_eq!(editor.diagnostics(uri).len(), 1);
    }
    editor.open("untitled:Untitled-1", "orbit p { a }\nmove R = (a b)");
    assert_eq!(editor.diagnostics("untitled:Untitled-1"), ["1:12-1:13 unknown slot `b`"]);
}
