"""Runs workloads of the benchmark locally and on two executors, at a small and a large size. spark.sh starts it."""
import collections, glob, os, subprocess, sys, tempfile, time, zlib

BIN, SCALE = sys.argv[1], (sys.argv[2:] or ["4"])[0]
WORKLOADS = sys.argv[3:] or ["derive", "join", "aggregate", "unique", "sort", "large-lookup"]
SMALL = "0.005"
DATA = os.path.join(tempfile.gettempdir(), "jobscript-bench")
SPARK = ["--engine", "spark", "--master", "local-cluster[2,1,1024]", "--spark-conf", "spark.ui.enabled=false"]
LOCAL_CORES, CLUSTER_CORES = 8, 128

Run = collections.namedtuple("Run", "wall ours theirs driver size lines")


def sample(session, ours, theirs):
    """Notes the CPU seconds of jobscript's processes and of Spark's. Its Python daemon waits for none, so they are read while they live."""
    for folder in glob.glob("/proc/[0-9]*"):
        try:
            with open(folder + "/stat") as stat:
                head, _, rest = stat.read().rpartition(")")
        except OSError:
            continue
        if int((fields := rest.split())[3]) == session:
            seconds = ours if head.endswith("(jobscript") else theirs
            seconds[int(folder[6:])] = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def lines_of(path, ordered):
    with open(path, "rb") as file:
        return zlib.crc32(file.read()) if ordered else sum(map(zlib.crc32, file))


def run(workload, scale, flags):
    folder = os.path.join(DATA, "x" + scale)
    os.remove(folder + "/out")
    ours, theirs, began = {}, {}, time.monotonic()
    job = subprocess.Popen([BIN + "/jobscript", "run", "-q", workload + ".job", *flags], cwd=folder, start_new_session=True, stderr=subprocess.PIPE, text=True)
    while not (ended := os.wait4(job.pid, os.WNOHANG if flags else 0))[0]:
        sample(job.pid, ours, theirs)
        time.sleep(0.1)
    wall, said = time.monotonic() - began, job.stderr.read()
    if ended[1] != 0 or flags and "ran on Spark" not in said:
        sys.exit(f"{workload}: {said}")
    inputs = ["people.csv", "families.csv"] if workload == "join" else ["sales.csv"]
    size = sum(os.path.getsize(os.path.join(folder, name)) for name in inputs) / 1e9
    cpu = sum(ours.values()) if flags else ended[2].ru_utime + ended[2].ru_stime
    return Run(wall, cpu, sum(theirs.values()), ours.get(job.pid), size, lines_of(os.path.join(folder, "out"), workload not in ("aggregate", "unique")))


def compare(workload, scale):
    subprocess.run([BIN + "/bench", "-jobscript", BIN + "/jobscript", "-runs", "1", "-scale", scale, "-only", f"^{workload}$"], check=True, stdout=subprocess.DEVNULL)
    local = run(workload, scale, [])
    spark = run(workload, scale, SPARK + (["--spark-broadcast", "0"] if workload == "large-lookup" else []))
    if local.lines != spark.lines:
        sys.exit(f"{workload}: Spark wrote other rows")
    return local, spark


def break_even(start, gain):
    return f"{start / gain:.0f}" if gain > 0 else "never"


print("| Job | GB | F, s | F, CPU s | L | S | D | S ÷ L | Break-even, GB | With part files |\n|---" + "|--:" * 9 + "|")
for workload in WORKLOADS:
    (_, small), (local, spark) = compare(workload, SMALL), compare(workload, SCALE)
    # Starting the JVMs varies by a few seconds, which can be more than they add to a job without a shuffle.
    S = (spark.ours - small.ours + max(spark.theirs - small.theirs, 0)) / spark.size
    L, D = local.ours / local.size, (spark.driver - small.driver) / spark.size
    gain = L / LOCAL_CORES - (S - D) / CLUSTER_CORES
    print(f"| {workload} | {spark.size:.1f} | {small.wall:.0f} | {small.ours + small.theirs:.0f} | {L:.1f} | {S:.1f} | {D:.2f} | {S / L:.1f} |",
          break_even(small.wall, gain - D), "|", break_even(small.wall, gain), "|")
print(f"\nL, S and D are CPU seconds for each GB. Break-even is that of {CLUSTER_CORES} cores against one machine with {LOCAL_CORES}.")
