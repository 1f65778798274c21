//! A real Alertmanager with the example configuration, and a webhook that keeps what it sends.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::routing::post;

use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::pace::Pace;
use super::server::{PATIENCE, Server};
use super::shipped::{list, read, text, yaml};
use super::{eventually, get};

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
            kept.lock()
                .unwrap()
                .extend_from_slice(list(&serde_json::from_str(&body).unwrap(), "/alerts"));
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let webhook = Router::new().route("/", post(keep));
        runtime.spawn(omnipath_exporter::web::serve(vec![listener], webhook, None));
        let (_listening, stopped) = oneshot::channel();
        std::thread::spawn(move || runtime.block_on(stopped));

        let mut config = yaml(&pace.shorten_all(&read("dashboards/examples/alertmanager.yml")));
        config["receivers"][0]["webhook_configs"] = json!([{"url": url}]);
        let server = Server::start(
            "prometheus-alertmanager",
            &["--config.file=config.yml", "--storage.path=data", "--cluster.listen-address="],
            &[("config.yml", &config.to_string())],
        );
        Self { server, notified, _listening }
    }

    pub fn address(&self) -> &str {
        &self.server.address
    }

    /// Every alert that has reached the webhook.
    pub fn notified(&self) -> Vec<Value> {
        self.notified.lock().unwrap().clone()
    }

    /// The first alert of this name to reach the webhook.
    pub fn wait_for(&self, name: &str) -> Value {
        eventually(name, PATIENCE, || {
            self.notified().into_iter().find(|alert| text(alert, "/labels/alertname") == name)
        })
    }

    /// How many alerts another one holds back.
    pub fn inhibited(&self) -> usize {
        let alerts = get(&format!("http://{}/api/v2/alerts", self.address())).unwrap();
        let alerts: Vec<Value> = serde_json::from_str(&alerts).unwrap();
        alerts.iter().filter(|alert| !list(alert, "/status/inhibitedBy").is_empty()).count()
    }
}
