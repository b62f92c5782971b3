//! The editor's side of the protocol, written apart from the crate that the server uses.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Editor {
    server: Child,
    messages: Receiver<Value>,
    /// Its name needs escapes in a URI.
    pub folder: TempDir,
    pub capabilities: Value,
    diagnostics: HashMap<String, Value>,
    last_id: i32,
}

impl Editor {
    pub fn start() -> Self {
        let folder = TempDir::with_prefix("my é ").unwrap();
        let mut command = crate::common::command(folder.path());
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                if let Some(length) = header.strip_suffix("\r\n\r\n") {
                    let mut body = vec![0; length["Content-Length: ".len()..].parse().unwrap()];
                    output.read_exact(&mut body).unwrap();
                    _ = sender.send(serde_json::from_slice(&body).unwrap());
                    header.clear();
                }
            }
        });
        let (capabilities, diagnostics) = Default::default();
        let mut editor = Self { server, messages, folder, capabilities, diagnostics, last_id: 0 };
        let answer = editor.ask("initialize", json!({ "capabilities": {} }));
        editor.capabilities = answer["result"]["capabilities"].clone();
        editor.tell("initialized", json!({}));
        editor
    }

    /// A name with a `:` is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            return name.into();
        }
        let path = self.folder.path().canonicalize().unwrap().join(name);
        format!("file://{}", path.display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_body(message.to_string().as_bytes());
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(
            &[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat(),
        );
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    pub fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(Duration::from_secs(120)).unwrap();
        if message["method"] == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            self.diagnostics
                .insert(params["uri"].as_str().unwrap().into(), params["diagnostics"].clone());
        }
        message
    }

    /// The whole response.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({ "id": id, "method": method, "params": params }));
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == id).unwrap()
    }

    /// The result of a request about a line and a UTF-16 column.
    pub fn ask_at(&mut self, method: &str, name: &str, (line, character): (usize, usize)) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "position": position });
        self.ask(&format!("textDocument/{method}"), params).get("result").unwrap().clone()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let file =
            json!({ "uri": self.uri(name), "languageId": "puz", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": file }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        let file = json!({ "uri": self.uri(name), "version": 2 });
        let params = json!({ "textDocument": file, "contentChanges": [{ "text": text }] });
        self.tell("textDocument/didChange", params);
    }

    pub fn close(&mut self, name: &str) {
        self.tell("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Each diagnostic's place and first line, once the server has caught up.
    pub fn diagnostics(&mut self, name: &str) -> Vec<String> {
        self.ask_at("hover", name, (0, 0));
        let describe = |each: &Value| {
            let message = each["message"].as_str().unwrap().lines().next().unwrap();
            format!("{} {message}", place(each))
        };
        self.diagnostics[&self.uri(name)].as_array().unwrap().iter().map(describe).collect()
    }

    pub fn exit_code(mut self) -> i32 {
        drop(self.server.stdin.take());
        self.server.wait().unwrap().code().unwrap()
    }
}

/// The `range` of `value`, as `line:column-line:column`.
pub fn place(value: &Value) -> String {
    let end = |end| format!("{}:{}", value["range"][end]["line"], value["range"][end]["character"]);
    format!("{}-{}", end("start"), end("end"))
}
