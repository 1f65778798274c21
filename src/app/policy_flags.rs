//! What a site expects of a node, for the daemon and the commands alike.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::decode::sysfs;
use crate::health::{Kind, Limit, Policy};
use crate::model::{Guid, LinkLayer};

#[derive(Debug, Args)]
pub struct PolicyFlags {
    /// Fail with fewer Active ports than this, as in 2 or 2,infiniband=1; without it, one is enough
    #[arg(long, global = true, value_name = "N", value_delimiter = ',', value_parser = ports)]
    expect_ports: Vec<(LinkLayer, usize)>,

    /// Warn of a link that carries less than this, as in 100 or infiniband=200; a list for unlike rails
    #[arg(long, global = true, value_name = "GB/S", value_delimiter = ',', value_parser = rate)]
    expect_rate: Vec<(LinkLayer, f64)>,

    /// Warn of an Active port on another subnet, as in 0xfe80000000000000; a list for several
    #[arg(long, global = true, value_name = "PREFIX", value_delimiter = ',', value_parser = prefix)]
    expect_subnet_prefix: Vec<Guid>,

    /// Warn if the Active ports lack this P_Key, as in 0x8001; a list for several
    #[arg(long, global = true, value_name = "KEY", value_delimiter = ',', value_parser = p_key)]
    expect_pkey: Vec<u16>,

    /// Fail if PSM2 cannot use an adapter, as MPI needs
    #[arg(long, global = true)]
    expect_psm2: bool,

    /// Treat this finding as a failure; a list for several
    #[arg(long, global = true, value_name = "FINDING", value_delimiter = ',')]
    #[arg(value_parser = finding(), ignore_case = true)]
    fail_on: Vec<Kind>,

    /// Disregard this finding, even if --fail-on names it; a list for several
    #[arg(long, global = true, value_name = "FINDING", value_delimiter = ',')]
    #[arg(value_parser = finding(), ignore_case = true, hide_possible_values = true)]
    ignore: Vec<Kind>,

    /// Give a finding another limit, as in flapping=5; a list for several
    #[arg(long, global = true, value_name = "FINDING=NUMBER", value_delimiter = ',')]
    #[arg(value_parser = limit)]
    limit: Vec<(Kind, f64)>,
}

impl PolicyFlags {
    pub fn policy(&self) -> Policy {
        Policy {
            expect_ports: of(LinkLayer::OmniPath, &self.expect_ports).pop(),
            expect_rates: of(LinkLayer::OmniPath, &self.expect_rate),
            expect_infiniband_ports: of(LinkLayer::InfiniBand, &self.expect_ports).pop(),
            expect_infiniband_rates: of(LinkLayer::InfiniBand, &self.expect_rate),
            expect_subnet_prefixes: self.expect_subnet_prefix.clone(),
            expect_p_keys: self.expect_pkey.clone(),
            expect_psm2: self.expect_psm2,
            fail_on: self.fail_on.clone(),
            ignore: self.ignore.clone(),
            limits: self.limit.clone(),
        }
    }
}

fn finding() -> impl TypedValueParser<Value = Kind> {
    let names = Kind::VARIANTS.iter().map(<&str>::from);
    PossibleValuesParser::new(names).try_map(|name| name.to_lowercase().parse::<Kind>())
}

fn of<T: Copy>(layer: LinkLayer, all: &[(LinkLayer, T)]) -> Vec<T> {
    all.iter().filter(|(of, _)| *of == layer).map(|(_, value)| *value).collect()
}

/// A value is for Omni-Path, unless it names another link layer.
fn with_layer(text: &str) -> Result<(LinkLayer, &str), &'static str> {
    let Some((name, value)) = text.split_once('=') else {
        return Ok((LinkLayer::OmniPath, text.trim()));
    };
    let layer = LinkLayer::VARIANTS.iter().find(|&it| name.trim().eq_ignore_ascii_case(it.into()));
    Ok((*layer.ok_or("only omnipath or infiniband can stand before the =")?, value.trim()))
}

fn ports(text: &str) -> Result<(LinkLayer, usize), &'static str> {
    let (layer, count) = with_layer(text)?;
    Ok((layer, count.parse::<u8>().map_err(|_| "write it as a number of ports, as in 2")?.into()))
}

fn rate(text: &str) -> Result<(LinkLayer, f64), &'static str> {
    let (layer, rate) = with_layer(text)?;
    let rate = sysfs::finite(rate).filter(|rate| (1.0..=10_000.0).contains(rate));
    Ok((layer, rate.ok_or("write it as a number of Gb/s, as in 100")?))
}

/// Also in the groups that sysfs shows.
fn prefix(text: &str) -> Result<Guid, &'static str> {
    let digits = text.trim().to_lowercase().trim_prefix("0x").replace(':', "");
    let prefix = sysfs::hexadecimal(&digits).filter(|_| digits.len() == 16);
    prefix.map(Guid).ok_or("write all 16 digits, as in 0xfe80000000000000")
}

fn p_key(text: &str) -> Result<u16, &'static str> {
    let key = sysfs::hexadecimal(&text.trim().to_lowercase()).filter(|key: &u16| key & 0x7fff != 0);
    key.ok_or("write it in hexadecimal, as in 0x8001")
}

fn limit(text: &str) -> Result<(Kind, f64), String> {
    let (name, number) = text.split_once('=').ok_or("write it as in flapping=5")?;
    let limited = Kind::VARIANTS.iter().filter(|kind| kind.row().limit != Limit::NoLimit);
    let names = || Vec::from_iter(limited.clone().map(<&str>::from)).join(", ");
    let kind = limited.clone().find(|kind| name.trim().eq_ignore_ascii_case((*kind).into()));
    let kind = kind.ok_or_else(|| format!("the findings with a limit are {}", names()))?;
    let number = sysfs::finite(number.trim()).filter(|&number| number >= 0.0);
    Ok((*kind, number.ok_or("a limit is a number, 0 or more")?))
}
