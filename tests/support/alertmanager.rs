//! A real Alertmanager with the example configuration, and a webhook that keeps what it sends.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::routing::post;

use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::eventually;
use super::pace::Pace;
use super::server::{PATIENCE, Server};
use super::shipped::{read, text, yaml};

pub struct Alertmanager {
    server: Server,
    notified: Arc<Mutex<Vec<Value>>>,
    /// Dropping it stops the webhook.
    _listening: oneshot::Sender<()>,
}

impl Alertmanager {
    pub fn start(pace: Pace) -> Self {
        let notified = Arc::<Mutex<Vec<Value>>>::default();
        let kept = Arc::clone(&notified);
        let keep = move |body: String| async move {
            kept.lock().unwrap().push(serde_json::from_str(&body).unwrap());
            "ok"
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let webhook = Router::new().route("/", post(keep));
        runtime.spawn(omnipath_exporter::web::serve(vec![listener], webhook, None));
        let (_listening, stopped) = oneshot::channel();
        std::thread::spawn(move || runtime.block_on(stopped));

        let mut config = yaml(&pace.shorten_all(&read("dashboards/examples/alertmanager.yml")));
        config["receivers"][0]["slack_configs"][0]["api_url"] = json!(url);
        let server = Server::start(
            "prometheus-alertmanager",
            &["--config.file=config.yml", "--storage.path=data", "--cluster.listen-address="],
            &[
                ("config.yml", &config.to_string()),
                ("omnipath.tmpl", &read("dashboards/examples/omnipath.tmpl")),
            ],
        );
        Self { server, notified, _listening }
    }

    pub fn address(&self) -> &str {
        &self.server.address
    }

    /// Each one that has been sent, with its title as the first line.
    pub fn messages(&self) -> Vec<String> {
        let message = |it: &Value| {
            ["title", "text"].map(|part| text(it, &format!("/attachments/0/{part}"))).join("\n")
        };
        self.notified.lock().unwrap().iter().map(message).collect()
    }

    /// The first message that holds these words.
    pub fn wait_for(&self, words: &str) -> String {
        eventually(words, PATIENCE, || self.messages().into_iter().find(|it| it.contains(words)))
    }
}
