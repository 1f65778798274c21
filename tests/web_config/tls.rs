use crate::authority::Authority;
use crate::site::{PATIENCE, Site, TLS, VERIFY_CLIENTS};
use crate::support::eventually;

#[test]
fn with_a_certificate_it_speaks_only_tls() {
    let server = Site::new().serve(TLS);
    assert_eq!(server.tls_client().status(), Some(200));
    assert_eq!(server.plain_client().status(), None);
}

#[test]
fn a_client_needs_a_certificate_from_the_authority() {
    let server = Site::new().serve(&format!("{TLS}{VERIFY_CLIENTS}"));
    assert_eq!(server.client_named("prometheus").status(), Some(200));
    assert_eq!(server.tls_client().status(), None);
    assert_eq!(server.tls_client().showing(Authority::new().issue("prometheus")).status(), None);
}

#[test]
fn an_optional_certificate_is_verified_when_given() {
    let optional = VERIFY_CLIENTS.replace("RequireAndVerifyClientCert", "VerifyClientCertIfGiven");
    let server = Site::new().serve(&format!("{TLS}{optional}"));
    assert_eq!(server.tls_client().status(), Some(200));
    assert_eq!(server.tls_client().showing(Authority::new().issue("prometheus")).status(), None);

    server.site.write("web.yml", &format!("{TLS}{optional}  client_allowed_sans: [prometheus]"));
    assert_eq!(server.tls_client().status(), None, "no certificate has no allowed name");
}

#[test]
fn only_the_allowed_names_pass() {
    let allowed = ["prometheus.example.org", "192.0.2.7", "spiffe://example.org/prometheus"];
    let list = format!("  client_allowed_sans: {allowed:?}");
    let server = Site::new().serve(&format!("{TLS}{VERIFY_CLIENTS}{list}"));
    for name in allowed {
        assert_eq!(server.client_named(name).status(), Some(200), "{name}");
    }
    for name in ["node.example.org", "*.example.org", "192.0.2.8", "spiffe://example.org/node"] {
        assert_eq!(server.client_named(name).status(), None, "{name}");
    }
}

#[test]
fn certificates_and_the_key_may_stand_in_the_file() {
    let site = Site::new();
    let inline =
        |key, file| format!("  {key}: |\n    {}\n", site.read(file).replace('\n', "\n    "));
    let pem =
        [inline("cert", "node.crt"), inline("key", "node.key"), inline("client_ca", "ca.crt")];
    let auth = "  client_auth_type: RequireAndVerifyClientCert";
    let server = site.serve(&format!("tls_server_config:\n{}{auth}", pem.concat()));
    assert_eq!(server.client_named("prometheus").status(), Some(200));
    assert_eq!(server.tls_client().status(), None);
}

#[test]
fn versions_suites_and_curves_follow_the_file() {
    let server = Site::new().serve(TLS);
    let suites = "  max_version: TLS12\n  cipher_suites: [TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, \
        TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384]\n";
    for (lines, expected) in [
        ("  min_version: TLS10", "TLSv1_3"),
        ("  max_version: TLS12", "TLSv1_2"),
        ("  curve_preferences: [CurveP521, CurveP384]", "secp384r1"),
        (suites, "CHACHA20"),
        (&format!("{suites}  prefer_server_cipher_suites: no"), "AES_256_GCM"),
    ] {
        server.site.write("web.yml", &format!("{TLS}{lines}"));
        let agreed = server.tls_client().connect().unwrap().agreed;
        assert!(agreed.contains(expected), "{lines}: {agreed}\n{}", server.log());
    }
}

#[test]
fn clients_that_never_finish_a_handshake_make_room() {
    let server = Site::new().serve(TLS);
    let connect = |_| server.plain_client().connect().unwrap();
    let mut silent: Vec<_> = (0..300).map(connect).collect();
    assert_eq!(server.tls_client().status(), Some(200));
    // Only on a connection that is still open does the server notice plain HTTP.
    for (index, is_open) in [(0, false), (200, true)] {
        assert!(silent[index].scrape().is_err());
        let is_as_expected = || (server.log().contains("TLS failed") == is_open).then_some(());
        eventually("the longest wait alone to be ended", PATIENCE, is_as_expected);
    }
}
