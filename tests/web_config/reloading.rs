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
        server.wait_for_log("keeping the last one", earlier + 1);
    }
}

#[test]
fn a_new_password_applies_while_the_key_cannot_be_read() {
    let server = Site::new().serve(&format!("{TLS}{}", user("alice", "old")));
    std::fs::remove_file(server.site.path("node.key")).unwrap();
    server.site.write("web.yml", &format!("{TLS}{}", user("alice", "new")));
    let status = |password| server.tls_client().logging_in("alice", password).status();
    assert_eq!([status("old"), status("new")], [Some(401), Some(200)]);
}

#[test]
fn once_tls_is_asked_for_nothing_is_served_in_plain() {
    let server = Site::new().serve("");
    let mut kept_open = server.plain_client().connect().unwrap();
    assert_eq!(kept_open.scrape().unwrap().status, 200);
    for broken in [TLS.replace("node.key", "lost.key"), TLS.replace("node.key", "'"), "[".into()] {
        server.site.write("web.yml", &broken);
        assert_eq!(server.plain_client().status(), Some(503), "{broken}");
    }
    server.site.write("web.yml", TLS);
    assert_eq!(server.tls_client().status(), Some(200));
    assert_eq!(kept_open.scrape().unwrap().status, 503);
}

#[test]
fn a_file_that_hangs_leaves_the_last_one_in_force() {
    let server = Site::new().serve(&user("alice", "one"));
    // Opening a pipe that has no writer blocks, as a dead mount does.
    let (pipe, file) = (server.site.path("pipe"), server.site.path("web.yml"));
    rustix::fs::mkfifoat(rustix::fs::CWD, &pipe, 0o600.into()).unwrap();
    std::fs::hard_link(&pipe, server.site.path("link")).unwrap();
    std::fs::rename(server.site.path("link"), &file).unwrap();
    let status = |password| server.plain_client().logging_in("alice", password).status();
    for _ in 0..3 {
        assert_eq!([status("one"), status("two")], [Some(200), Some(401)]);
    }
    server.wait_for_log("hangs", 1);

    std::fs::remove_file(&file).unwrap();
    server.site.write("web.yml", &user("alice", "two"));
    std::fs::write(pipe, "").unwrap();
    let is_back = || (status("two") == Some(200)).then_some(());
    crate::support::eventually("the new password", crate::site::PATIENCE, is_back);
}

#[test]
fn a_file_that_is_always_slow_still_applies() {
    let server = Site::new().serve(&user("alice", "one"));
    let (pipe, file) = (server.site.path("pipe"), server.site.path("web.yml"));
    rustix::fs::mkfifoat(rustix::fs::CWD, &pipe, 0o600.into()).unwrap();
    std::fs::rename(pipe, &file).unwrap();
    let status = |password| server.plain_client().logging_in("alice", password).status();
    assert_eq!(status("one"), Some(200));
    // A reload reads twice, and ends only now, long after its request. Every later one hangs.
    for _ in 0..2 {
        std::thread::sleep(std::time::Duration::from_secs(1));
        std::fs::write(&file, user("alice", "two")).unwrap();
    }
    server.wait_for_log("applied", 1);
    assert_eq!([status("one"), status("two")], [Some(401), Some(200)]);
}
