import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { hostname, tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

async function configuration(folder) {
  const { username } = userInfo();
  // Slurm listens either everywhere or on the host name's address. The latter is better where that is loopback.
  const local = (await lookup(hostname(), 4)).address === "127.0.0.1";
  const binding = local ? "CommunicationParameters=NoCtldInAddrAny,NoInAddrAny" : "";
  return `ClusterName=cuekit
SlurmctldHost=${hostname().split(".")[0]}(127.0.0.1)
SlurmctldPort=${await freePort()}
SlurmdPort=${await freePort()}
SlurmUser=${username}
SlurmdUser=${username}
AuthInfo=socket=${folder}/munge.socket
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
${binding}
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 State=UNKNOWN
PartitionName=main Nodes=one Default=YES State=UP
`;
}

/** A one-node cluster on loopback, with its own key and state. Needs Debian's slurmctld, slurmd, slurm-client and munge. */
export async function startCluster() {
  const folder = mkdtempSync(join(tmpdir(), "cuekit-slurm-"));
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "munge.key"), randomBytes(128), { mode: 0o600 });
  writeFileSync(join(folder, "slurm.conf"), await configuration(folder));
  const env = { ...process.env, SLURM_CONF: join(folder, "slurm.conf"), PATH: `${process.env.PATH}:/usr/sbin` };
  const ask = (program, ...args) => execFileSync(program, args, { env, encoding: "utf8", stdio: "pipe" }).trim();
  const daemons = [];
  const start = (program, ...args) => daemons.unshift(spawn(program, args, { env, stdio: "ignore" }));
  const stop = async () => {
    for (const daemon of daemons) if (daemon.kill()) await once(daemon, "exit");
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    const files = ["socket", "key-file", "pid-file", "seed-file"].map(
      (name) => `--${name}=${folder}/munge.${name.split("-")[0]}`,
    );
    start("munged", "--foreground", "--force", ...files);
    await vi.waitFor(() => ask("munge", "--no-input", `--socket=${folder}/munge.socket`), { timeout: 20_000 });
    start("slurmctld", "-D");
    start("slurmd", "-D", "-N", "one");
    await vi.waitUntil(() => ask("sinfo", "--noheader", "--format=%T") === "idle", { timeout: 90_000, interval: 300 });
  } catch (error) {
    await stop();
    throw error;
  }
  const drained = () => vi.waitUntil(() => ask("squeue", "--noheader") === "", { timeout: 300_000, interval: 300 });
  return { env, ask, drained, stop };
}
