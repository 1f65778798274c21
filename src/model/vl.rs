//! Virtual lanes.

pub const MANAGEMENT_VL: u8 = 15;

/// Virtual lanes, as the mask that PortStatus takes: bit n is VL n.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct VlSet(pub u32);

impl VlSet {
    pub const NONE: Self = Self(0);
    /// VL0 and VL15, which every port has.
    pub const BASIC: Self = Self(0x8001);
    /// VL0 to VL7 and VL15. The driver refuses a mask with any other bit.
    pub const ALL: Self = Self(0x80ff);

    pub fn contains(self, vl: u8) -> bool {
        self.0.unbounded_shr(vl.into()) & 1 == 1
    }

    pub fn insert(&mut self, vl: u8) {
        self.0 |= 1_u32.unbounded_shl(vl.into());
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..32).filter(move |&vl| self.contains(vl))
    }
}

impl FromIterator<u8> for VlSet {
    fn from_iter<I: IntoIterator<Item = u8>>(vls: I) -> Self {
        let mut set = Self::NONE;
        vls.into_iter().for_each(|vl| set.insert(vl));
        set
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct VlBuffer {
    pub dedicated_bytes: u64,
    pub shared_bytes: u64,
}
