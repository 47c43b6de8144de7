//! What the machine has to offer.

/// The machine's memory, or its container's if that is less.
pub fn memory() -> u64 {
    const WHEN_UNKNOWN: u64 = 4 << 30;
    let Ok(mut system) = sysinfo::System::new() else {
        return WHEN_UNKNOWN;
    };
    system.refresh_memory();
    match system.total_memory() {
        0 => WHEN_UNKNOWN,
        total => system.cgroup_limits().map_or(total, |group| group.total_memory.min(total)),
    }
}
