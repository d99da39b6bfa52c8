//! `lsp`, over its pipes.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{FEATURES, POLICY, Repo, Run, SETTINGS};

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    root: String,
    /// The latest diagnostics, by URI.
    diagnostics: HashMap<String, Vec<Value>>,
}

impl Editor {
    fn open(repo: &Repo) -> Self {
        let mut server = repo.binary().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let root = format!("file:///{}", repo.root.to_str().unwrap().replace('\\', "/").trim_start_matches('/'));
        let mut editor = Self { server, replies, root, diagnostics: HashMap::new() };
        editor.ask("initialize", json!({"rootUri": editor.root, "capabilities": {}})).unwrap();
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, path: &str) -> String {
        format!("{}/{path}", self.root)
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    /// The answer, or the code of the error.
    fn ask(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        self.send(Request::new(1.into(), method.into(), params));
        loop {
            match Message::read(&mut self.replies).unwrap().unwrap() {
                Message::Response(response) => return response.response_result.map_err(|error| error.code),
                Message::Notification(Notification { params, .. }) => {
                    let found = params["diagnostics"].as_array().unwrap().clone();
                    self.diagnostics.insert(params["uri"].as_str().unwrap().to_owned(), found);
                }
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    fn load(&mut self, path: &str, text: &str) {
        let document = json!({"uri": self.uri(path), "languageId": "text", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    fn change(&mut self, path: &str, text: &str) {
        let document = json!({"uri": self.uri(path), "version": 2});
        self.tell("textDocument/didChange", json!({"textDocument": document, "contentChanges": [{"text": text}]}));
    }

    fn found(&mut self, path: &str, rule: &str) -> Vec<Value> {
        // The server publishes before it answers.
        assert_eq!(self.ask("unheard/of", json!({})), Err(-32601));
        self.diagnostics.get(&self.uri(path)).into_iter().flatten().filter(|it| it["code"] == rule).cloned().collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.wait().unwrap();
    }
}

#[test]
fn unsaved_text_is_linted_and_forgotten_when_it_is_closed() {
    let (repo, rule) = (Repo::healthy(), "features/pass-without-evidence");
    let (mut editor, saved) = (Editor::open(&repo), repo.read(FEATURES));
    editor.load(FEATURES, &saved);
    assert!(editor.found(FEATURES, rule).is_empty());
    editor.change(FEATURES, &saved.replace("in_progress", "passing"));
    assert_eq!(editor.found(FEATURES, rule)[0]["severity"], 1);
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri(FEATURES)}}));
    assert!(editor.found(FEATURES, rule).is_empty());
    assert_eq!(repo.read(FEATURES), saved);
}

#[test]
fn one_file_changes_the_diagnostics_of_another() {
    let (repo, rule) = (Repo::healthy(), "instructions/dead-path");
    let mut editor =
        Editor::open(repo.append("AGENTS.md", "\n- Read `docs/style.md` first.\n- Read `docs/tone.md` too.\n"));
    assert_eq!(editor.found("AGENTS.md", rule).len(), 2);
    editor.load("docs/style.md", "# Style\n");
    assert_eq!(editor.found("AGENTS.md", rule).len(), 1);
    repo.write("docs/tone.md", "# Tone\n");
    editor
        .tell("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri("docs/tone.md"), "type": 1}]}));
    assert!(editor.found("AGENTS.md", rule).is_empty());
}

#[test]
fn a_fix_and_an_explanation_stand_at_utf16_positions() {
    for mark in ["", "\u{feff}"] {
        let before = format!(r#"{mark}{{"permissions": {{"deny": ["Read(é退🔑)", "#);
        let repo = Repo::healthy();
        let mut editor = Editor::open(&repo);
        editor.load(SETTINGS, &format!(r#"{before}"Write(gen/**)"]}}}}"#));
        let (column, document) = (before.encode_utf16().count(), json!({"uri": editor.uri(SETTINGS)}));
        let range = json!({"start": {"line": 0, "character": column}, "end": {"line": 0, "character": column + 15}});
        assert_eq!(editor.found(SETTINGS, "permissions/dead-guard")[0]["range"], range);
        let asked = json!({"textDocument": document, "range": range, "context": {"diagnostics": []}});
        let actions = editor.ask("textDocument/codeAction", asked).unwrap();
        assert_eq!(
            actions[0]["edit"]["changes"][editor.uri(SETTINGS)],
            json!([{"range": range, "newText": "\"Edit(gen/**)\""}])
        );
        let hover = editor.ask("textDocument/hover", json!({"textDocument": document, "position": range["start"]}));
        assert!(hover.unwrap()["contents"]["value"].as_str().unwrap().contains("**permissions/dead-guard**"));
    }
}

#[test]
fn a_broken_policy_is_shown_in_place_until_it_is_mended() {
    let repo = Repo::healthy();
    let mut editor = Editor::open(repo.remove("progress.md"));
    editor.load(POLICY, "rules:\n  progress/misisng: off\n");
    editor.found(POLICY, "");
    assert_eq!(editor.diagnostics[&editor.uri(POLICY)][0]["range"]["start"]["line"], 1);
    editor.change(POLICY, "rules:\n  instructions/dead-path: error\n");
    assert_eq!(editor.found("AGENTS.md", "instructions/dead-path")[0]["severity"], 1);
    assert!(editor.diagnostics[&editor.uri(POLICY)].is_empty());
}

#[cfg(unix)]
#[test]
fn a_file_opened_through_a_link_is_answered_under_that_name() {
    let repo = Repo::healthy();
    std::os::unix::fs::symlink("AGENTS.md", repo.remove("CLAUDE.md").root.join("CLAUDE.md")).unwrap();
    let secret = ["ghp_", "q7Vd2LmX9rT4kPw8Nz3bC6hJ1fS5gY0uEa7R"].concat();
    let mut editor = Editor::open(&repo);
    editor.load("CLAUDE.md", &format!("Log in with {secret}\n"));
    assert!(!editor.found("CLAUDE.md", "harness/secret")[0].to_string().contains(&secret));
}

#[test]
fn bad_messages_do_no_harm_and_the_exit_status_follows_the_protocol() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let repo = Repo::healthy();
        let mut editor = Editor::open(&repo);
        editor.tell("textDocument/didOpen", json!({"textDocument": 7}));
        assert_eq!(editor.ask("textDocument/hover", json!([])), Err(-32602));
        if shuts_down {
            assert_eq!(editor.ask("shutdown", Value::Null), Ok(Value::Null));
        }
        editor.tell("exit", Value::Null);
        assert_eq!(editor.server.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn a_plain_folder_is_linted_once_a_harness_file_is_open() {
    let repo = Repo::empty();
    let mut editor = Editor::open(repo.write(FEATURES, r#"[{"id": "A", "passes": true}]"#));
    editor.load("notes.md", "Buy milk.\n");
    assert!(editor.found(FEATURES, "features/pass-without-evidence").is_empty());
    editor.load("AGENTS.md", "Be brief.\n");
    assert_eq!(editor.found(FEATURES, "features/pass-without-evidence").len(), 1);
}

#[test]
#[ignore = "needs nvim on PATH"]
fn neovim_applies_a_fix_after_non_ascii_text() {
    const SESSION: &str = r#"
        local client = vim.lsp.start_client({ cmd = { vim.env.SERVER, "lsp" }, root_dir = vim.fn.getcwd() })
        vim.lsp.buf_attach_client(0, client)
        vim.api.nvim_buf_set_lines(0, 0, -1, false, { '{"permissions": {"deny": ["Read(é退🔑)", "Write(gen/**)"]}}' })
        local function errors() return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) end
        assert(vim.wait(20000, function() return #errors() == 1 end))
        io.stdout:write(vim.fn.getline(1):sub(errors()[1].col + 1, errors()[1].end_col))
        vim.ui.select = function(actions, _, choose) choose(actions[1]) end
        vim.lsp.buf.code_action()
        assert(vim.wait(20000, function() return #errors() == 0 end))
        vim.cmd("write")
    "#;
    let repo = Repo::healthy();
    let mut neovim = repo.write("session.lua", SESSION).command("nvim");
    neovim.env("SERVER", env!("CARGO_BIN_EXE_harness-lint"));
    neovim.args(["--headless", "--clean", "-n", SETTINGS, "-c", "luafile session.lua", "-c", "qa!"]);
    assert_eq!(Run::of(&mut neovim, "").exits(0).out, r#""Write(gen/**)""#);
    assert_eq!(repo.read(SETTINGS).trim(), r#"{"permissions": {"deny": ["Read(é退🔑)", "Edit(gen/**)"]}}"#);
}
