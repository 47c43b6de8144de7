//! Points of the plane.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use parlour_rules::drawing::Point;

/// Across and down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Vector(pub(super) f32, pub(super) f32);

impl Vector {
    pub(super) fn dot(self, other: Self) -> f32 {
        self.0 * other.0 + self.1 * other.1
    }

    /// A quarter turn anticlockwise.
    pub(super) fn turned(self) -> Self {
        Self(self.1, -self.0)
    }

    pub(super) fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub(super) fn midway(self, other: Self) -> Self {
        (self + other) * 0.5
    }

    /// The way to here from the nearest point of a segment, and how far along it that point is.
    #[inline]
    pub(super) fn offset_from(self, start: Self, end: Self) -> (Self, f32) {
        let (along, offset) = (end - start, self - start);
        let share = (offset.dot(along) / along.dot(along).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        (offset - along * share, share)
    }

    pub(super) fn point(self) -> Point {
        (self.0.into(), self.1.into())
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vector {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
