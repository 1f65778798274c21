use crate::site::{Site, TLS, VERIFY_CLIENTS, user};

#[test]
fn a_key_that_cannot_be_honoured_is_refused_by_name() {
    let site = Site::new();
    site.write("other.key", &site.authority.issue("other").key);
    let tls = |lines: &str| format!("{TLS}  {lines}");
    let verifying = |lines: &str| format!("{TLS}{VERIFY_CLIENTS}  {lines}");
    let header = |line: &str| format!("http_server_config:\n  headers:\n    {line}");
    for (config, expected) in [
        ("rate_limit:\n  burst: 20".into(), "rate_limit: this key is unknown"),
        ("tls_config:".into(), "tls_config: this key"),
        ("http_server_config:\n  http3: true".into(), "line 2: http3: this key"),
        ("tls_server_config:\n  min_version: TLS13".into(), "cert_file: it is missing"),
        ("basic_auth_users:\n  alice:".into(), "basic_auth_users.alice: it must be a bcrypt hash"),
        (format!("{TLS}{TLS}"), "a key appears twice"),
        (format!("{TLS}---\n{}", user("alice", "one")), "several YAML documents"),
        ("tls_server_config:\n  cert_file:\n  key_file: ''".into(), "cert_file: it is missing"),
        (TLS.replace("node.key", "other.key"), "key_file: it is another certificate's"),
        (TLS.replace("node.key", "node.crt"), "key_file: it must hold an unencrypted private key"),
        (TLS.replace("node.crt", "node.key"), "cert_file: it must hold certificates"),
        (tls("client_ca_fle: ca.crt"), "line 4: client_ca_fle: this key"),
        (tls("client_ca_file: ca.crt"), "client_ca_file: it needs `client_auth_type"),
        (tls("client_allowed_sans: [a]"), "client_allowed_sans: it needs `client_auth_type"),
        (tls("client_auth_type: RequireAnyClientCert"), "client_auth_type: it must be one of"),
        (tls("client_auth_type: RequireAndVerifyClientCert"), "client_ca_file: client_auth_type"),
        (tls("max_version: TLS11"), "max_version: it must be at least TLS12"),
        (tls("cipher_suites: [TLS_INVENTED]"), "cipher_suites: TLS_INVENTED is unknown"),
        (tls("curve_preferences: [CurveP521]"), "curve_preferences: it must include one of"),
        (verifying("client_allowed_sans: []"), "client_allowed_sans: an empty list"),
        (verifying("client_allowed_sans: [a@example.org]"), "client_allowed_sans: e-mail"),
        (header("Server: x"), "headers.Server: this key"),
        (header("X-Frame-Options: allow"), "X-Frame-Options: it must be deny or sameorigin"),
    ] {
        let line = site.refusal(&config);
        assert!(line.contains("web.yml") && line.contains(expected), "{config}\n{line}");
    }
}

#[test]
fn no_misplaced_secret_reaches_the_log() {
    let site = Site::new();
    let (hash, key) = (bcrypt::hash("one", 4).unwrap(), site.read("node.key"));
    let key_line = key.lines().nth(1).unwrap();
    for config in [
        format!("basic_auth_users:\n  alice:{hash}"),
        format!("basic_auth_users:\n  alice: {hash}x"),
        format!("basic_auth_users:\n  alice: '{hash}"),
        format!("basic_auth_users:\n  - alice: {hash}"),
        format!("basic_auth_users: {{alice:{hash}}}"),
        format!("basic_auth_users:\n  {hash}: alice\n  {hash}: bob"),
        format!("basic_auth_users:\nalice: {hash}"),
        "basic_auth_users:\n  alice: plain-password".to_owned(),
        TLS.replace("node.key", &format!("{key:?}")),
        TLS.replace("key_file: node.key", &format!("key: {:?}", key.replace('\n', " "))),
        TLS.replace("key_file: node.key", &format!("key: |\n{key}")),
    ] {
        let line = site.refusal(&config);
        let secrets = [&hash[7..17], &key_line[50..60], "plain-password"];
        assert!(!secrets.iter().any(|secret| line.contains(secret)), "{line}");
    }
}

#[test]
fn a_file_from_windows_means_the_same() {
    let config = format!("\u{feff}---\n{TLS}{}", user("alice", "one")).replace('\n', "\r\n");
    let server = Site::new().serve(&config);
    assert_eq!(server.tls_client().status(), Some(401));
    assert_eq!(server.tls_client().logging_in("alice", "one").status(), Some(200));
}

#[test]
fn a_template_with_nothing_filled_in_is_open_and_says_so() {
    let server = Site::new().serve("tls_server_config: {}\nbasic_auth_users:\n");
    assert_eq!(server.plain_client().status(), Some(200));
    assert!(server.log().contains("asks for neither TLS nor passwords"));
}

#[test]
fn merge_keys_and_names_that_look_like_numbers_are_valid() {
    let config = "tls_server_config:\n  <<: {cert_file: node.crt, key_file: other.key}\n  key_file: node.key\n";
    let server = Site::new().serve(&format!("{config}{}", user("007", "one")));
    assert_eq!(server.tls_client().logging_in("007", "one").status(), Some(200));
    assert_eq!(server.tls_client().logging_in("7", "one").status(), Some(401));
}

#[test]
fn a_file_that_is_missing_for_now_gives_the_status_on_which_systemd_tries_again() {
    let line = Site::new().exit(&TLS.replace("node.key", "lost.key"), 1);
    assert!(line.contains("lost.key\": cannot read it: No such file"), "{line}");
}
