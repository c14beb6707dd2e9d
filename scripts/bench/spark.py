"""Runs workloads of the benchmark locally and on two executors, at a small and a large size. spark.sh starts it."""
import collections, glob, os, subprocess, sys, tempfile, time, zlib

BIN, SCALE = sys.argv[1], (sys.argv[2:] or ["4"])[0]
WORKLOADS = sys.argv[3:] or ["derive", "join", "aggregate", "unique", "sort", "large-lookup"]
SMALL = "0.005"
DATA = os.path.join(tempfile.gettempdir(), "jobscript-bench")
SPARK = ["--engine", "spark", "--master", "local-cluster[2,1,1024]", "--spark-conf", "spark.ui.enabled=false"]
LOCAL_CORES, CLUSTER_CORES = 8, 128

Run = collections.namedtuple("Run", "wall cpu start driver size lines")


def cpu_of_session(session, seconds):
    """Spark's Python daemon does not wait for its children, so their time has to be read while they live.

    It returns whether that daemon is there, which it is from the first task on."""
    working = False
    for folder in glob.glob("/proc/[0-9]*"):
        try:
            with open(folder + "/stat") as stat, open(folder + "/cmdline") as command:
                fields = stat.read().rpartition(")")[2].split()
                if int(fields[3]) != session or fields[0] == "Z" or "spark-worker" in (arguments := command.read()):
                    continue
        except OSError:
            continue
        working = working or "pyspark.daemon" in arguments
        ticks = fields[11:15] if "pyspark.daemon" in arguments else fields[11:13]  # those waited for are the workers
        seconds[int(folder[6:])] = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return working


def lines_of(path, ordered):
    with open(path, "rb") as file:
        return zlib.crc32(file.read()) if ordered else sum(map(zlib.crc32, file))


def run(workload, scale, flags):
    folder = os.path.join(DATA, "x" + scale)
    os.remove(folder + "/out")
    seconds, starting, began = {}, 0, time.monotonic()
    job = subprocess.Popen([BIN + "/jobscript", "run", "-q", workload + ".job", *flags], cwd=folder, start_new_session=True, stderr=subprocess.PIPE, text=True)
    while not (ended := os.wait4(job.pid, os.WNOHANG if flags else 0))[0]:
        if cpu_of_session(job.pid, seconds) and not starting:
            starting = sum(seconds.values())
        time.sleep(0.2)
    wall, said = time.monotonic() - began, job.stderr.read()
    if ended[1] != 0 or flags and "ran on Spark" not in said:
        sys.exit(f"{workload}: {said}")
    inputs = ["people.csv", "families.csv"] if workload == "join" else ["sales.csv"]
    size = sum(os.path.getsize(os.path.join(folder, name)) for name in inputs) / 1e9
    cpu = sum(seconds.values()) if flags else ended[2].ru_utime + ended[2].ru_stime
    return Run(wall, cpu, starting, seconds.get(job.pid), size, lines_of(os.path.join(folder, "out"), workload not in ("aggregate", "unique")))


def compare(workload, scale):
    subprocess.run([BIN + "/bench", "-jobscript", BIN + "/jobscript", "-runs", "1", "-scale", scale, "-only", f"^{workload}$"], check=True, stdout=subprocess.DEVNULL)
    local = run(workload, scale, [])
    spark = run(workload, scale, SPARK + (["--spark-broadcast", "0"] if workload == "large-lookup" else []))
    if local.lines != spark.lines:
        sys.exit(f"{workload}: Spark wrote other rows")
    return local, spark


def break_even(start, gain):
    return f"{start / gain:.0f}" if gain > 0 else "never"


print("| Job | GB | F, wall s | F, CPU s | L | S | D | S ÷ L | Break-even, GB | With part files |\n|---" + "|--:" * 9 + "|")
for workload in WORKLOADS:
    (_, small), (local, spark) = compare(workload, SMALL), compare(workload, SCALE)
    # The start of the JVMs is left out of both runs, since it varies by more than the work takes.
    S = (spark.cpu - spark.start - (small.cpu - small.start)) / spark.size
    L, D = local.cpu / local.size, (spark.driver - small.driver) / spark.size
    gain = L / LOCAL_CORES - (S - D) / CLUSTER_CORES
    print(f"| {workload} | {spark.size:.1f} | {small.wall:.0f} | {small.cpu:.0f} | {L:.1f} | {S:.1f} | {D:.2f} | {S / L:.1f} |",
          break_even(small.wall, gain - D), "|", break_even(small.wall, gain), "|")
print(f"\nL, S and D are CPU seconds for each GB. Break-even is that of {CLUSTER_CORES} cores against one machine with {LOCAL_CORES}.")
