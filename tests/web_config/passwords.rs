use crate::client::Session;
use crate::site::{Server, Site, TLS, user};

/// Clients that have each sent a wrong password, and wait for the verdict.
fn guessers(server: &Server, user: &str, count: usize) -> Vec<Session> {
    let guess = |number| {
        let client = server.plain_client().logging_in(user, &format!("guess {number}"));
        let mut session = client.connect().unwrap();
        session.send().unwrap();
        session
    };
    (0..count).map(guess).collect()
}

#[test]
fn only_a_users_own_password_passes() {
    let bob = bcrypt::hash("pässword: two", 4).unwrap().replace("$2b$", "$2y$");
    let server = Site::new().serve(&format!("{TLS}{}  bob: {bob}", user("alice", "one")));
    let status = |user, password| server.tls_client().logging_in(user, password).status();
    for _ in ["checked", "remembered"] {
        assert_eq!(status("alice", "one"), Some(200));
        assert_eq!(status("bob", "pässword: two"), Some(200));
        for (user, password) in [("alice", ""), ("bob", "one"), ("carol", "one"), ("", "one")] {
            assert_eq!(status(user, password), Some(401), "{user}:{password}");
        }
    }
    for header in ["Basic", "Basic !", "Basic YWxpY2U=", "Bearer YWxpY2U6b25l"] {
        assert_eq!(server.tls_client().authorized_by(header).status(), Some(401), "{header}");
    }
    server.wait_for_log("wrong user or password", 8);
    let log = server.log();
    assert_eq!(log.matches("WARN refused 127.0.0.1: wrong user or password").count(), 1, "{log}");
    assert!(!["$2", "carol", "pässword"].iter().any(|secret| log.contains(secret)), "{log}");
}

#[test]
fn the_headers_are_on_answers_and_on_challenges() {
    let headers = "http_server_config:\n  http2: false\n  headers:\n    X-Frame-Options: deny\n    \
        X-XSS-Protection: 0\n    Content-Security-Policy:\n";
    let server = Site::new().serve(&format!("{headers}{}", user("alice", "one")));
    let client = server.plain_client();
    let challenge = client.connect().unwrap().scrape().unwrap();
    let answer = client.logging_in("alice", "one").connect().unwrap().scrape().unwrap();
    assert_eq!((challenge.status, answer.status), (401, 200));
    assert!(challenge.head.contains("www-authenticate: Basic"));
    for head in [challenge.head, answer.head] {
        assert!(head.contains("x-frame-options: deny\r\n") && head.contains("x-xss-protection: 0"));
        assert!(!head.contains("content-security-policy"), "{head}");
    }
}

#[test]
fn a_known_password_passes_while_guessers_fill_every_connection() {
    // Checking one guess at this cost takes days.
    let endless = bcrypt::hash("", 4).unwrap().replace("$04$", "$31$");
    let server = Site::new().serve(&format!("{}  root: {endless}", user("alice", "one")));
    let scraper = server.plain_client().logging_in("alice", "one");
    assert_eq!(scraper.status(), Some(200));
    let _guessers = guessers(&server, "root", 400);
    assert_eq!(scraper.status(), Some(200));
}

#[test]
fn a_first_password_overtakes_the_guesses_of_another_address() {
    let server = Site::new().serve(&user("alice", "one"));
    let _guessers = guessers(&server, "alice", 200);
    let scraper = server.plain_client().on_another_address().logging_in("alice", "one");
    assert_eq!(scraper.status(), Some(200));
    assert!(server.log().matches("wrong user or password").count() < 200);
}

#[test]
fn no_password_is_checked_for_a_client_that_has_left() {
    let slow = bcrypt::hash("", 4).unwrap().replace("$04$", "$08$");
    let server = Site::new().serve(&format!("{}  root: {slow}", user("alice", "one")));
    drop(guessers(&server, "root", 100));
    // From the same address, so it has waited behind any that were still in the queue.
    assert_eq!(server.plain_client().logging_in("alice", "one").status(), Some(200));
    assert!(server.log().matches("wrong user or password").count() < 20);
}
