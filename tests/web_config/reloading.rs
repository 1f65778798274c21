use crate::authority::Authority;
use crate::site::{Site, TLS, VERIFY_CLIENTS, user};

#[test]
fn a_renewed_certificate_applies_once_its_key_is_there() {
    let server = Site::new().serve(TLS);
    let mut kept_open = server.tls_client().connect().unwrap();
    assert!(!kept_open.scrape().unwrap().head.contains("connection: close"));
    let successor = Authority::new();
    let renewed = successor.issue("127.0.0.1");

    server.site.write("node.crt", &renewed.certificate);
    assert_eq!(server.tls_client().status(), Some(200));
    server.site.write("node.key", &renewed.key);
    assert_eq!(server.plain_client().trusting(&successor).status(), Some(200));
    assert_eq!(server.tls_client().status(), None);
    assert!(kept_open.scrape().unwrap().head.contains("connection: close"));
}

#[test]
fn a_replaced_password_is_forgotten_at_once() {
    let server = Site::new().serve(&user("alice", "old"));
    let mut kept_open = server.plain_client().logging_in("alice", "old").connect().unwrap();
    assert_eq!(kept_open.scrape().unwrap().status, 200);
    server.site.write("web.yml", &user("alice", "new"));
    assert_eq!(kept_open.scrape().unwrap().status, 401);
    assert_eq!(server.plain_client().logging_in("alice", "new").status(), Some(200));
}

#[test]
fn a_broken_or_shortened_file_lets_nobody_else_in_and_is_logged_once() {
    let (names, alice) = ("  client_allowed_sans: [prometheus]\n", user("alice", "one"));
    let server = Site::new().serve(&format!("{TLS}{VERIFY_CLIENTS}{names}{alice}"));
    let damaged = [
        String::new(),
        "tls_server_config: [".to_owned(),
        alice.clone(),
        format!("{TLS}{alice}"),
        format!("{TLS}{VERIFY_CLIENTS}{alice}"),
        format!("{TLS}{VERIFY_CLIENTS}{names}basic_auth_users:\n"),
    ];
    for (earlier, config) in damaged.iter().enumerate() {
        server.site.write("web.yml", config);
        let logging_in = [server.plain_client(), server.tls_client(), server.client_named("other")];
        for client in logging_in {
            assert_eq!(client.logging_in("alice", "one").status(), None, "{config}");
        }
        let prometheus = server.client_named("prometheus");
        assert_eq!(prometheus.status(), Some(401), "{config}");
        assert_eq!(prometheus.logging_in("alice", "one").status(), Some(200), "{config}");
        assert_eq!(server.log().matches("keeping the last one").count(), earlier + 1);
    }
}
