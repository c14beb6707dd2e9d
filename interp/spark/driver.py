"""Runs the steps that jobscript sends over a socket. It knows nothing of jobs or rows: it pipes and shuffles blocks."""
import base64, json, os, socket, struct, subprocess, sys, tempfile, threading

from pyspark import SparkContext, SparkFiles, StorageLevel

FRAME = ">III"  # channel, partition, size
MARK = "jobscript worker: "


def piped(program, task):
    def work(partition, blocks):
        errors, failures = tempfile.TemporaryFile(), []
        try:
            worker = subprocess.Popen([SparkFiles.get(program), "spark-worker"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors)
        except OSError as error:
            system = os.uname()
            raise RuntimeError(f"{MARK}an executor cannot start {program} ({error.strerror}): "
                               f"name a build for {system.sysname} {system.machine} with --spark-worker") from None

        def feed():
            try:
                with worker.stdin as pipe:
                    pipe.write(struct.pack(FRAME, 0, partition, len(task)) + task)
                    for (_, channel, _), block in blocks:
                        pipe.write(struct.pack(FRAME, channel, partition, len(block)) + block)
            except BaseException as error:  # the worker may have taken a cut input for a whole one
                failures.append(error)

        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        try:
            number = 0
            while len(head := worker.stdout.read(12)) == 12:
                channel, target, size = struct.unpack(FRAME, head)
                yield channel, target, (partition, number), worker.stdout.read(size)
                number += 1
            code = worker.wait()
        finally:
            worker.kill()
        feeder.join()
        if code != 0:
            errors.seek(0)
            said = errors.read(8192).decode(errors="replace").strip().removeprefix("jobscript: ")
            raise RuntimeError(MARK + (said or f"a worker ended with status {code}"))
        if failures:
            raise failures[0]

    return work


def blocks_on(rdd, written, read):
    """Keys the blocks of one channel by their partition, the channel they are read on, and their order."""
    return rdd.filter(lambda item: item[0] == written).map(lambda item: ((item[1], read, item[2]), item[3]))


def run(spark, program, kept, step):
    count = step["Partitions"]
    spark.setJobDescription(step["Name"])
    while kept and step["Number"] == 1:  # those of the subjob before
        kept.popitem()[1].unpersist()
    inputs = [blocks_on(kept[source["Step"]], source["Channel"], i + 1) for i, source in enumerate(step.get("Inputs", []))]
    if inputs:
        blocks = spark.union(inputs).repartitionAndSortWithinPartitions(count, lambda key: key[0])
    else:
        blocks = spark.parallelize([], count)
    output = blocks.mapPartitionsWithIndex(piped(program, base64.b64decode(step["Task"])))
    if step["Keep"]:
        kept[step["Number"]] = output.persist(StorageLevel.DISK_ONLY)
    return [base64.b64encode(report).decode() for _, report in sorted(blocks_on(output, 0, 0).collect())]


def main(address, program):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)

    def answer(**fields):
        connection.sendall(json.dumps(fields).encode() + b"\n")

    try:
        spark = SparkContext()
        spark.addFile(program)
        spark.parallelize([], 1).map(str).collect()  # waits for an executor
        answer(Cores=spark.defaultParallelism)
    except Exception as error:
        return answer(Error=str(error))
    kept = {}
    for line in connection.makefile():
        try:
            answer(Reports=run(spark, os.path.basename(program), kept, json.loads(line)))
        except Exception as error:
            answer(Error=str(error))
    spark.stop()


main(*sys.argv[1:])
