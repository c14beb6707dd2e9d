"""The part of pyspark that driver.py uses, in one process. Like Spark, it tries a task four times and promises no order."""
import os, random, traceback


class StorageLevel:
    DISK_ONLY = None


class SparkFiles:
    paths = {}
    get = paths.get


class RDD:
    """Each partition is a function that computes it."""

    def __init__(self, partitions):
        self.partitions = partitions

    def mapPartitionsWithIndex(self, f):
        return RDD([lambda i=i, compute=compute: list(f(i, iter(compute()))) for i, compute in enumerate(self.partitions)])

    def map(self, f):
        return self.mapPartitionsWithIndex(lambda _, items: map(f, items))

    def filter(self, f):
        return self.mapPartitionsWithIndex(lambda _, items: filter(f, items))

    def persist(self, _):
        self.partitions = [cached(compute) for compute in self.partitions]
        return self

    def unpersist(self):
        self.partitions = None

    def repartitionAndSortWithinPartitions(self, count, partition_of):
        written = cached(self.collect)
        return RDD([lambda i=i: sorted((item for item in written() if partition_of(item[0]) % count == i), key=lambda item: item[0])
                    for i in range(count)])

    def collect(self):
        items = [item for compute in self.partitions for item in task(compute)]
        random.shuffle(items)
        return items


def cached(compute):
    result = []

    def get():
        if not result:
            result.append(compute())
        return result[0]

    return get


def task(compute):
    for _ in range(4):
        try:
            return compute()
        except Exception:
            trace = traceback.format_exc()
    raise Exception("An error occurred.\n: Job aborted due to stage failure\n" + trace)


class SparkContext:
    defaultParallelism = 2

    def addFile(self, path):
        SparkFiles.paths[os.path.basename(path)] = path

    def parallelize(self, _, count):
        return RDD([list] * count)

    def union(self, rdds):
        return RDD([compute for rdd in rdds for compute in rdd.partitions])

    def setJobDescription(self, text):
        with open(os.environ["WORK"] + "/spark-ui.txt", "a") as ui:
            print(text, file=ui)

    def stop(self):
        pass
