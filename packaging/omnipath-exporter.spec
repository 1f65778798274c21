# Wraps the tree that packaging/build has compiled with Rust 1.100 and staged, so there is nothing
# to build here. That script also defines the macros.

# The binary is stripped and the manual compressed already.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
# Every rpm can unpack gzip, and FIPS mode needs SHA-256.
%global _binary_payload w9.gzdio
%global _binary_filedigest_algorithm 8

Name: omnipath-exporter
Version: %{crate_version}
Release: 1
Summary: %{crate_description}
License: Apache-2.0 AND MIT AND ISC AND BSD-3-Clause AND Zlib
Requires: acl, kmod, systemd >= 239, systemd-udev
Requires(post): systemd
Requires(preun): acl, systemd

%description
%{crate_description}.

%install
cp -a %{work}/root/. %{buildroot}

%post -f %{scripts}/after-install

%preun -f %{scripts}/before-remove

%postun -f %{scripts}/after-remove

%files -f %{work}/rpm-files
%defattr(-, root, root, -)
