//! Times the language server, from an edit to its diagnostics.

use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::json;

use crate::measure::{BINARY, median_milliseconds};

pub fn time_edits(root: &Path) {
    let mut server =
        Command::new(BINARY).arg("lsp").current_dir(root).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |message: Message| message.write(&mut input).unwrap();
    let notification = |method: &str, parameters| Notification::new(method.to_owned(), parameters).into();
    let (folder, text) =
        (format!("file://{}", root.display()), std::fs::read_to_string(root.join("AGENTS.md")).unwrap());
    let uri = format!("{folder}/AGENTS.md");
    send(
        Request::new(
            1.into(),
            "initialize".to_owned(),
            json!({"processId": null, "capabilities": {}, "rootUri": folder}),
        )
        .into(),
    );
    send(notification("initialized", json!({})));
    send(notification(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": uri, "languageId": "markdown", "version": 0, "text": text}}),
    ));
    let edit = |version: usize| {
        let (dead_path, start) = (format!("pantry/gone{version}.py"), Instant::now());
        let change = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": format!("{text}\nRead `{dead_path}`.\n")}]});
        send(notification("textDocument/didChange", change));
        while !matches!(Message::read(&mut output).unwrap().unwrap(), Message::Notification(it) if it.params.to_string().contains(&dead_path))
        {
        }
        start.elapsed()
    };
    let time = median_milliseconds((1..=51).map(edit).collect());
    println!("lsp, 28,000 files\n  {:56} {time:7.1} ms", "from an edit to its diagnostics");
    server.kill().and_then(|()| server.wait()).unwrap();
}
