//! The limits of Linux's control groups, by which containers, Slurm and systemd ration memory.
//!
//! The process's own group and each one above it may have a limit, in either version of cgroups.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::machine::Supply;

/// No limit is `max` in version 2, and a number past this in version 1.
const UNLIMITED_BYTES: u64 = 1 << 62;

/// What a version calls things.
struct Version {
    file_system: &'static str,
    /// As `/proc/self/cgroup` and the mount's options list it. Version 2 lists none.
    controller: Option<&'static str>,
    limits: &'static [&'static str],
    /// The lines of `memory.stat` for what cannot be dropped, as cached files can.
    held: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: Some("memory"),
        limits: &["memory.limit_in_bytes"],
        held: ["total_rss", "total_shmem"],
    },
    Version {
        file_system: "cgroup2",
        controller: None,
        // Past `memory.high` a process is not killed, but slowed to a crawl.
        limits: &["memory.max", "memory.high"],
        held: ["anon", "shmem"],
    },
];

/// One for each group with a limit. `root` is `/`, except in tests.
pub(super) fn supplies(root: &Path) -> Vec<Supply> {
    let read = |name| read_to_string(root.join("proc/self").join(name)).unwrap_or_default();
    let (memberships, mounts) = (read("cgroup"), read("mountinfo"));
    let mut supplies = Vec::new();
    for version in &VERSIONS {
        let Some(own) = memberships.lines().find_map(|line| version.group(line)) else { continue };
        for (top, mount_point) in mounts.lines().filter_map(|line| version.mount(line)) {
            // A container may have only its own part of the tree mounted.
            let Ok(below) = own.strip_prefix(top) else { continue };
            let mount_point = root.join(mount_point.strip_prefix("/").unwrap_or(&mount_point));
            supplies
                .extend(below.ancestors().filter_map(|it| version.supply(&mount_point.join(it))));
        }
    }
    supplies
}

impl Version {
    /// From a line `ID:CONTROLLERS:PATH`.
    fn group<'a>(&self, line: &'a str) -> Option<&'a Path> {
        let (_, controllers, path) = line.splitn(3, ':').collect_tuple()?;
        controllers.split(',').contains(&self.controller.unwrap_or("")).then(|| Path::new(path))
    }

    /// The mounted group and its folder, from a line as in proc_pid_mountinfo(5).
    fn mount(&self, line: &str) -> Option<(PathBuf, PathBuf)> {
        let (mount, source) = line.split_once(" - ")?;
        let (file_system, _, options) = source.split(' ').next_tuple()?;
        let has_memory = self.controller.is_none_or(|name| options.split(',').contains(&name));
        let paths = mount.split(' ').skip(3).map(unescaped).next_tuple();
        paths.filter(|_| file_system == self.file_system && has_memory)
    }

    fn supply(&self, folder: &Path) -> Option<Supply> {
        let read = |name| read_to_string(folder.join(name)).unwrap_or_default();
        let limits = self.limits.iter().filter_map(|&it| read(it).trim().parse().ok());
        let total: u64 = limits.filter(|&bytes| bytes < UNLIMITED_BYTES).min()?;
        let figures = read("memory.stat");
        let figures = figures.lines().filter_map(|line| line.split_once(' '));
        let held = figures.filter(|(name, _)| self.held.contains(name));
        let held: u64 = held.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum();
        Some(Supply { total, available: total.saturating_sub(held) })
    }
}

fn unescaped(path: &str) -> PathBuf {
    path.replace(r"\040", " ").replace(r"\134", r"\").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOUNTS: &str = "\
24 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw
37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu
40 36 0:36 / /sys/fs/cgroup/memory rw shared:9 - cgroup cgroup rw,memory
46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw";

    /// Each limit and what is left of it, from the process's own group upwards.
    fn found(memberships: &str, mounts: &str, files: &[(&str, &str)]) -> Vec<(u64, u64)> {
        let root = tempfile::tempdir().unwrap();
        let own =
            [("proc/self/cgroup".into(), memberships), ("proc/self/mountinfo".into(), mounts)];
        let groups = files.iter().map(|&(name, text)| (format!("sys/fs/cgroup/{name}"), text));
        for (name, text) in groups.chain(own) {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        supplies(root.path()).iter().map(|it| (it.total, it.available)).collect()
    }

    #[test]
    fn a_limit_above_the_own_group_counts_in_version_2() {
        let files = [
            ("unified/slurm/job_7/step_0/task_0/memory.max", "max\n"),
            ("unified/slurm/job_7/memory.max", "4000\n"),
            ("unified/slurm/job_7/memory.stat", "anon 300\nfile 3000\nshmem 50\nanon_thp 200\n"),
            ("unified/slurm/job_8/memory.max", "10\n"),
            ("unified/slurm/memory.max", "9000\n"),
            ("unified/slurm/memory.high", "8000\n"),
        ];
        let found = found("0::/slurm/job_7/step_0/task_0\n", MOUNTS, &files);
        assert_eq!(found, [(4000, 3650), (8000, 8000)]);
    }

    #[test]
    fn version_1_is_read_where_the_memory_controller_is() {
        let files = [
            ("memory/slurm/job_7/memory.limit_in_bytes", "4000\n"),
            ("memory/slurm/job_7/memory.stat", "rss 1\ntotal_cache 3000\ntotal_rss 500\n"),
            ("memory/slurm/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/other/memory.limit_in_bytes", "10\n"),
            ("cpu/slurm/job_7/memory.limit_in_bytes", "10\n"),
        ];
        let memberships = "5:cpu:/other\n4:memory:/slurm/job_7/step_0\n0::/\n";
        assert_eq!(found(memberships, MOUNTS, &files), [(4000, 3500)]);
    }

    #[test]
    fn a_container_may_see_only_its_own_group() {
        let files = [("memory.max", "4000\n")];
        let mount = |top| format!("46 36 0:42 {top} /sys/fs/cgroup ro - cgroup2 cgroup2 rw");
        assert_eq!(found("0::/", &mount("/"), &files), [(4000, 4000)]);
        assert_eq!(found(r"0::/a\x2db", &mount(r"/a\134x2db"), &files), [(4000, 4000)]);
        assert_eq!(found("", "", &files), []);
    }
}
